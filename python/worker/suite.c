#include "python/worker/suite.h"

#include "python/state/native.h"

PyObject *suite_members(PyObject *suite, PyObject *iterator) {
    /* A suite that stands in for another yields from that one's list. */
    AUTO_VEC Objects walked = {0};
    if (Py_TYPE(iterator) == &PyListIter_Type)
        native_referents(&PyListIter_Type, iterator, &walked);
    vec_each (list, &walked)
        if (PyList_Check(*list) && Py_REFCNT(*list) > 1)
            return Py_NewRef(*list);
    OWNED *own = py_peek(suite, "_tests");
    return own && PyList_Check(own) ? Py_NewRef(own) : NULL;
}

/* In a subclass, on the instance, or by a patch of TestSuite itself. */
static bool overrides(PyObject *suite, const char *name) {
    OWNED *method = py_peek(suite, name);
    return method && !py_is_from(method, "unittest.suite");
}

static bool are_identical(PyObject *left, PyObject *right) {
    bool same = PyList_Size(left) == PyList_Size(right);
    for (Py_ssize_t i = 0; same && i < PyList_Size(left); i++)
        same = PyList_GetItem(left, i) == PyList_GetItem(right, i);
    return same;
}

/* Whether its __iter__ yields whatever it is given, in that order. One that makes or sorts the
 * tests has done its work by now. */
static bool iterates_as_given(PyObject *suite, PyObject *members) {
    OWNED *all = PySequence_List(members);
    OWNED *probe = PyList_GetSlice(all, PyList_Size(all) == 2 ? 0 : 1, PY_SSIZE_T_MAX);
    PyList_Reverse(probe);
    PyList_SetSlice(members, 0, PY_SSIZE_T_MAX, probe);
    OWNED *yielded = PySequence_List(suite);
    PyErr_Clear();
    PyList_SetSlice(members, 0, PY_SSIZE_T_MAX, all);
    return yielded && are_identical(probe, yielded);
}

bool suite_wraps(PyObject *suite, PyObject *members, PyObject *children) {
    static const char *const methods[] = {"run", "__call__", "_handleClassSetUp",
                                          "_handleModuleFixture"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (overrides(suite, methods[i]))
            return true;
    return overrides(suite, "__iter__") && are_identical(members, children) &&
           iterates_as_given(suite, members);
}

bool suite_adds_tests(PyObject *suite) {
    OWNED *run = py_peek(suite, "run");
    return py_uses_name(run, "addTest") || py_uses_name(run, "addTests");
}
