/* What a CI system or a cluster says about this job, through the environment. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

/* The variable's value; NULL if it is unset or empty. */
const char *ci_variable(const char *name);

/* Answers a `request` of "auto" or "auto/COUNT" with an index from 0, and says what it found.
 * Refuses when no system names a shard, or when two answers disagree. */
bool ci_find_shard(const char *request, uint32_t *index, uint32_t *count, Error *error);
/* The commit under test, or NULL. */
const char *ci_run_id(void);
/* Whether the system reads `file` and `line` from a report's cases. */
bool ci_wants_locations(void);
