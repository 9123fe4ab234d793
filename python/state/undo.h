/* Putting state back through the C base classes, past whatever guards or hooks a subclass adds. */
#pragma once

#include "python/state/snapshot.h"

bool undo_can_put_edge(PyObject *holder, const Edge *edge);
/* Gives an attribute, field, item or element its value, or removes it if that is NULL. */
bool undo_put_edge(PyObject *holder, const Edge *edge);
bool undo_can_refill(const Node *node);
/* Gives a container the contents that it had. */
bool undo_refill(const Node *node);
/* Puts back all of a node's edges. */
bool undo_node(const Node *node);
/* Lets the modules that cache what they derive from `path` see its old value. */
void undo_refresh(const char *path);
