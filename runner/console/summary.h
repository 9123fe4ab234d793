/* The console once tests have run. */
#pragma once

#include "core/run/results.h"

/* Shows the tests and fixtures that took longest, if any took noticeably long. */
void summary_show_slowest(const Results *results);
/* Shows the counts, and names the cases that failed or were flaky. */
void summary_show_counts(const Results *results);
