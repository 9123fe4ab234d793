/* Threads that tests start: their uncaught exceptions, and those that outlive the run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Installs the hooks. Call it before the user's code can import threading. */
void threads_start(void);
/* Call it before the first test. An excepthook that an import has set then hides no failure; one
 * that a test or a fixture sets is meant to. */
void threads_watch_hook(void);
/* Records that threads not seen before belong to the step at `position`, or to none. */
void threads_claim_new(uint32_t position);
/* How many threads the threading module knows, the main one included. */
size_t threads_count(void);
/* Waits briefly for the threads and multiprocessing children that Python would wait for without
 * end, names those that remain, and lets the interpreter shut down without them. */
void threads_finish(void);
/* Such a thread may hold a lock that finalization needs, and 3.15 waits for it anyway. If any
 * remain, this runs the atexit functions now, and gives the rest of the shutdown a short time. */
void threads_exit_if_stuck(void);
