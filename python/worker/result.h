/* The TestResult that tests report to. Its methods are C functions that send events. */
#pragma once

#include "python/worker/py.h"

#include "core/run/results.h"

/* Hears of each test that the result is told about, before the result acts. */
typedef struct {
    void (*mentioned)(PyObject *test);
    void (*stopped)(PyObject *test);
    /* Whether it has reported this trouble itself. */
    bool (*takes)(Outcome outcome, PyObject *exception, Str heading);
} ResultWatcher;

/* Borrowed; made on first use. */
PyObject *result_object(void);
/* Call these before the first test and after the last teardown: users patch what they call. */
void result_start_run(void);
void result_stop_run(void);
/* Call it as a test or a fixture ends. It reports what was put straight into the result's lists. */
void result_settle(void);
/* NULL for none. */
void result_watch(const ResultWatcher *watcher);
/* Whether a success was reported since the last call. */
bool result_take_success(void);
void result_release(void);
