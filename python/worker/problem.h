/* Exceptions, turned into the problems that ostraka records. */
#pragma once

#include "python/worker/activity.h"

/* Appends the traceback as unittest shows it, without the frames of unittest itself.
 * `test` may be NULL. */
void problem_format(Buf *out, PyObject *exception, PyObject *test);
/* Appends "Type: message". */
void problem_summarize(Buf *out, PyObject *exception);
/* Reports `exception` for a step as activity_report does. `heading`, if any, precedes its
 * traceback. Returns the traceback. */
PyObject *problem_report(uint32_t position, Outcome outcome, PyObject *exception, PyObject *test,
                         Str heading);
/* Reports `exception` as an error, or as a skip if it is a SkipTest. */
void problem_report_raised(uint32_t position, PyObject *exception);
/* Likewise for the pending exception, which it clears. */
void problem_report_pending(uint32_t position);
/* Reports something that has no traceback, for the present activity. */
void problem_report_text(Outcome outcome, const char *type, Str message);
/* Tells ostraka that the pending exception kept the worker from `doing` something, and exits. */
_Noreturn void problem_fatal(const char *doing);
