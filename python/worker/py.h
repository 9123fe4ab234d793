/* CPython's stable ABI for 3.10, so that one build loads into every supported interpreter.
 * Include this first. Unless a header says otherwise, a function that returns a PyObject gives a
 * new reference, or NULL with an exception set. */
#pragma once

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include "core/base/buf.h"

/* An owned reference, dropped at the end of the scope. */
#define OWNED AUTO(py_drop) PyObject

static inline void py_drop(PyObject **object) {
    Py_XDECREF(*object);
}

/* Py_RETURN_NONE from newer headers takes no reference, which older interpreters need. */
static inline PyObject *py_none(void) {
    return Py_NewRef(Py_None);
}

/* The attribute, or NULL with no exception set. `object` may be NULL. */
PyObject *py_peek(PyObject *object, const char *name);
/* Whether the attribute exists and is true. Sets no exception. */
bool py_flag(PyObject *object, const char *name);
/* The module if it is imported already, or NULL with no exception set. */
PyObject *py_loaded(const char *module);
/* Imports `module` and returns one of its attributes. */
PyObject *py_import(const char *module, const char *name);
/* Imports `module` and calls one of its functions; `format` builds the tuple of arguments. */
PyObject *py_call(const char *module, const char *function, const char *format, ...);
/* Drops the result of a call, and tells whether there was one. */
bool py_done(PyObject *result);
/* Drops the result of a call that may fail without harm, and clears its exception. */
void py_try(PyObject *result);
/* Takes the pending exception, with its traceback attached. */
PyObject *py_catch(void);

/* Appends str(object) as UTF-8, with lone surrogates escaped. Sets no exception. */
void py_add_str(Buf *out, PyObject *object);
/* Decodes bytes as Python decodes file names and arguments. */
PyObject *py_from_str(Str text);
/* Appends the attribute as py_add_str does; nothing if it is absent or None. */
void py_add_attribute(Buf *out, PyObject *object, const char *name);
/* The attribute as a number, or `otherwise`. Sets no exception. */
long py_number(PyObject *object, const char *name, long otherwise);
/* Sets an attribute to `value`, a new reference that it consumes. Sets no exception. */
void py_put(PyObject *object, const char *name, PyObject *value);
/* Whether it is a function written in Python, or a method, from a module whose name starts so.
 * These three take NULL, and set no exception. */
bool py_is_from(PyObject *function, const char *module);
/* Whether such a function's code uses a global or an attribute of that name. */
bool py_uses_name(PyObject *function, const char *name);
/* Exactly a function, on which a look-up runs none of the user's code. */
bool py_is_function(PyObject *object);
/* Replaces the attribute that `hook` is named after with that C function, which receives the old
 * value as `self`. Returns the old value, or NULL with no exception set. */
PyObject *py_hook(PyObject *object, PyMethodDef *hook);

/* For a PyMethodDef with METH_KEYWORDS. */
#define PY_FUNCTION(function) ((PyCFunction)(void (*)(void))(function))
