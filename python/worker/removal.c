#include "python/worker/removal.h"

enum {
    CALL_DEPTH = 2
};

static bool involves(PyObject *function, const char *name) {
    AUTO_BUF Buf own = {0};
    py_add_attribute(&own, function, "__name__");
    return !strcmp(buf_text(&own), name) || py_uses_name(function, name);
}

static bool removes_directly(PyObject *function) {
    static const char *const removers[] = {"unlink", "rmdir", "removedirs", "rmtree"};
    for (size_t i = 0; i < COUNT_OF(removers); i++)
        if (involves(function, removers[i]))
            return true;
    /* Lists and sets have a `remove` too. */
    return involves(function, "remove") &&
           (PyCFunction_Check(function) || involves(function, "os"));
}

/* What a function refers to: its instance, its closure, and the globals among `names`. */
static PyObject *referents(PyObject *function, PyObject *names) {
    PyObject *found = PyList_New(0);
    OWNED *self = py_peek(function, "__self__");
    OWNED *cells = py_peek(function, "__closure__");
    OWNED *globals = py_peek(function, "__globals__");
    if (self)
        PyList_Append(found, self);
    for (Py_ssize_t i = 0; cells && PyTuple_Check(cells) && i < PyTuple_Size(cells); i++) {
        OWNED *value = py_peek(PyTuple_GetItem(cells, i), "cell_contents");
        if (value)
            PyList_Append(found, value);
    }
    for (Py_ssize_t i = 0; globals && PyDict_Check(globals) && i < PyTuple_Size(names); i++) {
        PyObject *value = PyDict_GetItem(globals, PyTuple_GetItem(names, i));
        if (value)
            PyList_Append(found, value);
    }
    return found;
}

static bool removes(PyObject *function, int depth) {
    if (removes_directly(function))
        return true;
    OWNED *code = py_peek(function, "__code__");
    OWNED *names = depth ? py_peek(code, "co_names") : NULL;
    OWNED *objects = names && PyTuple_Check(names) ? referents(function, names) : NULL;
    for (Py_ssize_t i = 0; objects && i < PyList_Size(objects); i++) {
        PyObject *object = PyList_GetItem(objects, i);
        if (py_is_function(object) && removes(object, depth - 1))
            return true;
        for (Py_ssize_t at = 0; at < PyTuple_Size(names); at++) {
            OWNED *method =
                PyObject_GetAttr((PyObject *)Py_TYPE(object), PyTuple_GetItem(names, at));
            PyErr_Clear();
            if (py_is_function(method) && removes(method, depth - 1))
                return true;
        }
    }
    return false;
}

static bool removal_in(PyObject *function) {
    return removes(function, CALL_DEPTH);
}

static bool removal_in_finalizers(void) {
    OWNED *weakref = py_loaded("weakref");
    OWNED *finalize = py_peek(weakref, "finalize");
    OWNED *registry = py_peek(finalize, "_registry");
    OWNED *entries = registry && PyDict_Check(registry) ? PyDict_Values(registry) : NULL;
    for (Py_ssize_t i = 0; entries && i < PyList_Size(entries); i++) {
        OWNED *callback = py_peek(PyList_GetItem(entries, i), "func");
        if (callback && removal_in(callback))
            return true;
    }
    return false;
}

bool removal_is_pending(PyObject *exit_handlers) {
    for (Py_ssize_t i = 0; i < PyList_Size(exit_handlers); i++)
        if (removal_in(PyList_GetItem(exit_handlers, i)))
            return true;
    OWNED *unittest = py_loaded("unittest.case");
    OWNED *cleanups = py_peek(unittest, "_module_cleanups");
    for (Py_ssize_t i = 0; cleanups && PyList_Check(cleanups) && i < PyList_Size(cleanups); i++) {
        PyObject *entry = PyList_GetItem(cleanups, i);
        if (PyTuple_Check(entry) && PyTuple_Size(entry) && removal_in(PyTuple_GetItem(entry, 0)))
            return true;
    }
    return removal_in_finalizers();
}
