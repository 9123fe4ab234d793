/* [tool.ostraka] in the working directory's pyproject.toml. */
#pragma once

#include "runner/cli/options.h"

/* Fills in what the command line left unset. Python is started only if that table is there. */
bool settings_apply(Options *options, unsigned groups, Error *error);
