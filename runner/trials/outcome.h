/* The end of a search. */
#pragma once

#include "runner/cli/command.h"
#include "runner/trials/lab.h"

/* Writes --json and --html, tells the CI system, and gives the status. The lab must be closed.
 * `line` sums the search up. */
Status search_publish(Lab *lab, const char *line, Error *error);
