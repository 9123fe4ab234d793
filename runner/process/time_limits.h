/* How long things may take. */
#pragma once

#include "core/protocol/message.h"
#include "runner/cli/options.h"

/* Seconds, or 0 for no limit. `size_limit` is what the test's size allows, or 0. */
double limit_for(const Options *options, Activity activity, double size_limit);
