#include "python/worker/pristine.h"

static PyObject *copy_of(PyObject *value);

/* What something else refers to as well is no part of the test, so changes to it must last. */
static PyObject *copy_if_unshared(PyObject *value) {
    PyObject *copy = Py_REFCNT(value) == 1 ? copy_of(value) : NULL;
    PyErr_Clear();
    return copy ? copy : Py_NewRef(value);
}

static PyObject *copy_of_dict(PyObject *dict) {
    PyObject *copy = PyDict_New(), *key, *value;
    for (Py_ssize_t at = 0; copy && PyDict_Next(dict, &at, &key, &value);) {
        OWNED *item = copy_if_unshared(value);
        PyDict_SetItem(copy, key, item);
    }
    return copy;
}

static PyObject *copy_of_list(PyObject *list) {
    PyObject *copy = PyList_New(PyList_Size(list));
    for (Py_ssize_t i = 0; copy && i < PyList_Size(copy); i++)
        PyList_SetItem(copy, i, copy_if_unshared(PyList_GetItem(list, i)));
    return copy;
}

/* Such as sets, deques and iterators, which know how to copy themselves. */
static bool is_standard_collection(PyObject *value) {
    AUTO_BUF Buf home = {0};
    py_add_attribute(&home, (PyObject *)Py_TYPE(value), "__module__");
    return PySet_Check(value) || PyByteArray_Check(value) ||
           strcmp(buf_text(&home), "collections") == 0 ||
           (PyIter_Check(value) && strcmp(buf_text(&home), "builtins") == 0);
}

/* NULL for a kind of object that cannot be copied without harm. */
static PyObject *copy_of(PyObject *value) {
    if (Py_EnterRecursiveCall(""))
        return NULL;
    PyObject *copy = PyDict_CheckExact(value)        ? copy_of_dict(value)
                     : PyList_CheckExact(value)      ? copy_of_list(value)
                     : is_standard_collection(value) ? py_call("copy", "copy", "(O)", value)
                                                     : NULL;
    Py_LeaveRecursiveCall();
    return copy;
}

PyObject *pristine_copy(PyObject *test) {
    OWNED *attributes = py_peek(test, "__dict__");
    return attributes && PyDict_Check(attributes) ? copy_of_dict(attributes) : NULL;
}

void pristine_restore(PyObject *test, PyObject *copy) {
    OWNED *attributes = copy ? py_peek(test, "__dict__") : NULL;
    OWNED *fresh = attributes ? copy_of_dict(copy) : NULL;
    if (!fresh)
        return;
    PyDict_Clear(attributes);
    PyDict_Update(attributes, fresh);
}
