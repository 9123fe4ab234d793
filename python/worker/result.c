#include "python/worker/result.h"

#include "python/worker/problem.h"
#include "python/worker/result_lists.h"
#include "python/worker/settings.h"

static PyObject *result;
static const ResultWatcher *watching;
static bool succeeded;
static bool is_customised; /* the user has patched unittest's result classes */

/* False in a forked child, whose copy of the result is its own affair. */
static bool hear_of(PyObject *test) {
    if (watching)
        watching->mentioned(test);
    return !link_is_stray();
}

/* Calls unittest's own method where that matters, since it costs a tenth of a trivial test. */
static PyObject *pass_on(PyObject *original, PyObject *args, PyObject *keywords, bool matters) {
    if (!matters && !is_customised && !link_is_stray())
        return py_none();
    return PyObject_Call(original, args, keywords);
}

/* Likewise for trouble that has been reported, and that the method adds to a list. */
static PyObject *pass_on_trouble(PyObject *original, PyObject *args, PyObject *keywords,
                                 bool matters) {
    if (!link_is_stray())
        result_lists_account(result, true);
    PyObject *returned = pass_on(original, args, keywords, matters);
    if (returned)
        result_lists_account(result, false);
    return returned;
}

#define PARSE(parameters, format, ...)                                                             \
    PyArg_ParseTupleAndKeywords(args, keywords, format, (char **)(parameters), __VA_ARGS__)

static const char *const only_test[] = {"test", NULL};

static PyObject *start_test(PyObject *original, PyObject *args, PyObject *keywords) {
    PyObject *test;
    if (!PARSE(only_test, "O", &test))
        return NULL;
    if (hear_of(test) && outcome_is_bad(activity_outcome()) &&
        result_lists_were_retracted(result)) {
        result_lists_account(result, false);
        activity_retry();
    }
    long before = py_number(result, "testsRun", 0);
    /* unittest's own startTest and stopTest swap sys.stdout, which only -b asks for. */
    PyObject *returned = pass_on(original, args, keywords, settings.flags & WORKER_BUFFER);
    if (returned)
        py_put(result, "testsRun", PyLong_FromLong(before + 1));
    return returned;
}

static PyObject *stop_test(PyObject *original, PyObject *args, PyObject *keywords) {
    PyObject *test;
    if (!PARSE(only_test, "O", &test))
        return NULL;
    PyObject *returned = pass_on(original, args, keywords, settings.flags & WORKER_BUFFER);
    if (returned && watching && !link_is_stray())
        watching->stopped(test);
    return returned;
}

static PyObject *add_success(PyObject *original, PyObject *args, PyObject *keywords) {
    PyObject *test;
    if (!PARSE(only_test, "O", &test))
        return NULL;
    succeeded = hear_of(test);
    return pass_on(original, args, keywords, false);
}

/* The exception of an exc_info tuple; frameworks sometimes pass a look-alike. */
static PyObject *exception_of(PyObject *info) {
    OWNED *value = PySequence_GetItem(info, 1);
    PyErr_Clear();
    if (!value || !PyExceptionInstance_Check(value))
        return PyObject_CallFunctionObjArgs(PyExc_Exception, value ? value : info, NULL);
    OWNED *traceback = PySequence_GetItem(info, 2);
    if (traceback && traceback != Py_None)
        PyException_SetTraceback(value, traceback);
    PyErr_Clear();
    return Py_NewRef(value);
}

/* `part` is the test, one of its subtests, or unittest's stand-in for a fixture. */
static void record(Outcome outcome, PyObject *test, PyObject *part, PyObject *info) {
    AUTO_BUF Buf heading = {0};
    if (part != test || activity_current() != ACTIVITY_TEST)
        py_add_str(&heading, part);
    OWNED *exception = exception_of(info);
    if (watching && watching->takes(outcome, exception, buf_str(&heading)))
        return;
    OWNED *text = problem_report(NO_INDEX, outcome, exception, test, buf_str(&heading));
    /* Some tearDown methods look in these lists to learn whether their test failed. */
    OWNED *list = py_peek(result, outcome == OUTCOME_FAILURE ? "failures" : "errors");
    result_lists_account(result, true);
    if (list && text && !is_customised)
        py_try(PyObject_CallMethod(list, "append", "((OO))", part, text));
    PyErr_Clear();
    result_lists_account(result, false);
    py_put(result, "_mirrorOutput", Py_NewRef(Py_True));
    if (settings.flags & WORKER_FAILFAST && !settings.retries)
        py_put(result, "shouldStop", Py_NewRef(Py_True));
}

static PyObject *add_trouble(Outcome outcome, PyObject *original, PyObject *args,
                             PyObject *keywords) {
    static const char *const parameters[] = {"test", "err", NULL};
    PyObject *test, *info;
    if (!PARSE(parameters, "OO", &test, &info))
        return NULL;
    if (hear_of(test))
        record(outcome, test, test, info);
    return pass_on_trouble(original, args, keywords, false);
}

static PyObject *add_error(PyObject *original, PyObject *args, PyObject *keywords) {
    return add_trouble(OUTCOME_ERROR, original, args, keywords);
}

static PyObject *add_failure(PyObject *original, PyObject *args, PyObject *keywords) {
    return add_trouble(OUTCOME_FAILURE, original, args, keywords);
}

static PyObject *add_subtest(PyObject *original, PyObject *args, PyObject *keywords) {
    static const char *const parameters[] = {"test", "subtest", "err", NULL};
    PyObject *test, *subtest, *info;
    if (!PARSE(parameters, "OOO", &test, &subtest, &info))
        return NULL;
    if (hear_of(test) && info != Py_None) {
        OWNED *exception = exception_of(info);
        OWNED *failure = py_peek(test, "failureException");
        bool failed = failure && PyErr_GivenExceptionMatches(exception, failure);
        record(failed ? OUTCOME_FAILURE : OUTCOME_ERROR, test, subtest, info);
    }
    return (info == Py_None ? pass_on : pass_on_trouble)(original, args, keywords, false);
}

static PyObject *add_skip(PyObject *original, PyObject *args, PyObject *keywords) {
    static const char *const parameters[] = {"test", "reason", NULL};
    PyObject *test, *reason;
    if (!PARSE(parameters, "OO", &test, &reason))
        return NULL;
    AUTO_BUF Buf text = {0};
    py_add_str(&text, reason);
    if (hear_of(test))
        problem_report_text(OUTCOME_SKIPPED, "", buf_str(&text));
    return pass_on(original, args, keywords, true);
}

/* Twisted passes these two an extra argument, which unittest's own do not take. */
static PyObject *add_expected_failure(PyObject *original, PyObject *args, PyObject *keywords) {
    static const char *const parameters[] = {"test", "err", "todo", NULL};
    PyObject *test, *info, *extra = NULL;
    if (!PARSE(parameters, "OO|O", &test, &info, &extra))
        return NULL;
    AUTO_BUF Buf text = {0};
    OWNED *exception = exception_of(info);
    buf_add_text(&text, "expected failure: ");
    problem_summarize(&text, exception);
    if (hear_of(test))
        problem_report_text(OUTCOME_SKIPPED, "expected-failure", buf_str(&text));
    return extra ? py_none() : pass_on(original, args, keywords, false);
}

static PyObject *add_unexpected_success(PyObject *original, PyObject *args, PyObject *keywords) {
    static const char *const parameters[] = {"test", "todo", NULL};
    PyObject *test, *extra = NULL;
    if (!PARSE(parameters, "O|O", &test, &extra))
        return NULL;
    if (hear_of(test))
        problem_report_text(OUTCOME_FAILURE, "unexpected-success",
                            str("unexpected success: the test is marked as an expected failure"));
    return extra ? py_none() : pass_on_trouble(original, args, keywords, true);
}

static PyObject *add_duration(PyObject *original, PyObject *args, PyObject *keywords) {
    return pass_on(original, args, keywords, false);
}

#define METHOD(name, function)                                                                     \
    { name, PY_FUNCTION(function), METH_VARARGS | METH_KEYWORDS }

static PyMethodDef methods[] = {
    METHOD("startTest", start_test),
    METHOD("stopTest", stop_test),
    METHOD("addSuccess", add_success),
    METHOD("addError", add_error),
    METHOD("addFailure", add_failure),
    METHOD("addSubTest", add_subtest),
    METHOD("addSkip", add_skip),
    METHOD("addExpectedFailure", add_expected_failure),
    METHOD("addUnexpectedSuccess", add_unexpected_success),
    METHOD("addDuration", add_duration),
};

static void take_over(PyMethodDef *method) {
    OWNED *base = py_import("unittest", "TestResult");
    OWNED *inherited = py_peek(base, method->ml_name);
    OWNED *original = py_hook(result, method);
    is_customised |=
        original && !(py_is_from(original, "unittest.") && py_is_from(inherited, "unittest."));
}

PyObject *result_object(void) {
    if (result)
        return result;
    /* Of the class that tests meet under unittest, and too quiet to print anything itself. */
    OWNED *stream =
        py_call("unittest.runner", "_WritelnDecorator", "(O)", PySys_GetObject("stderr"));
    result = stream ? py_call("unittest.runner", "TextTestResult", "(Oii)", stream, 1, 0) : NULL;
    if (!result)
        problem_fatal("make a TestResult");
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        take_over(&methods[i]);
    py_put(result, "buffer", PyBool_FromLong(settings.flags & WORKER_BUFFER));
    py_put(result, "failfast",
           PyBool_FromLong(settings.flags & WORKER_FAILFAST && !settings.retries));
    py_put(result, "tb_locals", PyBool_FromLong(settings.flags & WORKER_LOCALS));
    /* No suite is the outermost one, so none closes fixtures when it ends. */
    py_put(result, "_testRunEntered", Py_NewRef(Py_True));
    return result;
}

void result_start_run(void) {
    activity_begin(ACTIVITY_HOOK, NO_INDEX, str("startTestRun"));
    if (!py_done(PyObject_CallMethod(result_object(), "startTestRun", NULL)))
        problem_fatal("call the result's startTestRun");
    activity_end(0);
}

void result_stop_run(void) {
    if (!result)
        return;
    activity_begin(ACTIVITY_HOOK, NO_INDEX, str("stopTestRun"));
    py_done(PyObject_CallMethod(result, "stopTestRun", NULL));
    problem_report_pending(NO_INDEX);
    result_settle();
    activity_end(0);
}

void result_settle(void) {
    result_lists_settle(result);
}

void result_watch(const ResultWatcher *watcher) {
    watching = watcher;
}

bool result_take_success(void) {
    bool was = succeeded;
    succeeded = false;
    return was;
}

void result_release(void) {
    Py_CLEAR(result);
}
