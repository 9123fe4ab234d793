/* Where the instances of a class keep their state, worked out once for each class. */
#pragma once

#include "python/state/fields.h"

typedef enum {
    HOLDS_NOTHING, /* beyond attributes */
    HOLDS_DICT,
    HOLDS_ORDERED_DICT,
    HOLDS_LIST,
    HOLDS_TUPLE,
    HOLDS_DEQUE,
    HOLDS_SET,
    HOLDS_CACHE,   /* functools.lru_cache */
    HOLDS_UNNAMED, /* references that only the garbage collector is shown */
} Holds;

typedef struct {
    PyTypeObject *type;
    char *name; /* module.QualifiedName */
    Holds holds;
    bool leaf;   /* has no state, or none that is followed */
    bool frozen; /* what it refers to never changes */
    bool polled; /* changes without any reference changing */
    bool per_thread;
    Py_ssize_t dict_offset; /* 0 without attributes, negative if only Python knows where */
    Objects descriptors;    /* owned; slots and C members */
    Fields fields;
} Shape;

/* A shape lasts, and keeps its class alive, until shapes_release. */
const Shape *shape_of_type(PyTypeObject *type);
void shapes_release(void);

static inline const Shape *shape_of(PyObject *object) {
    return shape_of_type(Py_TYPE(object));
}

/* Whether it is a builtin container, or of a subclass of one. */
static inline bool shape_is_container(PyObject *object) {
    Holds holds = shape_of(object)->holds;
    return holds != HOLDS_NOTHING && holds < HOLDS_CACHE;
}

/* The dict of the object's attributes, borrowed, or NULL. */
PyObject *shape_dict(const Shape *shape, PyObject *object);
/* The tp_traverse of `type`, or NULL if it may not be called on `object`. */
traverseproc shape_traversal(PyTypeObject *type, PyObject *object);
