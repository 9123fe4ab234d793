/* The way to a piece of state, written as Python would reach it. */
#pragma once

#include "python/state/snapshot.h"

typedef struct {
    Buf text;
    bool secret; /* a name on the way says that what lies here is not to be shown */
} Path;

#define AUTO_PATH AUTO(path_release)

void path_to_node(Path *path, const Node *node);
void path_to_logger(Path *path, PyObject *name);
/* Goes on from a node along one of its edges, or along one that it has gained. */
void path_follow(Path *path, const Node *node, const Edge *edge);
/* Whether a path that has just left `node` is to a function's defaults, with a secret among them.
 */
bool path_ends_in_secret_defaults(const Path *path, const Node *node);
void path_release(Path *path);
