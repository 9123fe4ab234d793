/* The worker's side of the `ostraka` package that tests may import. */
#pragma once

#include "python/worker/py.h"

/* Functions of the _ostraka module. */
PyObject *package_find_spec(PyObject *module, PyObject *args, PyObject *keywords);
PyObject *package_current(PyObject *module, PyObject *nothing);
PyObject *package_attach(PyObject *module, PyObject *folder);
PyObject *package_say(PyObject *module, PyObject *line);

/* Makes `module` the finder through which the package is imported without being installed. */
void package_start(PyObject *module);
bool package_is_imported(void);
