/* Orders that respect fixtures: tests that share one the user wrote stay together. */
#pragma once

#include "core/run/plan.h"
#include "core/timing/timings.h"

void arrange_reversed(Strings *ids);
/* Drops the ids that are not among `selected`. The rest keep their order and their repeats. */
void arrange_keep_only(Strings *ids, const Strings *selected);
void arrange_shuffled(Strings *ids, const Catalog *catalog, uint64_t seed);
/* Adds `ids` to an empty plan as units that workers can take one by one, each marked with
 * STEP_UNIT. With `timings`, the longest come first. */
void arrange_in_units(Plan *plan, const Strings *ids, const Timings *timings);
