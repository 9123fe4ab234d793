/* Running jobs for their verdict, with the console, the output directory and coverage. */
#pragma once

#include "runner/console/progress.h"
#include "runner/session/session.h"

/* Runs the jobs as `schedule` allows, and adds to each one's results what replaying needs. */
bool execution_run(Session *session, Schedule *schedule, Job *jobs, size_t count, Showing showing,
                   Error *error);
/* What -v and -q ask for. */
Showing execution_showing(const Options *options);
/* Combines the processes' coverage, if it was measured. `suffix` ends the data file's name. */
bool execution_combine_coverage(const Session *session, const char *suffix, Error *error);
