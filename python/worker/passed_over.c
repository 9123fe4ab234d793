#include "python/worker/passed_over.h"

#include "python/worker/activity.h"

static bool starts_with(PyObject *name, const char *prefix) {
    Py_ssize_t length = 0;
    const char *text = PyUnicode_Check(name) ? PyUnicode_AsUTF8AndSize(name, &length) : NULL;
    PyErr_Clear();
    return text && str_starts_with((Str){text, (size_t)length}, prefix);
}

static bool is_function(PyObject *value) {
    AUTO_BUF Buf type = {0};
    py_add_attribute(&type, (PyObject *)Py_TYPE(value), "__name__");
    return strcmp(buf_text(&type), "function") == 0;
}

/* A class that others derive from is a mixin, whose tests run through them. */
static bool is_lone_test_class(PyObject *value) {
    OWNED *test_case = py_import("unittest", "TestCase");
    if (!PyType_Check(value) || PyType_IsSubtype((PyTypeObject *)value, (PyTypeObject *)test_case))
        return false;
    OWNED *derived = PyObject_CallMethod((PyObject *)&PyType_Type, "__subclasses__", "O", value);
    OWNED *names = derived && PyList_Size(derived) == 0 ? PyObject_Dir(value) : NULL;
    PyErr_Clear();
    for (Py_ssize_t i = 0; names && i < PyList_Size(names); i++)
        if (starts_with(PyList_GetItem(names, i), "test"))
            return true;
    return false;
}

static bool is_defined_in(PyObject *value, Str module_name) {
    AUTO_BUF Buf home = {0};
    py_add_attribute(&home, value, "__module__");
    return str_equal(buf_str(&home), module_name);
}

void passed_over_in(PyObject *module, Str module_name) {
    /* load_tests may well collect such functions itself. */
    PyObject *globals = PyModule_Check(module) ? PyModule_GetDict(module) : NULL;
    if (!globals || PyDict_GetItemString(globals, "load_tests"))
        return;
    OWNED *items = PyDict_Items(globals);
    for (Py_ssize_t i = 0; items && i < PyList_Size(items); i++) {
        PyObject *name = PyTuple_GetItem(PyList_GetItem(items, i), 0);
        PyObject *value = PyTuple_GetItem(PyList_GetItem(items, i), 1);
        const char *why = starts_with(name, "test") && is_function(value)
                              ? "unittest passes over bare functions"
                          : starts_with(name, "Test") && is_lone_test_class(value)
                              ? "it does not derive from unittest.TestCase"
                              : NULL;
        if (why && is_defined_in(value, module_name))
            activity_notice(NO_INDEX, "%.*s.%s does not run: %s", STR_ARGS(module_name),
                            PyUnicode_AsUTF8AndSize(name, NULL), why);
    }
}
