/* Things in a test module that look like tests, and that unittest does not run. */
#pragma once

#include "python/worker/py.h"

/* Names the module's bare test functions, and its Test classes that are no TestCase. */
void passed_over_in(PyObject *module, Str module_name);
