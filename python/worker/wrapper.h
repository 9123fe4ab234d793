/* Suites with their own `run`, which still wraps those of their tests that are selected. */
#pragma once

#include "python/worker/turn.h"

/* Runs turns that nesting_takes has put together, through their wrapper. */
void wrapper_run(Turn *turns, size_t count);
