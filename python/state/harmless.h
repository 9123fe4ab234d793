/* Telling the caches and bookkeeping that ordinary tests change from what may be a leak. */
#pragma once

#include "python/state/snapshot.h"

/* `old` and `new` are the values at `path`, which lies in `node`; either may be NULL. */
bool harmless_change(const char *path, const Node *node, PyObject *old, PyObject *new);
/* Whether a new entry of sys.modules is an ordinary import from outside the project. */
bool harmless_import(PyObject *name, PyObject *module);
