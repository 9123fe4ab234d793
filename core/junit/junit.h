/* Results as JUnit XML, and back. */
#pragma once

#include "core/base/error.h"
#include "core/run/results.h"

#define DEFAULT_SUITE_NAME "ostraka"
/* The name of the case that stands for a failure or error outside any case. */
#define SUITE_CASE_NAME "(suite)"
/* The id of the case that stands for what is wrong with merged reports as a set. */
#define MERGE_CASE_ID "ostraka.merge"

typedef struct {
    const char *name; /* of the suite; NULL for the default */
    bool locations;   /* add `file` and `line`, which the Jenkins schema forbids */
} JunitStyle;

/* Writes one report to `fd`, which stays open. On failure errno says why. */
bool junit_write(int fd, const Results *results, const JunitStyle *style);
/* Appends a report, or every *.xml in a folder, to `results`: what junit_write stored comes back,
 * the process that ran each case included. Where a report records no processes, its cases count
 * as one. */
bool junit_load(const char *path, Results *results, Error *error);
