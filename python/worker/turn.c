#include "python/worker/turn.h"

#include "python/worker/dropped.h"
#include "python/worker/fixtures.h"
#include "python/worker/pristine.h"
#include "python/worker/problem.h"
#include "python/worker/result.h"
#include "python/worker/settings.h"
#include "python/worker/shelf.h"

enum {
    DECORATOR_LIMIT = 100
};

static Turn *current;
static PyObject *current_test;
static PyObject *before_retries; /* its attributes as the turn began */

PyObject *turn_test(void) {
    return current_test;
}

Str turn_id(void) {
    return shelf_id(current->shelved);
}

static PyObject *undecorated_method(PyObject *test) {
    AUTO_BUF Buf name = {0};
    py_add_attribute(&name, test, "_testMethodName");
    PyObject *function = py_peek((PyObject *)Py_TYPE(test), buf_text(&name));
    for (int depth = 0; depth < DECORATOR_LIMIT; depth++) {
        PyObject *inner = py_peek(function, "__wrapped__");
        if (!inner)
            break;
        Py_DECREF(function);
        function = inner;
    }
    return function;
}

static void send_location(PyObject *test) {
    OWNED *doctest = py_peek(test, "_dt_test");
    OWNED *function = undecorated_method(test);
    OWNED *code = py_peek(function, "__code__");
    AUTO_BUF Buf file = {0};
    py_add_attribute(&file, doctest ? doctest : code, doctest ? "filename" : "co_filename");
    long line =
        doctest ? py_number(doctest, "lineno", 0) + 1 : py_number(code, "co_firstlineno", 0);
    if (file.length)
        SEND(ON_WHERE, .value = line, .text = {str(settings_relative(file.at))});
}

static void call_test(PyObject *test) {
    if (!py_done(PyObject_CallFunctionObjArgs(test, result_object(), NULL)))
        problem_report_pending(NO_INDEX);
}

void turn_prepare(const Turn *turn) {
    Shelved *shelved = shelf_at(turn->shelved);
    pristine_restore(shelved->test, shelved->pristine);
    if (!shelved->pristine && turn->keep)
        shelved->pristine = pristine_copy(shelved->test);
}

void turn_begin(Turn *turn, PyObject *test) {
    current = turn;
    turn->done = true;
    current_test = Py_NewRef(test);
    turn->address = test;
    turn->type = Py_TYPE(test);
    result_take_success();
    activity_begin(ACTIVITY_TEST, turn->position, str(""));
    if (settings.flags & WORKER_LOCATIONS)
        send_location(current_test);
    if (settings.retries)
        before_retries = pristine_copy(test);
    dropped_watch(current_test);
}

static void retry_while_failing(PyObject *test) {
    for (int64_t i = 0; i < settings.retries; i++) {
        if (!outcome_is_bad(activity_outcome()) || link_channel()->stop)
            return;
        pristine_restore(test, before_retries);
        result_take_success();
        activity_retry();
        call_test(test);
        result_settle();
    }
}

static void end(unsigned flags) {
    static bool is_retrying;
    if (!current || is_retrying)
        return;
    is_retrying = true;
    result_settle();
    retry_while_failing(current_test);
    is_retrying = false;
    if (dropped_finish() && activity_outcome() == OUTCOME_NONE && !(flags & END_PAUSED))
        problem_report_text(OUTCOME_ERROR, "BodyNeverRan",
                            str("the test's body never ran: its generator was dropped"));
    if (outcome_is_bad(activity_outcome()) && !(settings.flags & WORKER_LOCATIONS))
        send_location(current_test);
    /* As under unittest, what a test holds is freed before the next one starts. */
    if (!current->keep)
        shelf_drop(current->shelved);
    Py_CLEAR(before_retries);
    Py_CLEAR(current_test);
    current = NULL;
    activity_end(result_take_success() ? END_PASSED : flags);
}

void turn_end(void) {
    end(0);
}

void turn_pause(void) {
    end(END_PAUSED);
}

void turn_run(Turn *turn) {
    const Shelved *shelved = shelf_at(turn->shelved);
    if (shelved->is_stub) {
        activity_begin(ACTIVITY_LOAD, turn->position, shelf_id(turn->shelved));
        problem_report_raised(NO_INDEX, shelved->test);
        activity_end(0);
    } else if (fixtures_open(shelved->test, turn->position)) {
        turn_prepare(turn);
        turn_begin(turn, shelf_at(turn->shelved)->test);
        call_test(current_test);
        turn_end();
    }
    turn->done = true;
}
