/* A job: a plan, and how its processes are to be made. A run is one job, a gate has one for each
 * shard, and a search has one for each trial. */
#pragma once

#include "core/run/plan.h"
#include "runner/process/origin.h"

typedef struct Job Job;

/* Hears how jobs go. Any function may be NULL. */
typedef struct {
    void (*began)(void *context, const Case *test);
    /* A case's outcome is known, or has got worse. `errors` is what it printed there, if known. */
    void (*settled)(void *context, const Case *test, const Clip *errors);
    void (*output)(void *context, Str bytes);
    /* ON_FOLDER, ON_CHANGE or ON_TOUCH, with the step that it is about, or NULL. */
    void (*event)(void *context, Job *job, const Step *step, const Message *event);
    /* Overrides the limit of a test or fixture: seconds, or 0 to leave it. It is asked again
     * while a test runs. */
    double (*limit)(void *context, const Step *step, Activity activity);
    /* Called a few times a second, with the ids of the tests that are running. */
    void (*tick)(void *context, const Strings *running);
    void *context;
} Observer;

/* Zero what does not apply. */
struct Job {
    Plan plan;
    Origin *origin;
    uint32_t number;         /* of the shard */
    bool is_shared;          /* several workers take its units (STEP_UNIT) as they fall idle */
    bool is_trial;           /* its processes skip the interpreter's shutdown, and stay quiet */
    bool is_fresh;           /* it must not run in a fork */
    bool runs_alone;         /* nothing else may run beside it */
    Buf settings;            /* encoded DO_SET commands for each of its processes */
    Worker *spare;           /* owned: a fresh interpreter, started ahead with those settings */
    Worker *ancestor;        /* borrowed: fork from this rather than from the origin */
    size_t checkpoint_after; /* fork a `checkpoint` after this many steps, if that is safe */

    Worker *checkpoint;   /* the caller frees it */
    bool is_done;         /* every case has its outcome */
    bool was_interrupted; /* by a signal or the deadline */
    bool is_stopped;      /* at its first failure */
    char *failure;        /* why its processes could not start, or NULL */

    Steps queue; /* what no worker has taken; the next is last */
    unsigned lanes_started, lanes_running, batches_out;
};

void job_release(Job *job);
