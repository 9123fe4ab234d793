/* Class and module fixtures, run by unittest's own code and timed apart from tests. One stays open
 * across neighbouring tests. `position` is the step on whose behalf they run. */
#pragma once

#include "python/worker/py.h"

#include "core/protocol/message.h"

/* Appends module.Class. */
void fixtures_add_class_name(Buf *out, PyObject *type);
/* ENTRY_CLASS_FIXTURE and ENTRY_MODULE_FIXTURE, where the user has written such a fixture. */
unsigned fixtures_defined(PyObject *type);

/* Closes what `test` does not share, and opens its module's fixture. */
void fixtures_open_module(PyObject *test, uint32_t position);
/* Opens its class's too. False, having told ostraka that the step is blocked, if one failed. */
bool fixtures_open(PyObject *test, uint32_t position);
void fixtures_close(void);
void fixtures_close_class(void);

/* Whether the open fixtures are those of this test's class. */
bool fixtures_serve(PyObject *test);
/* For tests that a suite adds as it runs: closes the open fixtures, and leaves the next ones to
 * unittest. fixtures_take_back closes those, if there are any. */
void fixtures_hand_over(void);
void fixtures_take_back(void);
