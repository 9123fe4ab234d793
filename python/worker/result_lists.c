#include "python/worker/result_lists.h"

#include "python/worker/problem.h"

static struct {
    const char *name;
    Outcome outcome;
    Py_ssize_t accounted, at_start; /* lengths: as far as it is reported, and when the test began */
} troubles[] = {{"failures", OUTCOME_FAILURE},
                {"errors", OUTCOME_ERROR},
                {"unexpectedSuccesses", OUTCOME_FAILURE}};

static Py_ssize_t length_of(PyObject *list) {
    return list && PyList_Check(list) ? PyList_Size(list) : 0;
}

static void report_added(PyObject *entry, Outcome outcome) {
    AUTO_BUF Buf text = {0};
    bool is_pair = PyTuple_Check(entry) && PyTuple_Size(entry) == 2;
    py_add_str(&text, is_pair ? PyTuple_GetItem(entry, 1) : entry);
    problem_report_text(outcome, "AddedToResult", buf_str(&text));
}

void result_lists_account(PyObject *result, bool reports) {
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        OWNED *list = py_peek(result, troubles[i].name);
        for (Py_ssize_t at = troubles[i].accounted; reports && at < length_of(list); at++)
            report_added(PyList_GetItem(list, at), troubles[i].outcome);
        troubles[i].accounted = length_of(list);
    }
}

void result_lists_settle(PyObject *result) {
    result_lists_account(result, true);
    for (size_t i = 0; i < COUNT_OF(troubles); i++)
        troubles[i].at_start = troubles[i].accounted;
}

bool result_lists_were_retracted(PyObject *result) {
    bool has_shrunk = false;
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        OWNED *list = py_peek(result, troubles[i].name);
        if (length_of(list) != troubles[i].at_start)
            return false;
        has_shrunk |= troubles[i].accounted > troubles[i].at_start;
    }
    return has_shrunk;
}
