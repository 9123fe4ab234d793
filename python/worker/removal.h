/* Telling from the names in its code whether a clean-up removes files. These set no exception. */
#pragma once

#include "python/worker/py.h"

/* In `function`, or in the functions and methods that it is seen to call. */
bool removal_in(PyObject *function);
/* In any callback of weakref.finalize or unittest.addModuleCleanup. */
bool removal_is_pending(void);
