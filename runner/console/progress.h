/* The console while tests run: a line for each failure with its traceback and output, and on a
 * terminal, a bar. Start with the first three fields. */
#pragma once

#include "core/run/results.h"

typedef enum {
    SHOW_NOTHING, /* but the bar */
    SHOW_FAILURES,
    SHOW_ALL,
} Showing;

typedef struct {
    Showing showing;
    size_t total;
    bool has_bar;

    int64_t began;
    size_t done, failed;
    Buf last_text; /* a fixture's traceback is shown once for all its tests */
    const Case *last_case;
    Outcome last_outcome;
} Progress;

void progress_settled(Progress *progress, const Case *test);
void progress_tick(Progress *progress, const Strings *running);
/* Removes the bar. */
void progress_finish(Progress *progress);

/* Adds the outcome, time and id of a case to the line being built. */
void progress_add_case(const Case *test);
/* Adds a bar that is `done` parts of `total` full. */
void progress_add_bar(size_t done, size_t total);
