#include "python/worker/wrapper.h"

#include "python/worker/fixtures.h"
#include "python/worker/problem.h"
#include "python/worker/result.h"
#include "python/worker/shelf.h"

static struct {
    Turn *turns;
    size_t count;
    size_t first_waiting;
} group;

/* The suite directly inside `outer` on the way to a test; NO_INDEX if `outer` holds the test. */
static uint32_t suite_below(uint32_t outer, uint32_t shelved) {
    uint32_t below = NO_INDEX;
    for (uint32_t suite = shelf_at(shelved)->suite; suite != outer;
         suite = shelf_suite(suite)->parent)
        below = suite;
    return below;
}

uint32_t wrapper_of(uint32_t shelved) {
    return suite_below(NO_INDEX, shelved);
}

static Turn *waiting_turn(PyObject *test) {
    while (group.first_waiting < group.count && group.turns[group.first_waiting].done)
        group.first_waiting++;
    for (size_t i = group.first_waiting; i < group.count; i++)
        if (!group.turns[i].done && shelf_at(group.turns[i].shelved)->test == test)
            return &group.turns[i];
    return NULL;
}

/* A suite may run a test again, or several at once. */
static Turn *earlier_turn(PyObject *test) {
    for (size_t i = group.count; i--;)
        if (group.turns[i].address == test)
            return &group.turns[i];
    return NULL;
}

/* For a subtest or a fixture. It may have the address of a test that was freed. */
static bool is_stand_in(PyObject *test) {
    AUTO_BUF Buf type = {0};
    py_add_attribute(&type, (PyObject *)Py_TYPE(test), "__name__");
    return !strcmp(buf_text(&type), "_SubTest") || !strcmp(buf_text(&type), "_ErrorHolder");
}

static void on_mention(PyObject *test) {
    if (test == turn_test() || is_stand_in(test))
        return;
    Turn *turn = waiting_turn(test);
    if (!turn)
        turn = earlier_turn(test);
    if (!turn)
        return;
    turn_pause();
    turn_begin(turn, test);
}

static void on_stop(PyObject *test) {
    if (test == turn_test())
        turn_end();
    if (activity_should_stop())
        py_put(result_object(), "shouldStop", Py_NewRef(Py_True));
}

/* TestSuite.run calls this first for each test. With the fixtures opened here, and so timed,
 * the calls that follow it find nothing to do. */
static PyObject *before_test(UNUSED PyObject *original, PyObject *args) {
    turn_end();
    Turn *turn = PyTuple_Size(args) > 0 ? waiting_turn(PyTuple_GetItem(args, 0)) : NULL;
    if (turn && !fixtures_open(shelf_at(turn->shelved)->test, turn->position))
        turn->done = true;
    return py_none();
}

/* A copy of the suite that holds only these tests, in this order. */
static PyObject *rebuild(uint32_t suite, const Turn *turns, size_t count) {
    static PyMethodDef hook = {"_tearDownPreviousClass", before_test, METH_VARARGS};
    OWNED *children = PyList_New(0);
    for (size_t i = 0, end; i < count; i = end) {
        uint32_t below = suite_below(suite, turns[i].shelved);
        for (end = i + 1; below != NO_INDEX && end < count; end++)
            if (suite_below(suite, turns[end].shelved) != below)
                break;
        OWNED *child = below == NO_INDEX ? Py_NewRef(shelf_at(turns[i].shelved)->test)
                                         : rebuild(below, turns + i, end - i);
        if (!child || PyList_Append(children, child) != 0)
            return NULL;
    }
    PyObject *copy = py_call("copy", "copy", "(O)", shelf_suite(suite)->suite);
    if (copy) {
        py_put(copy, "_tests", Py_NewRef(children));
        py_try(py_hook(copy, &hook));
    }
    return copy;
}

void wrapper_run(Turn *turns, size_t count) {
    static const ResultWatcher watcher = {on_mention, on_stop};
    group.turns = turns;
    group.count = count;
    group.first_waiting = 0;
    activity_begin(ACTIVITY_SUITE, turns->position, str(""));
    py_put(result_object(), "shouldStop", Py_NewRef(Py_False));
    result_watch(&watcher);
    OWNED *suite = rebuild(wrapper_of(turns->shelved), turns, count);
    OWNED *returned = suite ? PyObject_CallFunctionObjArgs(suite, result_object(), NULL) : NULL;
    OWNED *exception = returned ? NULL : py_catch();
    turn_end();
    result_watch(NULL);
    activity_end(0);
    /* As with a fixture, every test answers for it, so that the count does not depend on the split.
     */
    for (size_t i = 0; exception && i < count; i++)
        problem_report_raised(turns[i].position, exception);
}
