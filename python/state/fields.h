/* State that lives in C, read and written through functions: that of some classes (fields.c),
 * and that of the process (process.c). */
#pragma once

#include "python/state/native.h"

typedef struct Field Field;

struct Field {
    const char *owner; /* the C class, or the C module that has to be imported */
    const char *label; /* its part of a path */
    /* A new reference to a value that will not change, or NULL if there is none. */
    PyObject *(*get)(const Field *field, PyObject *object);
    /* NULL if it cannot be put back. `value` is NULL where `get` gave that. */
    bool (*set)(const Field *field, PyObject *object, PyObject *value);
    const char *getter, *setter; /* names, for `get` and `set` to use */
    long number;                 /* likewise; or the value before `owner` is imported */
};

typedef struct {
    const Field *at;
    size_t count;
} Fields;

Fields fields_of_class(const char *name);
/* The object that these are given is None. */
Fields fields_of_process(void);

/* The dict in which an lru_cache keeps its results, borrowed, or NULL. */
PyObject *fields_cache_dict(PyObject *cache);
/* The signals that are set in a decimal context's "traps" or "flags", as a tuple. */
PyObject *fields_get_signals(const Field *field, PyObject *context);
bool fields_set_signals(const Field *field, PyObject *context, PyObject *signals);

/* The dict of bytes behind os.environ, borrowed, or NULL. */
PyObject *process_environment(void);
/* Sets a variable for C code and child processes; a NULL `value` unsets it. */
bool process_put_variable(PyObject *name, PyObject *value);
/* Holds back the garbage collector, whose finalizers are the user's code, or lets it go on. */
void process_pause_collector(bool pause);
