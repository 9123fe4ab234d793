/* One test object's turn: from its announcement to its outcome, retries included. */
#pragma once

#include "python/worker/py.h"

#include "core/base/vec.h"

typedef struct {
    uint32_t position; /* of the step that asked for it */
    uint32_t shelved;
    bool keep; /* the test object is needed again */
    bool done;
    const void *address, *type; /* of the test object, once it has begun; it may have been freed */
} Turn;

/* Opens the test's fixtures and runs it. */
void turn_run(Turn *turn);

/* Puts a test that has run before back as it was. That waits until now, since what it left behind
 * may still use its attributes. */
void turn_prepare(const Turn *turn);
/* For a test that a suite's own `run` calls: these two bracket the call. */
void turn_begin(Turn *turn, PyObject *test);
void turn_end(void);
/* Ends the turn although the test may report later, as when a suite runs several in threads. */
void turn_pause(void);

/* The test whose turn it is, borrowed; or NULL. */
PyObject *turn_test(void);
Str turn_id(void);
