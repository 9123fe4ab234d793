/* unittest's own loader, watched so that each import is announced, timed and survived. */
#pragma once

#include "python/worker/py.h"

/* Hooks unittest's default loader and returns it, borrowed. Pair it with loader_close.
 * While it is open, the module called `only_import` (if not NULL) yields no tests. */
PyObject *loader_open(const char *only_import);
/* Tells whether the loader met the module called `only_import`. */
bool loader_close(void);
/* Announces that `name` is being imported. False, with an exception set, if it is known to take
 * the interpreter down. */
bool loader_announce(PyObject *name);
/* Whether ostraka hears of each module, and of tests in it that unittest passes over. */
void loader_describe(bool describe);
