/* Values as short, Python-like text, without their own __repr__ and without addresses.
 * Where `secret` is set, only what cannot be a secret is shown: None, booleans, and types. */
#pragma once

#include "python/state/compare.h"

/* A dict's key, or a set's member, as part of a path. */
void render_key(Buf *out, PyObject *key, bool secret);
/* What `old` was and what `new` is, which may be one object, and of long ones the parts that
 * differ. NULL stands for absence. */
void render_change(Buf *before, Buf *after, PyObject *old, PyObject *new, bool secret);
