/* What kind of suite an object is. None of these sets an exception. */
#pragma once

#include "python/worker/py.h"

/* The list that holds a suite's tests, or NULL. `iterator` is the suite's, and still unused. */
PyObject *suite_members(PyObject *suite, PyObject *iterator);
/* Whether it does something around its tests. `children` is the list of what it yielded. */
bool suite_wraps(PyObject *suite, PyObject *members, PyObject *children);
/* Whether its own `run` adds tests to it. */
bool suite_adds_tests(PyObject *suite);
