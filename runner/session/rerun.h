/* --failed: choosing what failed or never ran in an earlier run. */
#pragma once

#include "runner/session/choice.h"

/* Loads the report or reports at `path`, and takes the ids that they show to need a rerun. */
bool rerun_read(Choice *choice, const char *path, Error *error);
/* Adds the session's tests that those could not name, and applies its selection. False if that
 * leaves none of the tests that need a rerun. */
bool rerun_choose(Choice *choice, const Session *session);
