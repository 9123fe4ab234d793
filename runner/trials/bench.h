/* Turning trials into jobs, and running them without one disturbing another. This is lab_run. */
#pragma once

#include "runner/trials/lab.h"

/* Appends the commands that make a process from `source` a trial. */
void bench_add_settings(const Lab *lab, Source source, Buf *settings);
