/* The differences between the snapshot and the present, each with the way to undo it. */
#pragma once

#include "python/state/snapshot.h"
#include "python/state/state.h"

typedef enum {
    REMEDY_EDGE,   /* put `edge` back in `holder` */
    REMEDY_REFILL, /* give the one node its contents back */
    REMEDY_NODES,  /* put all of each node back */
} Remedy;

typedef struct {
    StateChange shown;
    Origin origin;
    uint32_t number; /* in the order found */
    Remedy remedy;
    PyObject *holder; /* owned, as is what `edge` refers to */
    Edge edge;
    Indexes nodes;
} Change;

typedef VEC(Change) Changes;

/* In no useful order, and two may have one path. */
void changes_find(Changes *changes);
void change_release(Change *change);
