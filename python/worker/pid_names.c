#include "python/worker/pid_names.h"

#include "python/state/snapshot.h"

static bool mentions(Str text, const char *number) {
    size_t length = strlen(number);
    const char *end = text.at + text.length;
    for (const char *at = text.at; (at = memmem(at, (size_t)(end - at), number, length)); at++)
        if ((at == text.at || !isdigit((unsigned char)at[-1])) &&
            (at + length == end || !isdigit((unsigned char)at[length])))
            return true;
    return false;
}

static bool is_made_from_pid(PyObject *value, PyObject *path_type, const char *pid) {
    enum {
        LONGEST_NAME = 512
    };
    bool is_name = PyUnicode_CheckExact(value) && PyUnicode_GetLength(value) < LONGEST_NAME;
    bool is_path = path_type && PyType_IsSubtype(Py_TYPE(value), (PyTypeObject *)path_type);
    if (PyLong_CheckExact(value)) {
        int overflow;
        /* In a container the pid is so small that constants would match it. */
        return strlen(pid) > 2 && PyLong_AsLongAndOverflow(value, &overflow) == getpid();
    }
    static Buf text;
    text.length = 0;
    if (is_name || is_path)
        py_add_str(&text, value);
    return text.length && mentions(buf_str(&text), pid);
}

/* Such as __file__ and __doc__, where a number is a coincidence. */
static bool is_special(PyObject *key) {
    return !PyUnicode_Check(key) ||
           (PyUnicode_GetLength(key) > 2 && PyUnicode_ReadChar(key, 0) == '_' &&
            PyUnicode_ReadChar(key, 1) == '_');
}

/* A library's objects that note the process id do so in order to cope with forks. */
static bool is_worth_a_look(PyObject *value) {
    PyTypeObject *type = PyType_Check(value) ? (PyTypeObject *)value : Py_TYPE(value);
    if (!(PyType_GetFlags(type) & Py_TPFLAGS_HEAPTYPE) || PyModule_Check(value))
        return false;
    return PyType_Check(value) || class_origin(type) == ORIGIN_PROJECT;
}

/* Looks through its attributes and, for a module, through those of its classes and objects. */
static bool holds_pid(PyObject *owner, PyObject *path_type, const char *pid, Buf *where) {
    OWNED *attributes = PyObject_GenericGetDict(owner, NULL);
    PyErr_Clear();
    PyObject *key, *value;
    for (Py_ssize_t i = 0; attributes && PyDict_Next(attributes, &i, &key, &value);) {
        if (is_special(key))
            continue;
        if (PyModule_Check(owner) && is_worth_a_look(value) &&
            holds_pid(value, path_type, pid, where))
            return true;
        if (is_made_from_pid(value, path_type, pid)) {
            py_add_str(where, key);
            return true;
        }
    }
    return false;
}

bool pid_names_exist(Buf *why) {
    AUTO_FREE char *pid = xformat("%d", getpid());
    OWNED *pathlib = py_loaded("pathlib");
    OWNED *path_type = py_peek(pathlib, "PurePath");
    OWNED *modules = PyDict_Values(PyImport_GetModuleDict());
    for (Py_ssize_t i = 0; modules && i < PyList_Size(modules); i++) {
        PyObject *module = PyList_GetItem(modules, i);
        if (PyModule_Check(module) && holds_pid(module, path_type, pid, why)) {
            buf_add_text(why, " is made from the process id");
            return true;
        }
    }
    return false;
}
