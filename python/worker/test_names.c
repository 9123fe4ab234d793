#include "python/worker/test_names.h"

static bool sorts_by_name(PyObject *loader) {
    OWNED *comparison = py_peek(loader, "sortTestMethodsUsing");
    OWNED *util = py_loaded("unittest.util");
    OWNED *by_name = py_peek(util, "three_way_cmp");
    return comparison == by_name || comparison == Py_None;
}

static bool add_prefixed(PyObject *names, PyObject *base, PyObject *prefix) {
    OWNED *attributes = PyObject_GenericGetDict(base, NULL);
    PyObject *name;
    for (Py_ssize_t i = 0; attributes && PyDict_Next(attributes, &i, &name, NULL);) {
        if (!PyUnicode_CheckExact(name))
            return false;
        if (PyUnicode_Tailmatch(name, prefix, 0, PY_SSIZE_T_MAX, -1) > 0)
            PySet_Add(names, name);
    }
    return attributes;
}

static PyObject *sorted_prefixed_names(PyObject *type, PyObject *prefix) {
    OWNED *bases = py_peek(type, "__mro__");
    OWNED *names = PySet_New(NULL);
    /* The last base is object, which has no tests. */
    for (Py_ssize_t i = 0; i < PyTuple_Size(bases) - 1; i++) {
        PyObject *base = PyTuple_GetItem(bases, i);
        if (!(PyType_GetFlags((PyTypeObject *)base) & Py_TPFLAGS_HEAPTYPE) ||
            !add_prefixed(names, base, prefix))
            return NULL;
    }
    OWNED *list = PySequence_List(names);
    return list && PyList_Sort(list) == 0 ? Py_NewRef(list) : NULL;
}

PyObject *test_names_of(PyObject *loader, PyObject *type) {
    OWNED *prefix = py_peek(loader, "testMethodPrefix");
    OWNED *patterns = py_peek(loader, "testNamePatterns");
    bool is_ordinary = Py_TYPE(type) == &PyType_Type && patterns == Py_None && prefix &&
                       PyUnicode_CheckExact(prefix) &&
                       PyUnicode_CompareWithASCIIString(prefix, "test") == 0 &&
                       sorts_by_name(loader);
    OWNED *candidates = is_ordinary ? sorted_prefixed_names(type, prefix) : NULL;
    OWNED *names = candidates ? PyList_New(0) : NULL;
    for (Py_ssize_t i = 0; names && i < PyList_Size(candidates); i++) {
        OWNED *method = PyObject_GetAttr(type, PyList_GetItem(candidates, i));
        if (!method)
            Py_CLEAR(names);
        else if (PyCallable_Check(method))
            PyList_Append(names, PyList_GetItem(candidates, i));
    }
    PyErr_Clear();
    return Py_XNewRef(names);
}
