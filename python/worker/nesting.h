/* Which wrapping suites hold a test, and making them hold only the tests that are to run. */
#pragma once

#include "python/worker/turn.h"

/* The outermost such suite around a shelved test, or NO_INDEX. */
uint32_t nesting_wrapper_of(uint32_t shelved);
/* Whether the turn after the first `count` can run in one pass of their wrapper, as a test that
 * is among them cannot. Ask for 1, 2, 3 and so on. */
bool nesting_takes(Turn *turns, size_t count);
/* The wrapper of these turns, with only their tests, in their order. */
PyObject *nesting_refill(const Turn *turns, size_t count);
