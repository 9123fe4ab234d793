/* The TestResult that tests report to. Its methods are C functions that send events. */
#pragma once

#include "python/worker/py.h"

/* Hears of each test that the result is told about, before the result acts. */
typedef struct {
    void (*mentioned)(PyObject *test);
    void (*stopped)(PyObject *test);
} ResultWatcher;

/* Borrowed; made on first use. */
PyObject *result_object(void);
/* NULL for none. */
void result_watch(const ResultWatcher *watcher);
/* Whether a success was reported since the last call. */
bool result_take_success(void);
void result_release(void);
