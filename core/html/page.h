/* One self-contained page about a run or a hunt. It holds no script and loads nothing, and the
 * number of its elements is bounded however many cases there are. */
#pragma once

#include "core/run/results.h"
#include "core/search/finding.h"

/* Everything is borrowed. */
typedef struct {
    const char *title;
    bool passed;
    const char *verdict;      /* a line to show under the title, or NULL */
    Strings reasons;          /* for the verdict, beyond the failed cases */
    const Results *results;   /* or NULL */
    const Findings *findings; /* or NULL */
} Page;

/* Writes a Page to `fd`, which stays open. On failure errno says why. */
bool html_write(int fd, const void *page);
