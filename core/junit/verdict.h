/* The one line that `merge` and `gate` print. */
#pragma once

#include <stdio.h>

#include "core/run/results.h"

typedef struct {
    bool passed;
    size_t cases, failures, errors, shards;
} Verdict;

/* What `merge` would make of the reports of `shards` shards that hold these counts in all. */
Verdict verdict_of(Counts counts, size_t shards);
/* The line without its ending, which the caller frees. */
char *verdict_text(Verdict verdict);
void verdict_print(FILE *out, Verdict verdict);
