/* What surrounds the tests of a whole process: coverage, --setup, Django, and marks. The parts
 * that must be Python are private modules of the ostraka package. */
#pragma once

#include "python/worker/py.h"

/* Whether hooks_before_imports will import the user's code. */
bool hooks_import_first(void);
void hooks_before_imports(void);
/* Call it with the name of each module that is looked for. False with an exception set. */
bool hooks_note_import(PyObject *name);
void hooks_after_imports(void);
/* Call it before the first test, and again after anything else was imported. */
void hooks_before_tests(void);
/* Whether something was set up that only this process may use and tear down. */
bool hooks_hold_resources(void);
void hooks_after_tests(void);
/* Last of all, once threads have had their time. */
void hooks_before_exit(void);

/* Django runs classes of a lower rank first; 0 without Django. */
long hooks_rank(PyObject *type);
/* Sends the test's size, tags and requirements, if it has any. */
void hooks_describe_marks(PyObject *test);

/* Sends what a pyproject.toml holds under [tool.ostraka]. */
void hooks_read_settings(Str path);
void hooks_combine_coverage(Str folder, Str suffix);
