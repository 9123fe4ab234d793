/* Counts a report's elements, at any depth, as they stream past. A zeroed Counter has seen none. */
#pragma once

#include "core/junit/tags.h"

typedef struct {
    size_t cases, failures, errors, skipped;
} Totals;

typedef struct {
    Totals totals;   /* `skipped` counts the cases that have no worse outcome */
    size_t strays;   /* failures and errors outside any case */
    bool in_case;    /* a case ends at its end tag, or where another starts */
    Outcome outcome; /* the worst so far of that case */
} Counter;

static inline void counter_end_case(Counter *counter) {
    counter->totals.skipped += counter->in_case && counter->outcome == OUTCOME_SKIPPED;
    counter->in_case = false;
}

static inline void counter_start_case(Counter *counter, bool disabled) {
    counter_end_case(counter);
    counter->totals.cases++;
    counter->in_case = true;
    counter->outcome = disabled ? OUTCOME_SKIPPED : OUTCOME_PASSED;
}

static inline void counter_add_outcome(Counter *counter, Outcome outcome) {
    counter->totals.failures += outcome == OUTCOME_FAILURE;
    counter->totals.errors += outcome == OUTCOME_ERROR;
    counter->strays += outcome_is_bad(outcome) && !counter->in_case;
    counter->outcome = MAX(counter->outcome, outcome);
}
