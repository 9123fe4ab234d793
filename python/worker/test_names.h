/* A quick TestLoader.getTestCaseNames, which in Python costs a tenth of a run of trivial tests. */
#pragma once

#include "python/worker/py.h"

/* What unittest's own method returns for `type`. NULL, with no exception set, wherever the loader
 * or the class is customised in a way that only that method knows how to honour. */
PyObject *test_names_of(PyObject *loader, PyObject *type);
