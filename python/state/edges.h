/* What one object refers to, each reference with the way to reach it. */
#pragma once

#include "python/state/shape.h"

typedef enum {
    EDGE_ATTRIBUTE,  /* the key is its name */
    EDGE_DESCRIPTOR, /* the key reads it */
    EDGE_FIELD,      /* no key; `position` counts among the holder's fields */
    /* The contents, of which an object has one kind. */
    EDGE_ITEM,
    EDGE_ELEMENT, /* no key; `position` is its index */
    EDGE_MEMBER,  /* of a set; the key is the value */
    EDGE_UNNAMED, /* the key is the value */
} EdgeKind;

typedef struct {
    PyObject *key, *value;
    EdgeKind kind;
    uint32_t position;
} Edge;

/* Owns the keys and values. */
typedef VEC(Edge) Edges;

typedef struct {
    const Edge *at;
    size_t count;
} EdgeSpan;

#define AUTO_EDGES AUTO(edges_release)

static inline bool edge_is_content(const Edge *edge) {
    return edge->kind >= EDGE_ITEM;
}

static inline EdgeSpan edges_span(const Edges *edges) {
    return (EdgeSpan){edges->at, edges->count};
}

/* Appends the edges of `object`, its contents last. `attributes` is its dict, or NULL to leave
 * them out. None stands for the process. */
void edges_read(Edges *edges, PyObject *object, PyObject *attributes);
/* Appends only its contents, and may stop after the first `limit`. */
void edges_read_contents(Edges *edges, PyObject *object, Py_ssize_t limit);
void edges_release(Edges *edges);
const Field *edge_field(const Edge *edge, PyObject *holder);

/* Tells cheaply, writing to no object, whether an object's edges may have changed. That holds
 * only while its old edges are kept, so that no address is used again. */
typedef struct {
    PyObject *object;
    PyObject *dicts[2]; /* borrowed, or NULL: its attributes, and its items */
    traverseproc traverse;
    uint64_t fingerprint;
} Watch;

Watch watch_start(PyObject *object, PyObject *attributes);
bool watch_moved(const Watch *watch);
