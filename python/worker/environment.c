#include "python/worker/problem.h"

#include "python/worker/environment.h"

#include "core/base/file.h"
#include "python/worker/settings.h"

static PyObject *warnings_guard;

/* `python -c` put "" first, where `python -m` puts the working directory. */
static void set_path(void) {
    PyObject *path = PySys_GetObject("path");
    PyObject *first = PyList_Size(path) > 0 ? PyList_GetItem(path, 0) : NULL;
    if (first && PyUnicode_Check(first) && PyUnicode_GetLength(first) == 0)
        PyList_SetItem(path, 0, py_from_str(str(settings.start_folder)));
}

/* An editable install would lead trials out of their copy, into the user's files. */
static void rebase_path(const char *project) {
    PyObject *path = PySys_GetObject("path");
    for (Py_ssize_t i = 0; i < PyList_Size(path); i++) {
        AUTO_BUF Buf entry = {0};
        py_add_str(&entry, PyList_GetItem(path, i));
        const char *within = path_within(buf_text(&entry), project);
        if (!within || strstr(within, "lib/python3") ||
            path_within(entry.at, settings.start_folder))
            continue;
        AUTO_FREE char *moved = xformat("%s/%s", settings.start_folder, within);
        PyList_SetItem(path, i, py_from_str(str(moved)));
    }
}

static void set_argv(void) {
    AUTO_BUF Buf executable = {0};
    py_add_str(&executable, PySys_GetObject("executable"));
    AUTO_FREE char *program = xformat("%s -m unittest", basename(buf_text(&executable)));
    OWNED *argv = Py_BuildValue("[N]", py_from_str(str(program)));
    vec_each (target, &settings.targets) {
        OWNED *word = py_from_str(str(*target));
        PyList_Append(argv, word);
    }
    PySys_SetObject("argv", argv);
}

/* With this spec, multiprocessing knows not to run __main__ again in the processes it spawns. */
static void set_main(PyObject *unittest) {
    AUTO_BUF Buf init = {0};
    py_add_attribute(&init, unittest, "__file__");
    const char *path = buf_text(&init);
    AUTO_FREE char *file = xformat("%.*s__main__.py", (int)(basename(path) - path), path);
    OWNED *main = py_loaded("__main__");
    OWNED *spec = py_call("_frozen_importlib", "ModuleSpec", "(sO)", "unittest.__main__", Py_None);
    py_put(spec, "origin", py_from_str(str(file)));
    py_put(main, "__spec__", Py_XNewRef(spec));
    py_put(main, "__file__", py_from_str(str(file)));
    py_put(main, "__package__", PyUnicode_FromString("unittest"));
}

static void remove_item(const char *module_name, const char *mapping_name, const char *key) {
    OWNED *module = py_loaded(module_name);
    OWNED *mapping = py_peek(module, mapping_name);
    if (mapping && PyMapping_DelItemString(mapping, key) != 0)
        PyErr_Clear();
}

void environment_start(void) {
    /* Python 3.13 shows the text of -c as the source of all that exec runs. */
    remove_item("linecache", "cache", "<string>");
    set_path();
    if (settings.text[SET_REAL_PROJECT])
        rebase_path(settings.text[SET_REAL_PROJECT]);
    set_argv();
    OWNED *unittest = PyImport_ImportModule("unittest");
    if (!unittest)
        problem_fatal("import unittest");
    set_main(unittest);
    if (settings.flags & WORKER_HIDES_SEED)
        remove_item("os", "environ", "PYTHONHASHSEED");
}

/* Before 3.12, unittest shows each of its own deprecated aliases once a module. */
static void quieten_aliases(void) {
    OWNED *test_case = py_import("unittest", "TestCase");
    if (test_case && PyObject_HasAttrString(test_case, "assertEquals"))
        py_try(py_call("warnings", "filterwarnings", "(ssO)", "module",
                       "Please use assert\\w+ instead.", PyExc_DeprecationWarning));
    PyErr_Clear();
}

void environment_enter_tests(void) {
    warnings_guard = py_call("warnings", "catch_warnings", "()");
    py_try(warnings_guard ? PyObject_CallMethod(warnings_guard, "__enter__", NULL) : NULL);
    OWNED *sys = py_loaded("sys");
    if (py_flag(sys, "warnoptions"))
        return;
    py_try(py_call("warnings", "simplefilter", "(s)", "default"));
    quieten_aliases();
}

void environment_leave_tests(void) {
    if (warnings_guard)
        py_try(PyObject_CallMethod(warnings_guard, "__exit__", "OOO", Py_None, Py_None, Py_None));
    Py_CLEAR(warnings_guard);
}
