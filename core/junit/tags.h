/* The elements of JUnit XML that ostraka knows. */
#pragma once

#include "core/run/results.h"

typedef enum {
    TAG_TESTCASE,
    TAG_TESTSUITE,
    TAG_TESTSUITES,
    TAG_PROPERTIES,
    TAG_PROPERTY,
    TAG_SKIPPED,
    TAG_FAILURE,
    TAG_ERROR,
    TAG_FLAKY_FAILURE,
    TAG_FLAKY_ERROR,
    TAG_RERUN_FAILURE,
    TAG_RERUN_ERROR,
    TAG_SYSTEM_OUT,
    TAG_SYSTEM_ERR,
    TAG_STACK_TRACE,
    TAG_OTHER,
} Tag;

const char *tag_name(Tag tag);
Tag tag_named(const char *name);

/* Whether the element gives its case's outcome. */
static inline bool tag_is_outcome(Tag tag) {
    return tag >= TAG_SKIPPED && tag <= TAG_ERROR;
}

/* Whether the element records one of several attempts, which leaves the outcome as it is. */
static inline bool tag_is_attempt(Tag tag) {
    return tag >= TAG_FLAKY_FAILURE && tag <= TAG_RERUN_ERROR;
}

static inline bool tag_is_output(Tag tag) {
    return tag == TAG_SYSTEM_OUT || tag == TAG_SYSTEM_ERR;
}

/* What the case or the attempt came to; OUTCOME_NONE for other elements. */
Outcome tag_outcome(Tag tag);
