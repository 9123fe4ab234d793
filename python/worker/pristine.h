/* Putting a test object back as it was before it ran. Some kinds, IsolatedAsyncioTestCase among
 * them, refuse to run twice otherwise, and a test that has used up its data would pass. */
#pragma once

#include "python/worker/py.h"

/* A copy of the test's attributes; or NULL, with no exception set. */
PyObject *pristine_copy(PyObject *test);
/* `copy` may be NULL, and may be used again. */
void pristine_restore(PyObject *test, PyObject *copy);
