/* The lists in which unittest's result keeps what fails a run. Some suites change them directly. */
#pragma once

#include "python/worker/py.h"

/* Catches up with the lists; `reports` is false for entries that were reported as they came. */
void result_lists_account(PyObject *result, bool reports);
/* Reports what was added, and notes where the next test starts. */
void result_lists_settle(PyObject *result);
/* Whether the present test's trouble has been taken out again, as a `run` that retries does. */
bool result_lists_were_retracted(PyObject *result);
