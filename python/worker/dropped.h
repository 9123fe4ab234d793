/* Catches a decorator or a framework that calls a generator test and drops the generator, of which
 * neither unittest nor CPython says a word. */
#pragma once

#include "python/worker/py.h"

/* Call it before `test` runs. It touches only a test whose body is a generator function. */
void dropped_watch(PyObject *test);
/* Ends the watch, and tells whether the test's generator was made and never started. */
bool dropped_finish(void);
