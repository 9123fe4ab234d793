/* Threads that tests start: their uncaught exceptions, and those that outlive the run. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Installs the hooks. Call it before the user's code can import threading. */
void threads_start(void);
/* Records that threads not seen before belong to the step at `position`, or to none. */
void threads_claim_new(uint32_t position);
/* How many threads the threading module knows, the main one included. */
size_t threads_count(void);
/* Waits briefly for the threads and multiprocessing children that Python would wait for without
 * end, names those that remain, and lets the interpreter shut down without them. */
void threads_finish(void);
/* From 3.15 on, nothing keeps finalization from waiting for such threads. If any remain, this runs
 * the atexit functions and exits in its place. */
void threads_exit_if_stuck(void);
