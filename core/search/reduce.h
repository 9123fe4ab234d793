/* Finding the few items of a sequence that bring an effect about. The effect need not grow with
 * the items: one may undo another, as a test that cleans up after a polluter does. */
#pragma once

#include <stdbool.h>

#include "core/base/vec.h"

typedef struct {
    Indexes items; /* ascending */
    size_t shared; /* how many of the first items later probes may start with too */
    bool shows;    /* the answer */
} Probe;

typedef struct {
    /* Answers several probes at once; false gives the search up. */
    bool (*ask)(void *context, Probe *probes, size_t count);
    void *context;
    unsigned width; /* how many it can answer in the time of one */
} Oracle;

/* `items`, which are ascending, show the effect, and no items do not. Leaves a subsequence of them
 * that shows it, and from which no single one can be dropped. False if the oracle gave up. */
bool reduce(Indexes *items, const Oracle *oracle);
