#include "python/worker/nesting.h"

#include "python/worker/shelf.h"

/* The suite directly inside `outer` on the way to a test; NO_INDEX if `outer` holds the test. */
static uint32_t suite_below(uint32_t outer, uint32_t shelved) {
    uint32_t below = NO_INDEX;
    for (uint32_t suite = shelf_at(shelved)->suite; suite != outer;
         suite = shelf_suite(suite)->parent)
        below = suite;
    return below;
}

uint32_t nesting_wrapper_of(uint32_t shelved) {
    return suite_below(NO_INDEX, shelved);
}

bool nesting_takes(Turn *turns, size_t count) {
    static uint32_t groups;
    Shelved *next = shelf_at(turns[count].shelved);
    if (count == 1)
        shelf_at(turns->shelved)->group = ++groups;
    if (nesting_wrapper_of(turns->shelved) == NO_INDEX ||
        nesting_wrapper_of(turns[count].shelved) != nesting_wrapper_of(turns->shelved) ||
        next->group == groups)
        return false;
    next->group = groups;
    return true;
}

/* The suite itself, which tests may refer to, unless the order returns to it a second time. */
static PyObject *holding(uint32_t index, PyObject *children) {
    const ShelvedSuite *shelved = shelf_suite(index);
    if (PyList_Size(shelved->members) == 0) {
        PyList_SetSlice(shelved->members, 0, 0, children);
        if (shelved->owns_members) /* its last run may have put another list there */
            py_put(shelved->suite, "_tests", Py_NewRef(shelved->members));
        return Py_NewRef(shelved->suite);
    }
    PyObject *copy = py_call("copy", "copy", "(O)", shelved->suite);
    if (copy)
        py_put(copy, "_tests", Py_NewRef(children));
    return copy;
}

/* The suite with only these tests, in this order. */
static PyObject *refill(uint32_t suite, const Turn *turns, size_t count) {
    OWNED *children = PyList_New(0);
    for (size_t i = 0, end; i < count; i = end) {
        uint32_t below = suite_below(suite, turns[i].shelved);
        for (end = i + 1; below != NO_INDEX && end < count; end++)
            if (suite_below(suite, turns[end].shelved) != below)
                break;
        OWNED *child = below == NO_INDEX ? Py_NewRef(shelf_at(turns[i].shelved)->test)
                                         : refill(below, turns + i, end - i);
        if (!child || (child != shelf_suite(suite)->suite && PyList_Append(children, child) != 0))
            return NULL;
    }
    return holding(suite, children);
}

PyObject *nesting_refill(const Turn *turns, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (uint32_t suite = shelf_at(turns[i].shelved)->suite; suite != NO_INDEX;
             suite = shelf_suite(suite)->parent)
            PyList_SetSlice(shelf_suite(suite)->members, 0, PY_SSIZE_T_MAX, NULL);
    return refill(nesting_wrapper_of(turns->shelved), turns, count);
}
