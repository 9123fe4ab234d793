/* Suites name their scratch files after the process, as CPython's own TESTFN is. */
#pragma once

#include "python/worker/py.h"

/* Whether a module holds a value made from the process id. If so, `why` is told which. */
bool pid_names_exist(Buf *why);
