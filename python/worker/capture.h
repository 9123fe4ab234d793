/* The worker's descriptors: standard output and error lead to ostraka's pipes, and a third pipe
 * takes the Python stack when the process crashes, exits or hangs. */
#pragma once

/* Connects to the present channel's pipes. Call it again in a fork. */
void capture_attach(void);
/* Arranges for stacks to be dumped, and for output to be written line by line. */
void capture_start(void);
/* Tells ostraka where the output so far ends, and reopens descriptors that a test closed. */
void capture_mark(void);
/* From now on, exiting is expected. */
void capture_expect_exit(void);
