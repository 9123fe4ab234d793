/* The test objects that this interpreter has loaded, found by id. The shelf owns them until they
 * have run; indexes stay valid, and pointers until more are added. */
#pragma once

#include "python/worker/py.h"

#include "core/base/names.h"

typedef struct {
    PyObject *test;     /* or, for a stub, the exception that loading raised; NULL once released */
    PyObject *pristine; /* its attributes before it first ran, if it may run again; or NULL */
    bool is_stub;
    uint32_t id;
    uint32_t group;      /* the last pass of its wrapper that it was chosen for */
    uint32_t next_alike; /* the next test with the same id, or NO_INDEX */
    uint32_t suite;      /* the suite that holds it, if that or one above has its own `run` */
} Shelved;

/* A suite with its own `run`, or one inside such a suite. */
typedef struct {
    PyObject *suite;
    PyObject *members; /* the list that it takes its tests from */
    uint32_t parent;   /* or NO_INDEX */
    bool owns_members; /* that list is its `_tests` */
} ShelvedSuite;

/* Whether ostraka is sent a description of each test that is added. */
void shelf_describe(bool describe);
/* Records that `suite` holds the tests of the module named `module`. */
void shelf_note_home(PyObject *suite, PyObject *module);
/* Adds every test in `suite`. A loading failure outside any module is filed under `name`. */
void shelf_add(PyObject *suite, Str name);
/* Adds a stub for an exception that kept `name` from loading. */
void shelf_add_stub(Str name, PyObject *exception);

uint32_t shelf_count(void);
Shelved *shelf_at(uint32_t index);
const ShelvedSuite *shelf_suite(uint32_t index);
Str shelf_id(uint32_t index);
/* The first test with that id, or NO_INDEX. */
uint32_t shelf_find(Str id);
/* Releases one test. */
void shelf_drop(uint32_t index);
void shelf_release(void);
