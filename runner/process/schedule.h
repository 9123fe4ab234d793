/* Runs jobs, several processes at a time. This is the one path from plans to results. */
#pragma once

#include "runner/process/job.h"

typedef struct Lane Lane;

/* Set the first five fields. */
typedef struct {
    unsigned parallel; /* lanes at a time */
    bool grows;        /* add lanes while cores sit idle */
    int64_t began;     /* the start of the run, on the monotonic clock */
    int64_t deadline;  /* after which jobs are interrupted; or 0 */
    Observer observer;

    VEC(Lane *) lanes;
    const Lane *first_waiting; /* for its needs to be met */
} Schedule;

/* Reads -j into `schedule`. Without it, `by_default` lanes run; 0 means one for each core. */
bool schedule_set_jobs(Schedule *schedule, const char *jobs, unsigned by_default, Error *error);
/* Returns once every job is done and concluded. After an interrupt, what did not run is an error.
 */
void schedule_run(Schedule *schedule, Job *jobs, size_t count);

/* How often the jobs have been told to stop, by a signal or by the deadline. */
unsigned schedule_interrupts(const Schedule *schedule);
/* For lanes: whether this one may now run something with these needs, which it then holds. */
bool schedule_admits(Schedule *schedule, Lane *lane, Needs needs);
