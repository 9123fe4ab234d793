/* Every object that modules lead to, recorded once, under the shortest path that reaches it. */
#pragma once

#include "python/state/edges.h"
#include "python/state/pointers.h"

enum {
    ANCHOR_DEPTH = 12
};

/* Whose state it is, likeliest cause first. */
typedef enum {
    ORIGIN_PROJECT,
    ORIGIN_PROCESS,
    ORIGIN_PACKAGE,
    ORIGIN_STDLIB,
} Origin;

typedef struct {
    PyObject *object;
    PyObject *dict;  /* of its attributes, or NULL */
    uint32_t parent; /* NO_INDEX for a root */
    uint32_t label;  /* the parent's edge that leads here; for a root, its index in `names` */
    uint32_t anchor; /* its ancestor at ANCHOR_DEPTH, or else itself */
    uint32_t depth;
    uint32_t first_edge, edge_count;
    Origin origin;
    bool is_key;      /* it is that edge's key, not its value */
    bool shares_dict; /* another node has the attributes */
} Node;

typedef struct {
    VEC(Node) nodes;
    Edges edges;
    Pointers seen; /* objects, and the dicts of their attributes, to nodes */
    VEC(Watch) watches;
    Indexes polled;
    Names names;
    /* Borrowed, or NULL: dicts whose items are more than items. */
    PyObject *modules, *environment, *loggers;
} Snapshot;

extern Snapshot snapshot;

void snapshot_take(void);
void snapshot_release(void);

/* The nodes whose edges may have changed. */
void snapshot_moved(Indexes *moved);
/* NULL if the object was not recorded. */
const Node *snapshot_find(const PyObject *object);
EdgeSpan node_edges(const Node *node);
/* What node_edges would be if the snapshot were taken now. */
void node_read_again(const Node *node, Edges *edges);

Origin module_origin(const char *name, PyObject *module);
Origin class_origin(PyTypeObject *type);
