/* Bazel's contract with a test runner. Outside Bazel, both calls do nothing. */
#pragma once

#include "runner/cli/options.h"

/* Takes --junit, -k, --shard and --output-dir from Bazel where `options` has none, declares that
 * shards are honoured, and creates the file that marks a premature exit. */
bool bazel_begin(Options *options, Error *error);
/* Marks the exit as orderly. Call it once the report is written. */
void bazel_end(void);
