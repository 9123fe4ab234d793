/* Where workers come from: an interpreter that has imported the tests and run none, which is
 * forked where that is safe and started anew where it is not. */
#pragma once

#include "core/run/catalog.h"
#include "runner/process/worker.h"

/* Start with the first five fields. Everything borrowed must outlive it. */
typedef struct {
    const Interpreter *interpreter;
    const Options *options;
    Str settings;      /* encoded DO_SET commands for every interpreter */
    unsigned discover; /* DiscoverFlags */
    int64_t deadline;  /* after which origin_await gives up; or 0 */

    Catalog catalog; /* if DISCOVER_DESCRIBE was asked for */
    Results imports; /* only its costs */
    char *version;
    Hazard hazard;
    char *hazard_cause;
    bool knows_hazard;

    Worker *pristine; /* or NULL */
    bool is_ready;
    Buf poison; /* encoded commands that name the modules which take an interpreter down */
    unsigned poisonings;
    int64_t import_began;
} Origin;

/* Starts the pristine interpreter without waiting for it. */
bool origin_start(Origin *origin, Error *error);
/* Waits until the pristine interpreter is ready, or the run is cut short. An import that
 * crashes or hangs becomes a failed import in the next attempt. */
bool origin_await(Origin *origin, Error *error);

/* The pristine interpreter itself, which the caller then owns; NULL if there is none. */
Worker *origin_take(Origin *origin);
/* A fork if the hazard is at most `tolerated`, or else a fresh interpreter, which is still
 * importing. Either first obeys the encoded commands in `extra`. NULL with no error means that it
 * is too early: ask again after pool_wait. */
Worker *origin_provide(Origin *origin, Hazard tolerated, Str extra, Error *error);
Worker *origin_spawn_fresh(Origin *origin, Str extra, Error *error);
/* If `worker` ended while importing a module, keeps later interpreters from importing it. */
bool origin_learn_from(Origin *origin, Worker *worker);

/* Lets the pristine interpreter shut down as usual, so that it cleans up after its imports. */
void origin_retire(Origin *origin);
void origin_release(Origin *origin);
