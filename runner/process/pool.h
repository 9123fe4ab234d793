/* The one event loop, over every worker of this process. It waits on processes, never on their
 * pipes, which a test's children may hold open for ever. */
#pragma once

#include "runner/process/worker.h"

/* Takes over the signals that matter; later calls do nothing. */
bool pool_start(Error *error);
/* Waits a moment for something to happen, passes on events and output, ends workers that are over
 * their limit, and marks those that have ended. */
void pool_wait(void);
/* How often SIGINT, SIGTERM or SIGHUP has come. */
unsigned pool_interrupts(void);
/* A sentence that names the first of those signals. */
const char *pool_interruption(void);
/* Kills and names every process that tests have left. Call it once all workers are freed. */
void pool_sweep(bool quietly);

/* For worker.c. */
void pool_add(Worker *worker);
void pool_remove(Worker *worker);
void pool_forked(const Worker *parent, int channel_fd, int64_t result);
