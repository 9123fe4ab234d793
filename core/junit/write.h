/* The parts of a report that `run` and `merge` both write. */
#pragma once

#include "core/junit/junit.h"
#include "core/junit/properties.h"
#include "core/junit/totals.h"

/* Starts a report: the root, with the time and the properties of `results`. */
XmlOut *report_start(int fd, const JunitStyle *style, Totals totals, const Results *results,
                     const CaseRange *ranges);
/* Writes an outcome or an attempt. */
void report_write_trouble(XmlOut *out, Tag tag, Str type, Str message, const Clip *details);
void report_write_case(XmlOut *out, const Case *test, const JunitStyle *style);
