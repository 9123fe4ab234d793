#include "python/worker/fixtures.h"

#include "core/ids/id.h"
#include "python/worker/problem.h"
#include "python/worker/result.h"

typedef struct {
    PyObject *type; /* the class that opened it, or NULL while closed */
    Buf name;
    unsigned end_flags;
    bool failed;
} Fixture;

static Fixture of_class, of_module;
static bool is_handed_over;

void fixtures_add_class_name(Buf *out, PyObject *type) {
    py_add_attribute(out, type, "__module__");
    buf_add_char(out, '.');
    py_add_attribute(out, type, "__qualname__");
}

static bool overrides(PyObject *type, const char *method) {
    OWNED *test_case = py_import("unittest.case", "TestCase");
    PyErr_Clear();
    OWNED *theirs = py_peek(type, method);
    OWNED *original = py_peek(test_case, method);
    OWNED *their_function = py_peek(theirs, "__func__");
    OWNED *original_function = py_peek(original, "__func__");
    return theirs && their_function != original_function;
}

static unsigned look_for_fixtures(PyObject *type) {
    AUTO_BUF Buf name = {0};
    py_add_attribute(&name, type, "__module__");
    OWNED *module = py_loaded(buf_text(&name));
    PyObject *globals = module && PyModule_Check(module) ? PyModule_GetDict(module) : NULL;
    bool in_module = globals && (PyDict_GetItemString(globals, "setUpModule") ||
                                 PyDict_GetItemString(globals, "tearDownModule"));
    bool in_class = overrides(type, "setUpClass") || overrides(type, "tearDownClass");
    return (in_class ? ENTRY_CLASS_FIXTURE : 0) | (in_module ? ENTRY_MODULE_FIXTURE : 0);
}

unsigned fixtures_defined(PyObject *type) {
    static PyObject *known; /* by address, since a metaclass may define equality */
    if (!known)
        known = PyDict_New();
    OWNED *key = PyLong_FromVoidPtr(type);
    OWNED *flags = Py_XNewRef(PyDict_GetItem(known, key));
    if (!flags) {
        flags = PyLong_FromUnsignedLong(look_for_fixtures(type));
        PyDict_SetItem(known, key, flags);
    }
    return (unsigned)PyLong_AsUnsignedLong(flags);
}

/* Calls one of TestSuite's fixture methods, which learn from the result what ran before.
 * False if it raised: they let an exit or an interrupt through. */
static bool call_suite(const char *method, PyObject *test, PyObject *previous) {
    static PyObject *suite;
    if (!suite && !(suite = py_call("unittest.suite", "TestSuite", "()")))
        problem_fatal("make a TestSuite");
    PyObject *result = result_object();
    py_put(result, "_previousTestClass", Py_NewRef(previous));
    OWNED *bound = py_peek(suite, method);
    bool returned = py_done(test ? PyObject_CallFunctionObjArgs(bound, test, result, NULL)
                                 : PyObject_CallFunctionObjArgs(bound, result, NULL));
    problem_report_pending(NO_INDEX);
    result_settle();
    return returned;
}

static void clean_up_class(void) {
    py_try(PyObject_CallMethod(of_class.type, "doClassCleanups", NULL));
}

static void clean_up_module(void) {
    py_try(py_call("unittest.case", "doModuleCleanups", "()"));
}

void fixtures_close_class(void) {
    if (!of_class.type)
        return;
    activity_begin(ACTIVITY_CLASS_TEARDOWN, activity_position(), buf_str(&of_class.name));
    if (!of_class.failed && !call_suite("_tearDownPreviousClass", Py_None, of_class.type))
        clean_up_class();
    activity_end(of_class.end_flags);
    Py_CLEAR(of_class.type);
}

static void close_module(void) {
    if (!of_module.type)
        return;
    activity_begin(ACTIVITY_MODULE_TEARDOWN, activity_position(), buf_str(&of_module.name));
    if (!of_module.failed && !call_suite("_handleModuleTearDown", NULL, of_module.type))
        clean_up_module();
    activity_end(of_module.end_flags);
    Py_CLEAR(of_module.type);
}

static void begin(Fixture *fixture, PyObject *type, Str name, unsigned flag, uint32_t position) {
    fixture->type = Py_NewRef(type);
    fixture->end_flags = fixtures_defined(type) & flag ? END_COSTLY : 0;
    buf_clear(&fixture->name);
    id_spell(&fixture->name, name);
    activity_begin(fixture == &of_class ? ACTIVITY_CLASS_SETUP : ACTIVITY_MODULE_SETUP, position,
                   buf_str(&fixture->name));
}

static void end(Fixture *fixture) {
    fixture->failed = activity_outcome() != OUTCOME_NONE;
    activity_end(fixture->end_flags);
}

void fixtures_open_module(PyObject *test, uint32_t position) {
    PyObject *type = (PyObject *)Py_TYPE(test);
    if (type != of_class.type)
        fixtures_close_class();
    AUTO_BUF Buf name = {0}, spelt = {0};
    py_add_attribute(&name, type, "__module__");
    id_spell(&spelt, buf_str(&name));
    if (of_module.type && str_equal(buf_str(&spelt), buf_str(&of_module.name)))
        return;
    close_module();
    begin(&of_module, type, buf_str(&name), ENTRY_MODULE_FIXTURE, position);
    if (!call_suite("_handleModuleFixture", test, Py_None))
        clean_up_module();
    end(&of_module);
    py_put(result_object(), "_moduleSetUpFailed", PyBool_FromLong(of_module.failed));
}

static void open_class(PyObject *test, uint32_t position) {
    PyObject *type = (PyObject *)Py_TYPE(test);
    AUTO_BUF Buf name = {0};
    fixtures_add_class_name(&name, type);
    begin(&of_class, type, buf_str(&name), ENTRY_CLASS_FIXTURE, position);
    if (!call_suite("_handleClassSetUp", test, Py_None)) {
        py_put(type, "_classSetupFailed", Py_NewRef(Py_True));
        clean_up_class();
    }
    end(&of_class);
}

bool fixtures_open(PyObject *test, uint32_t position) {
    PyObject *type = (PyObject *)Py_TYPE(test);
    if (type != of_class.type) {
        fixtures_open_module(test, position);
        if (!of_module.failed)
            open_class(test, position);
        py_put(result_object(), "_previousTestClass", Py_NewRef(type));
    }
    if (!of_module.failed && !of_class.failed)
        return true;
    SEND(ON_BLOCKED, of_module.failed ? ACTIVITY_MODULE_SETUP : ACTIVITY_CLASS_SETUP, position);
    return false;
}

void fixtures_close(void) {
    fixtures_close_class();
    close_module();
}

bool fixtures_serve(PyObject *test) {
    return (PyObject *)Py_TYPE(test) == of_class.type;
}

void fixtures_hand_over(void) {
    if (is_handed_over)
        return;
    fixtures_close();
    py_put(result_object(), "_previousTestClass", py_none());
    py_put(result_object(), "_moduleSetUpFailed", Py_NewRef(Py_False));
    is_handed_over = true;
}

void fixtures_take_back(void) {
    OWNED *previous = is_handed_over ? py_peek(result_object(), "_previousTestClass") : NULL;
    is_handed_over = false;
    if (!previous)
        return;
    call_suite("_tearDownPreviousClass", Py_None, previous);
    call_suite("_handleModuleTearDown", NULL, previous);
}
