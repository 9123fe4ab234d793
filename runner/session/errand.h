/* One question put to a fresh interpreter that imports no tests. */
#pragma once

#include "runner/process/worker.h"

/* Sends `command`, and passes the events to `listener` until it is answered. */
bool errand_run(const Options *options, const Message *command, Listener listener, Error *error);
