/* The parts of a report that `run` and `merge` both write. */
#pragma once

#include "core/junit/junit.h"
#include "core/junit/properties.h"

typedef struct {
    size_t cases, failures, errors, skipped;
} Totals;

/* Starts a report: the root, with the time and the properties of `results`. */
XmlOut *report_start(int fd, const JunitStyle *style, Totals totals, const Results *results,
                     const CaseRange *ranges);
void report_write_case(XmlOut *out, const Case *test, const JunitStyle *style);
