#include "python/worker/loader.h"

#include "python/worker/activity.h"
#include "python/worker/passed_over.h"
#include "python/worker/settings.h"
#include "python/worker/shelf.h"
#include "python/worker/test_names.h"

static PyObject *loader, *loader_module, *original_failure_maker;
static const char *module_without_tests;
static bool met_that_module, describes;

void loader_describe(bool describe) {
    describes = describe;
}

bool loader_announce(PyObject *name) {
    AUTO_BUF Buf text = {0};
    py_add_str(&text, name);
    if (activity_current() != ACTIVITY_LOAD)
        activity_begin(ACTIVITY_IMPORT, NO_INDEX, buf_str(&text));
    PyObject *why = settings.poison ? PyDict_GetItem(settings.poison, name) : NULL;
    if (why)
        PyErr_SetObject(PyExc_ImportError, why);
    return !why;
}

/* The method that a hook hides. It is looked up now, since a test module may patch the class. */
static PyObject *call_hidden(const char *name, PyObject *args, PyObject *keywords) {
    OWNED *function = PyObject_GetAttrString((PyObject *)Py_TYPE(loader), name);
    OWNED *method = function ? PyObject_CallMethod(function, "__get__", "O", loader) : NULL;
    return method ? PyObject_Call(method, args, keywords) : NULL;
}

static PyObject *import_module(UNUSED PyObject *original, PyObject *args) {
    bool may_import = PyTuple_Size(args) != 1 || loader_announce(PyTuple_GetItem(args, 0));
    return may_import ? call_hidden("_get_module_from_name", args, NULL) : NULL;
}

static PyObject *name_tests(PyObject *original, PyObject *args, PyObject *keywords) {
    OWNED *at_first = py_peek(original, "__func__");
    OWNED *now = py_peek((PyObject *)Py_TYPE(loader), "getTestCaseNames");
    PyObject *names = now == at_first && PyTuple_Size(args) == 1
                          ? test_names_of(loader, PyTuple_GetItem(args, 0))
                          : NULL;
    return names ? names : call_hidden("getTestCaseNames", args, keywords);
}

static PyObject *failed_suite(PyObject *name, PyObject *exception) {
    return py_call("unittest", "TestSuite", "([N])",
                   py_call("unittest.loader", "_FailedTest", "(OO)", name, exception));
}

/* unittest would keep only a text, with its own frames in it; this keeps the exception. */
static PyObject *make_import_failure(UNUSED PyObject *original, PyObject *args) {
    OWNED *type = NULL;
    OWNED *exception = NULL;
    OWNED *traceback = NULL;
    PyErr_GetExcInfo(&type, &exception, &traceback);
    return Py_BuildValue("(Ns)", failed_suite(PyTuple_GetItem(args, 0), exception), "");
}

static void describe_module(PyObject *module, Str name) {
    AUTO_BUF Buf file = {0};
    py_add_attribute(&file, module, "__file__");
    SEND(ON_MODULE, .text = {name, buf_str(&file)});
    passed_over_in(module, name);
}

static PyObject *load_module(UNUSED PyObject *original, PyObject *args, PyObject *keywords) {
    PyObject *module = PyTuple_Size(args) > 0 ? PyTuple_GetItem(args, 0) : NULL;
    OWNED *name = py_peek(module, "__name__");
    if (!name)
        return call_hidden("loadTestsFromModule", args, keywords);
    AUTO_BUF Buf text = {0};
    py_add_str(&text, name);
    if (module_without_tests && strcmp(module_without_tests, buf_text(&text)) == 0) {
        met_that_module = true;
        return py_call("unittest", "TestSuite", "()");
    }
    PyObject *suite = call_hidden("loadTestsFromModule", args, keywords);
    if (!suite) { /* such as an exit in load_tests, which would end the whole discovery */
        OWNED *exception = py_catch();
        suite = failed_suite(name, exception);
    }
    if (suite)
        shelf_note_home(suite, name);
    if (suite && describes)
        describe_module(module, buf_str(&text));
    return suite;
}

static PyMethodDef loader_hooks[] = {
    {"_get_module_from_name", import_module, METH_VARARGS},
    {"getTestCaseNames", PY_FUNCTION(name_tests), METH_VARARGS | METH_KEYWORDS},
    {"loadTestsFromModule", PY_FUNCTION(load_module), METH_VARARGS | METH_KEYWORDS},
};

static PyMethodDef failure_hook = {"_make_failed_import_test", make_import_failure, METH_VARARGS};

static void set_name_patterns(void) {
    OWNED *patterns = PyList_New(0);
    vec_each (pattern, &settings.name_patterns) {
        AUTO_FREE char *glob = xformat(strchr(*pattern, '*') ? "%s" : "*%s*", *pattern);
        OWNED *item = py_from_str(str(glob));
        PyList_Append(patterns, item);
    }
    if (settings.name_patterns.count)
        py_put(loader, "testNamePatterns", Py_NewRef(patterns));
}

PyObject *loader_open(const char *only_import) {
    if (!loader) {
        loader_module = PyImport_ImportModule("unittest.loader");
        loader = py_peek(loader_module, "defaultTestLoader");
        set_name_patterns();
    }
    for (size_t i = 0; i < COUNT_OF(loader_hooks); i++)
        py_try(py_hook(loader, &loader_hooks[i]));
    original_failure_maker = py_hook(loader_module, &failure_hook);
    module_without_tests = only_import;
    met_that_module = false;
    return loader;
}

bool loader_close(void) {
    for (size_t i = 0; i < COUNT_OF(loader_hooks); i++)
        if (PyObject_DelAttrString(loader, loader_hooks[i].ml_name) != 0)
            PyErr_Clear();
    py_put(loader_module, failure_hook.ml_name, original_failure_maker);
    return met_that_module;
}
