#include "python/worker/wrapper.h"

#include "python/worker/fixtures.h"
#include "python/worker/nesting.h"
#include "python/worker/problem.h"
#include "python/worker/result.h"
#include "python/worker/shelf.h"

static struct {
    Turn *turns;
    size_t count;
    size_t first_waiting;
    bool is_opening; /* the fixtures, through the very method that is intercepted */
} group;

static PyObject *original_teardown; /* TestSuite's, while a wrapper runs */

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
        if (group.turns[i].address == test && group.turns[i].type == Py_TYPE(test))
            return &group.turns[i];
    return NULL;
}

/* testscenarios runs copies of a test in its place. */
static bool is_copy(PyObject *copy, PyObject *test) {
    if (!test || Py_TYPE(copy) != Py_TYPE(test))
        return false;
    OWNED *its_name = py_peek(copy, "_testMethodName");
    OWNED *name = py_peek(test, "_testMethodName");
    return name && name == its_name;
}

static Turn *turn_of_copy(PyObject *copy) {
    for (size_t i = group.first_waiting; i < group.count && !is_copy(copy, turn_test()); i++)
        if (!group.turns[i].done && is_copy(copy, shelf_at(group.turns[i].shelved)->test))
            return &group.turns[i];
    return NULL;
}

static void on_mention(PyObject *test) {
    if (test == turn_test())
        return;
    Turn *turn = waiting_turn(test);
    if (!turn && (turn = turn_of_copy(test)))
        test = shelf_at(turn->shelved)->test;
    if (!turn && !is_copy(test, turn_test()))
        turn = earlier_turn(test);
    if (!turn)
        return;
    turn_pause();
    turn_begin(turn, test);
}

/* As with a fixture, every test answers for the suite's own trouble, so that the count does not
 * depend on the split. */
static bool take_trouble(Outcome outcome, PyObject *exception, Str heading) {
    if (activity_current() != ACTIVITY_NONE && activity_current() != ACTIVITY_SUITE)
        return false;
    for (size_t i = 0; i < group.count; i++)
        py_try(problem_report(group.turns[i].position, outcome, exception, NULL, heading));
    return true;
}

static void on_stop(PyObject *test) {
    if (test == turn_test())
        turn_end();
    if (activity_should_stop())
        py_put(result_object(), "shouldStop", Py_NewRef(Py_True));
}

static void open_fixtures(PyObject *test, Turn *turn) {
    group.is_opening = true;
    if (!turn) {
        fixtures_hand_over();
    } else {
        fixtures_take_back();
        turn->done = !fixtures_open(test, turn->position);
    }
    group.is_opening = false;
}

/* TestSuite.run calls this first for each test. With the fixtures opened here, and so timed,
 * the calls that follow it find nothing to do. */
static PyObject *before_test(PyObject *suite, PyObject *args) {
    PyObject *test, *result;
    if (!PyArg_ParseTuple(args, "OO", &test, &result))
        return NULL;
    /* The result may be a proxy for ours, or belong to a suite that a test runs itself. */
    Turn *turn = group.is_opening ? NULL : waiting_turn(test);
    bool is_ours = turn || (result == result_object() && !group.is_opening);
    if (is_ours && turn_test())
        link_end_stray();
    if (is_ours && !link_is_stray()) {
        if (turn || !is_copy(test, turn_test()))
            turn_end();
        if (!turn && fixtures_serve(test))
            return py_none();
        open_fixtures(test, turn);
    }
    if (turn && !link_is_stray())
        return py_none();
    return PyObject_CallFunctionObjArgs(original_teardown, suite, test, result, NULL);
}

static void intercept_fixtures(bool intercepts) {
    static PyMethodDef hook = {"_tearDownPreviousClass", before_test, METH_VARARGS};
    OWNED *type = py_import("unittest.suite", "TestSuite");
    if (intercepts && !original_teardown)
        original_teardown = py_peek(type, hook.ml_name);
    if (original_teardown)
        py_put(type, hook.ml_name,
               intercepts ? PyDescr_NewMethod((PyTypeObject *)type, &hook)
                          : Py_NewRef(original_teardown));
}

/* An empty suite that adds its own tests is shelved as its only test. */
static void answer_for_added_tests(long tests_before) {
    bool ran_some = py_number(result_object(), "testsRun", 0) > tests_before;
    for (Turn *turn = group.turns; turn < group.turns + group.count; turn++) {
        const Shelved *shelved = shelf_at(turn->shelved);
        if (shelved->test != shelf_suite(shelved->suite)->suite)
            continue;
        activity_begin(ACTIVITY_TEST, turn->position, str(""));
        if (!ran_some)
            problem_report_text(OUTCOME_SKIPPED, "", str("the suite added no tests"));
        activity_end(END_PASSED);
    }
}

void wrapper_run(Turn *turns, size_t count) {
    static const ResultWatcher watcher = {on_mention, on_stop, take_trouble};
    group.turns = turns;
    group.count = count;
    group.first_waiting = 0;
    activity_begin(ACTIVITY_SUITE, turns->position, str(""));
    py_put(result_object(), "shouldStop", Py_NewRef(Py_False));
    result_watch(&watcher);
    long tests_before = py_number(result_object(), "testsRun", 0);
    for (size_t i = 0; i < count; i++)
        turn_prepare(&turns[i]);
    intercept_fixtures(true);
    OWNED *suite = nesting_refill(turns, count);
    OWNED *returned = suite ? PyObject_CallFunctionObjArgs(suite, result_object(), NULL) : NULL;
    OWNED *exception = returned ? NULL : py_catch();
    turn_end();
    intercept_fixtures(false);
    fixtures_take_back();
    result_watch(NULL);
    result_settle();
    activity_end(0);
    answer_for_added_tests(tests_before);
    for (size_t i = 0; exception && i < count; i++)
        problem_report_raised(turns[i].position, exception);
}
