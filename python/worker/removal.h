/* Telling from the names in its code whether a clean-up removes files. */
#pragma once

#include "python/worker/py.h"

/* Whether one of a list of exit handlers does, or a callback of weakref.finalize or of
 * unittest.addModuleCleanup, itself or through what it is seen to call. Sets no exception. */
bool removal_is_pending(PyObject *exit_handlers);
