/* Every process of a run must hash strings alike. Where a suite makes its tests from a set, an id
 * would otherwise stand for a different test in each, and a failing one could run in none. */
#pragma once

#include "core/run/results.h"
#include "runner/cli/options.h"

#define PROPERTY_HASH_SEED "ostraka.hash-seed"

/* Takes --hash-seed, which may be NULL. */
bool hash_seed_use_option(const char *text, Error *error);
/* Each of these does nothing once a seed is set, by the user or by an earlier call. */
void hash_seed_use(uint64_t number);
void hash_seed_use_recorded(const Results *report);
/* The same on every machine that tests one commit, and outside CI, always the same. */
void hash_seed_use_shared(void);

/* Whether ostraka chose it, so that tests must not find it in their environment. */
bool hash_seed_is_ours(void);
/* NULL until one is set. */
const char *hash_seed(void);
/* Appends the option that repeats it, unless the command would have it anyway. */
void hash_seed_quote(const Options *options, Buf *command);
