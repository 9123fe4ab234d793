#include "python/worker/body.h"

#include "python/worker/problem.h"
#include "python/worker/turn.h"

static PyObject *call_test_method, *call_maybe_async; /* the originals */

/* Whether `value` is a coroutine or generator with code still to run. A generator expression is
 * merely something that a finished body returned. */
static bool is_undriven(PyObject *value) {
    static const char *const frames[] = {"cr_frame", "gi_frame", "ag_frame"};
    AUTO_BUF Buf home = {0}, name = {0};
    py_add_attribute(&home, (PyObject *)Py_TYPE(value), "__module__");
    if (strcmp(buf_text(&home), "builtins") != 0)
        return false;
    py_add_attribute(&name, value, "__name__");
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        if (py_flag(value, frames[i]))
            return strcmp(buf_text(&name), "<genexpr>") != 0;
    return false;
}

static bool report_if_undriven(PyObject *value) {
    if (link_is_stray() || !is_undriven(value))
        return false;
    AUTO_BUF Buf why = {0};
    buf_add_text(&why, "the test's body never ran: its method returned a ");
    py_add_attribute(&why, (PyObject *)Py_TYPE(value), "__name__");
    buf_add_text(&why, " that nothing drove");
    if (PyObject_HasAttrString(value, "cr_frame"))
        buf_add_text(&why, "; an async def test needs unittest.IsolatedAsyncioTestCase");
    problem_report_text(OUTCOME_ERROR, "BodyNeverRan", buf_str(&why));
    py_try(PyObject_CallMethod(value, "close", NULL));
    return true;
}

static PyObject *call_and_watch(PyObject *method, UNUSED PyObject *nothing) {
    OWNED *value = PyObject_CallNoArgs(method);
    link_end_stray();
    /* unittest has its own warning for any other value. */
    return value && value != Py_None && report_if_undriven(value) ? py_none() : Py_XNewRef(value);
}

/* The original still makes the call, since some code looks for its frame on the stack. */
static PyObject *watch_test_method(PyObject *test, PyObject *method) {
    static PyMethodDef watcher = {"test", call_and_watch, METH_NOARGS};
    bool is_ours = test == turn_test() && !link_is_stray();
    OWNED *watched = is_ours ? PyCFunction_New(&watcher, method) : Py_NewRef(method);
    return watched ? PyObject_CallFunctionObjArgs(call_test_method, test, watched, NULL) : NULL;
}

static bool is_test_method(PyObject *test, PyObject *function) {
    AUTO_BUF Buf name = {0};
    py_add_attribute(&name, test, "_testMethodName");
    OWNED *method = py_peek(test, buf_text(&name));
    int same = method ? PyObject_RichCompareBool(method, function, Py_EQ) : 0;
    PyErr_Clear();
    return same > 0;
}

static PyObject *watch_maybe_async(PyObject *test, PyObject *args, PyObject *keywords) {
    OWNED *bound = PyObject_CallMethod(call_maybe_async, "__get__", "O", test);
    OWNED *value = bound ? PyObject_Call(bound, args, keywords) : NULL;
    if (value && value != Py_None && test == turn_test() && PyTuple_Size(args) == 1 &&
        is_test_method(test, PyTuple_GetItem(args, 0)) && report_if_undriven(value))
        return py_none();
    return Py_XNewRef(value);
}

/* A decorator can drop the coroutine, and then only CPython's own warning tells of it. */
static PyObject *on_unawaited(PyObject *original, PyObject *coroutine) {
    AUTO_BUF Buf theirs = {0}, ours = {0};
    py_add_attribute(&theirs, coroutine, "__name__");
    OWNED *bare = py_peek(turn_test(), "_testFunc"); /* of a FunctionTestCase */
    py_add_attribute(&ours, bare ? bare : turn_test(), bare ? "__name__" : "_testMethodName");
    if (ours.length && str_equal(buf_str(&theirs), buf_str(&ours)) && !link_is_stray())
        problem_report_text(OUTCOME_ERROR, "BodyNeverRan",
                            str("the test's body never ran: its coroutine was never awaited"));
    return PyObject_CallFunctionObjArgs(original, coroutine, NULL);
}

static void watch_unawaited(void) {
    static PyMethodDef hook = {"_warn_unawaited_coroutine", on_unawaited, METH_O};
    OWNED *warnings = py_loaded("warnings");
    py_try(py_hook(warnings, &hook));
}

/* Replaces a method of one of unittest's classes, once that is imported; returns the original. */
static PyObject *replace(const char *module_name, const char *class_name, PyMethodDef *method) {
    OWNED *module = py_loaded(module_name);
    OWNED *type = py_peek(module, class_name);
    PyObject *original = py_peek(type, method->ml_name);
    if (original)
        py_put(type, method->ml_name, PyDescr_NewMethod((PyTypeObject *)type, method));
    return original;
}

void body_watch_loaded_classes(void) {
    static PyMethodDef plain = {"_callTestMethod", watch_test_method, METH_O};
    static PyMethodDef async = {"_callMaybeAsync", PY_FUNCTION(watch_maybe_async),
                                METH_VARARGS | METH_KEYWORDS};
    if (!call_test_method) {
        call_test_method = replace("unittest.case", "TestCase", &plain);
        watch_unawaited();
    }
    if (!call_maybe_async)
        call_maybe_async = replace("unittest.async_case", "IsolatedAsyncioTestCase", &async);
}
