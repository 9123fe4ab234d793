/* This process's own temporary folder: the only place where it deletes what it did not write. */
#pragma once

#include "core/base/error.h"

/* A new folder called `name` in it, which the caller frees the path of; or NULL. */
char *scratch_make(const char *name, Error *error);
/* Removes it all. */
void scratch_remove(void);
/* A path in the system's temporary folder that nobody can guess, and that is not made. */
char *scratch_unmade_path(const char *prefix);
/* Sixteen hex digits that differ from run to run. */
const char *scratch_token(void);
