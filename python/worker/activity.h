/* What the worker is doing, announced before it starts so that a crash has an owner, and timed
 * here on a clock that tests cannot mock. */
#pragma once

#include "python/worker/py.h"

#include "core/run/results.h"
#include "python/worker/link.h"

/* Ends any activity that is still open. */
void activity_begin(Activity activity, uint32_t position, Str name);
/* Does nothing if none is open. */
void activity_end(unsigned end_flags);
/* The present test starts again, with its problems set aside. */
void activity_retry(void);

Activity activity_current(void);
/* Of the present activity, or else of the last one. */
uint32_t activity_position(void);
Str activity_name(void);
/* The worst that was reported during the present activity. */
Outcome activity_outcome(void);

/* Reports a problem of the step at `position`, or with NO_INDEX, of the present activity.
 * `file` may be empty. */
void activity_report(uint32_t position, Problem problem, Str file, long line);
/* Whether no further step should start. */
bool activity_should_stop(void);
PRINTF(2, 3) void activity_notice(uint32_t position, const char *format, ...);
