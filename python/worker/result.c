#include "python/worker/result.h"

#include "python/worker/problem.h"
#include "python/worker/settings.h"

static PyObject *result;
static const ResultWatcher *watching;
static bool succeeded;

static void hear_of(PyObject *test) {
    link_end_stray();
    if (watching)
        watching->mentioned(test);
}

/* unittest's own startTest and stopTest swap sys.stdout, which only -b asks for. */
static PyObject *pass_on_if_buffered(PyObject *original, PyObject *test) {
    return settings.flags & WORKER_BUFFER ? PyObject_CallFunctionObjArgs(original, test, NULL)
                                          : py_none();
}

static PyObject *start_test(PyObject *original, PyObject *test) {
    hear_of(test);
    return pass_on_if_buffered(original, test);
}

static PyObject *stop_test(PyObject *original, PyObject *test) {
    link_end_stray();
    PyObject *returned = pass_on_if_buffered(original, test);
    if (returned && watching)
        watching->stopped(test);
    return returned;
}

static PyObject *add_success(UNUSED PyObject *original, PyObject *test) {
    hear_of(test);
    succeeded = true;
    return py_none();
}

/* The exception of an exc_info tuple; frameworks sometimes pass a look-alike. */
static PyObject *exception_of(PyObject *info) {
    OWNED *value = PySequence_GetItem(info, 1);
    PyErr_Clear();
    if (!value || !PyExceptionInstance_Check(value))
        return PyObject_CallFunctionObjArgs(PyExc_Exception, value ? value : info, NULL);
    OWNED *traceback = PySequence_GetItem(info, 2);
    if (traceback && traceback != Py_None)
        PyException_SetTraceback(value, traceback);
    PyErr_Clear();
    return Py_NewRef(value);
}

/* `part` is the test, one of its subtests, or unittest's stand-in for a fixture. */
static void record(Outcome outcome, PyObject *test, PyObject *part, PyObject *info) {
    AUTO_BUF Buf heading = {0};
    if (part != test || activity_current() != ACTIVITY_TEST)
        py_add_str(&heading, part);
    OWNED *exception = exception_of(info);
    OWNED *text = problem_report(NO_INDEX, outcome, exception, test, buf_str(&heading));
    /* Some tearDown methods look in these lists to learn whether their test failed. */
    OWNED *list = py_peek(result, outcome == OUTCOME_FAILURE ? "failures" : "errors");
    py_try(list && text ? PyObject_CallMethod(list, "append", "((OO))", part, text) : NULL);
    py_put(result, "_mirrorOutput", Py_NewRef(Py_True));
    if (settings.flags & WORKER_FAILFAST && !settings.retries)
        py_put(result, "shouldStop", Py_NewRef(Py_True));
}

static PyObject *add_trouble(Outcome outcome, PyObject *args) {
    PyObject *test, *info;
    if (!PyArg_ParseTuple(args, "OO", &test, &info))
        return NULL;
    hear_of(test);
    record(outcome, test, test, info);
    return py_none();
}

static PyObject *add_error(UNUSED PyObject *original, PyObject *args) {
    return add_trouble(OUTCOME_ERROR, args);
}

static PyObject *add_failure(UNUSED PyObject *original, PyObject *args) {
    return add_trouble(OUTCOME_FAILURE, args);
}

static PyObject *add_subtest(UNUSED PyObject *original, PyObject *args) {
    PyObject *test, *subtest, *info;
    if (!PyArg_ParseTuple(args, "OOO", &test, &subtest, &info))
        return NULL;
    hear_of(test);
    if (info != Py_None) {
        OWNED *exception = exception_of(info);
        OWNED *failure = py_peek(test, "failureException");
        bool failed = failure && PyErr_GivenExceptionMatches(exception, failure);
        record(failed ? OUTCOME_FAILURE : OUTCOME_ERROR, test, subtest, info);
    }
    return py_none();
}

static PyObject *add_skip(PyObject *original, PyObject *args) {
    PyObject *test, *reason;
    if (!PyArg_ParseTuple(args, "OO", &test, &reason))
        return NULL;
    hear_of(test);
    AUTO_BUF Buf text = {0};
    py_add_str(&text, reason);
    problem_report_text(OUTCOME_SKIPPED, "", buf_str(&text));
    return PyObject_CallObject(original, args);
}

static PyObject *add_expected_failure(UNUSED PyObject *original, PyObject *args) {
    PyObject *test, *info, *extra;
    if (!PyArg_ParseTuple(args, "OO|O", &test, &info, &extra))
        return NULL;
    hear_of(test);
    AUTO_BUF Buf text = {0};
    OWNED *exception = exception_of(info);
    buf_add_text(&text, "expected failure: ");
    problem_summarize(&text, exception);
    problem_report_text(OUTCOME_SKIPPED, "expected-failure", buf_str(&text));
    return py_none();
}

static PyObject *add_unexpected_success(UNUSED PyObject *original, PyObject *args) {
    PyObject *test, *extra;
    if (!PyArg_ParseTuple(args, "O|O", &test, &extra))
        return NULL;
    hear_of(test);
    problem_report_text(OUTCOME_FAILURE, "unexpected-success",
                        str("unexpected success: the test is marked as an expected failure"));
    return py_none();
}

static PyObject *ignore(UNUSED PyObject *original, UNUSED PyObject *args) {
    return py_none();
}

static PyMethodDef methods[] = {
    {"startTest", start_test, METH_O},
    {"stopTest", stop_test, METH_O},
    {"addSuccess", add_success, METH_O},
    {"addError", add_error, METH_VARARGS},
    {"addFailure", add_failure, METH_VARARGS},
    {"addSubTest", add_subtest, METH_VARARGS},
    {"addSkip", add_skip, METH_VARARGS},
    {"addExpectedFailure", add_expected_failure, METH_VARARGS},
    {"addUnexpectedSuccess", add_unexpected_success, METH_VARARGS},
    {"addDuration", ignore, METH_VARARGS},
};

PyObject *result_object(void) {
    if (result)
        return result;
    /* Of the class that tests meet under unittest, and too quiet to print anything itself. */
    OWNED *stream =
        py_call("unittest.runner", "_WritelnDecorator", "(O)", PySys_GetObject("stderr"));
    result = stream ? py_call("unittest.runner", "TextTestResult", "(Oii)", stream, 1, 0) : NULL;
    if (!result)
        problem_fatal("make a TestResult");
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        py_try(py_hook(result, &methods[i]));
    py_put(result, "buffer", PyBool_FromLong(settings.flags & WORKER_BUFFER));
    py_put(result, "failfast", PyBool_FromLong(settings.flags & WORKER_FAILFAST));
    py_put(result, "tb_locals", PyBool_FromLong(settings.flags & WORKER_LOCALS));
    /* No suite is the outermost one, so none closes fixtures when it ends. */
    py_put(result, "_testRunEntered", Py_NewRef(Py_True));
    return result;
}

void result_watch(const ResultWatcher *watcher) {
    watching = watcher;
}

bool result_take_success(void) {
    bool was = succeeded;
    succeeded = false;
    return was;
}

void result_release(void) {
    Py_CLEAR(result);
}
