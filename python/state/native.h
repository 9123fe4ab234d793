/* Looking into Python objects through C code alone, so that no property, hook or mock runs.
 * Nothing here leaves an exception set: NULL means that there is no such thing. */
#pragma once

#include "python/worker/py.h"

#include "core/base/vec.h"

/* Borrowed references. */
typedef VEC(PyObject *) Objects;

#define SLOT_OF(type, name, signature) ((signature)PyType_GetSlot(type, Py_##name))

/* Passes on the result of a call, clearing its exception if it failed. */
PyObject *native_result(PyObject *result);
/* Drops the result of a call, clears any exception, and tells whether there was a result. */
bool native_done(PyObject *result);
/* The UTF-8 of a str, borrowed; "" for NULL, other types and lone surrogates. */
const char *native_text(PyObject *object);
/* What the garbage collector would see `object` refer to, were it a plain `type`. */
void native_referents(PyTypeObject *type, PyObject *object, Objects *referents);

/* These give borrowed references, and take NULL for the object. */
PyObject *native_item(PyObject *dict, const char *key);
PyObject *native_class_dict(PyTypeObject *type);
/* The dict of an object's attributes. */
PyObject *native_dict(PyObject *object);
PyObject *native_attribute(PyObject *object, const char *name);
PyObject *native_module(const char *name);
/* The nearest class that is written in C. */
PyTypeObject *native_base(PyTypeObject *type);
/* The C method, getter or member of that name, passing over whatever Python classes define. */
PyObject *native_descriptor(PyTypeObject *type, const char *name);

/* These give new references. `format` builds the tuple of arguments. */
PyObject *native_read(PyObject *descriptor, PyObject *object);
PyObject *native_get(PyObject *object, const char *name);
PyObject *native_method(PyObject *object, const char *name, const char *format, ...);
/* Calls a function of an imported C module, whatever now bears its name there. */
PyObject *native_function(const char *module, const char *name, const char *format, ...);

/* A NULL `value` deletes. */
bool native_write(PyObject *descriptor, PyObject *object, PyObject *value);
/* Whether the object, which may be NULL, is of exactly that class, as in "re.Pattern". */
bool native_is(PyObject *object, const char *name);
/* Appends "module.QualifiedName". */
void native_class_name(Buf *out, PyTypeObject *type);
