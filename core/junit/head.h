/* What reports say apart from their cases: properties, costs, processes and time, gathered from
 * one file after another into one Results. */
#pragma once

#include "core/junit/properties.h"

/* Zero it, and set `results`. */
typedef struct {
    Results *results;  /* borrowed */
    CaseRanges ranges; /* parallel to the processes that were added here */
    Names seen;        /* properties, so that one that files share is kept once */
    uint32_t free_worker;
    /* Of the file being read: */
    size_t first_range;
    bool is_ours;
    double root_seconds, suite_seconds;
} Heads;

/* Show it each element of a file that is outside any case. */
void heads_visit(Heads *heads, const Element *element);
/* Ends a file whose cases have the places `cases`. Its workers are renumbered where an earlier
 * file used their numbers, and a file that records no process gets one. */
void heads_end_file(Heads *heads, CaseRange cases);
void heads_release(Heads *heads);
