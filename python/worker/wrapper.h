/* Suites with their own `run`, which still wraps those of their tests that are selected. */
#pragma once

#include "python/worker/turn.h"

/* The outermost such suite around a shelved test, or NO_INDEX. */
uint32_t wrapper_of(uint32_t shelved);
/* Whether the turn after the first `count` can run in one pass of their wrapper, as a test that
 * is among them cannot. Ask for 1, 2, 3 and so on. */
bool wrapper_takes(Turn *turns, size_t count);
/* Runs neighbouring tests that have the same wrapper_of, through it. */
void wrapper_run(Turn *turns, size_t count);
