/* Suites with their own `run`, which still wraps those of their tests that are selected. */
#pragma once

#include "python/worker/turn.h"

/* The outermost such suite around a shelved test, or NO_INDEX. */
uint32_t wrapper_of(uint32_t shelved);
/* Runs neighbouring tests that have the same wrapper_of, through it. */
void wrapper_run(Turn *turns, size_t count);
