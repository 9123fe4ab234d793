/* Comparing what was with what is: by identity, and by value for exact builtin types. */
#pragma once

#include "python/state/snapshot.h"

typedef enum {
    THEN, /* as the snapshot has it */
    NOW,
} Era;

typedef struct {
    const Edge *before, *after; /* one of them may be NULL */
    const Edge *edge;           /* `before` if there is one, else `after` */
} Pair;

typedef VEC(Pair) Pairs;

/* The edges of `object`; those that have to be read are kept in `storage`. */
EdgeSpan compare_edges_of(PyObject *object, Era era, Edges *storage);
/* The part of `edges` that is contents. */
EdgeSpan compare_contents(EdgeSpan edges);

/* Pairs edges by key, and lists those whose values are neither one object nor equal constants.
 * Returns whether the keys that both have are in the same order. */
bool compare_edges(EdgeSpan before, EdgeSpan after, Pairs *differing);
/* Whether `after` now is what `before` was, or an equal builtin container. Either may be NULL. */
bool compare_equal(PyObject *before, PyObject *after);
/* Comparing by value has a budget that follows the snapshot's size; this renews it. */
void compare_start(void);
