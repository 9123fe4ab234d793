/* Filling the shelf: from the targets, and by name. */
#pragma once

#include "python/worker/py.h"

/* Puts on sys.path what discovering the targets would. */
void discover_paths(void);
/* Loads the tests of every target. */
void discover_targets(void);
/* Loads the tests that `id` names, or a stub that says why there are none, unless it names a
 * module that imports well: then it returns false. */
bool discover_name(Str id);
/* Loads the tests of one module, as discovery would. */
void discover_module(Str name);
