/* Runs jobs, several processes at a time. This is the one path from plans to results. */
#pragma once

#include "runner/process/job.h"

typedef struct Lane Lane;

/* Set the first five fields. */
typedef struct {
    unsigned parallel; /* lanes at a time */
    bool grows;        /* add lanes while cores sit idle */
    int64_t began;     /* the start of the run, on the monotonic clock */
    int64_t deadline;  /* after which unfinished jobs are dropped; or 0 */
    Observer observer;

    VEC(Lane *) lanes;
    const Lane *first_waiting; /* for its needs to be met */
} Schedule;

/* Reads -j into `schedule`. Without it, `by_default` lanes run; 0 means one for each core. */
bool schedule_set_jobs(Schedule *schedule, const char *jobs, unsigned by_default, Error *error);
/* Returns once every job is done and concluded, or dropped at the deadline. After an interrupt,
 * what did not run is an error. */
void schedule_run(Schedule *schedule, Job *jobs, size_t count);

/* For lanes: whether this one may now run something with these needs, which it then holds. */
bool schedule_admits(Schedule *schedule, Lane *lane, Needs needs);
