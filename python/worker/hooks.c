#include "python/worker/hooks.h"

#include "python/worker/package.h"
#include "python/worker/problem.h"
#include "python/worker/settings.h"

static PyObject *setup_scope; /* the generator or context manager that --setup returned */
static bool uses_django, has_databases;

static void begin(const char *what) {
    activity_begin(ACTIVITY_HOOK, NO_INDEX, str(what));
}

static void require(PyObject *result, const char *doing) {
    if (!py_done(result))
        problem_fatal(doing);
}

static PyObject *call_setup(const char *name) {
    OWNED *function = py_call("pkgutil", "resolve_name", "(N)", py_from_str(str(name)));
    OWNED *value = function ? PyObject_CallNoArgs(function) : NULL;
    if (!value)
        return NULL;
    if (PyObject_HasAttrString(value, "cr_frame") || PyObject_HasAttrString(value, "ag_frame"))
        return PyErr_Format(PyExc_TypeError, "the function must not be async");
    bool is_manager = PyObject_HasAttrString(value, "__enter__");
    if (!is_manager && !PyIter_Check(value))
        return py_none();
    setup_scope = Py_NewRef(value);
    return PyObject_CallMethod(value, is_manager ? "__enter__" : "__next__", NULL);
}

static void leave_setup(void) {
    begin("--setup");
    if (PyObject_HasAttrString(setup_scope, "__exit__"))
        py_done(PyObject_CallMethod(setup_scope, "__exit__", "OOO", Py_None, Py_None, Py_None));
    else
        py_done(PyIter_Next(setup_scope));
    problem_report_pending(NO_INDEX);
    Py_CLEAR(setup_scope);
}

static void prepare_django(void) {
    begin("Django's set-up");
    OWNED *ready = py_call("ostraka._django", "prepare", "()");
    if (!ready)
        problem_fatal("set Django up");
    uses_django = ready == Py_True;
    activity_end(0);
}

static bool names_django_settings(void) {
    return str(getenv("DJANGO_SETTINGS_MODULE")).length;
}

bool hooks_import_first(void) {
    return settings.text[SET_SETUP] || names_django_settings();
}

void hooks_before_imports(void) {
    if (settings.text[SET_COVERAGE])
        require(py_call("ostraka._coverage", "start", "(N)",
                        py_from_str(str(settings.text[SET_COVERAGE]))),
                "measure coverage");
    if (settings.text[SET_SETUP]) {
        begin("--setup");
        require(call_setup(settings.text[SET_SETUP]), "run --setup");
        activity_end(0);
    }
    if (names_django_settings())
        prepare_django();
}

bool hooks_note_import(PyObject *name) {
    /* Each backend imports this before it can connect, and once Django's own modules are whole. */
    if (PyUnicode_CompareWithASCIIString(name, "django.db.backends.base.creation") != 0)
        return true;
    Activity activity = activity_current();
    bool is_loading =
        activity == ACTIVITY_IMPORT || activity == ACTIVITY_LOAD || activity == ACTIVITY_HOOK;
    return py_done(
        py_call("ostraka._django", "guard", "(N)", PyBool_FromLong(!is_loading && !uses_django)));
}

void hooks_after_imports(void) {
    OWNED *conf = has_databases ? NULL : py_loaded("django.conf");
    if (conf)
        prepare_django();
}

void hooks_before_tests(void) {
    hooks_after_imports();
    if (!uses_django || has_databases)
        return;
    activity_begin(ACTIVITY_DATABASES, NO_INDEX, str(""));
    has_databases = true;
    require(py_call("ostraka._django", "open_databases", "(s)", settings.text[SET_SUFFIX]),
            "create Django's test databases");
    activity_end(0);
}

bool hooks_hold_resources(void) {
    return has_databases || settings.text[SET_SETUP];
}

void hooks_after_tests(void) {
    OWNED *guard = py_loaded("ostraka._django");
    if (has_databases || (guard && !uses_django)) {
        activity_begin(ACTIVITY_DATABASES, NO_INDEX, str(""));
        py_done(PyObject_CallMethod(
            guard, has_databases ? "close_databases" : "close_late_databases", NULL));
        problem_report_pending(NO_INDEX);
    }
    if (setup_scope)
        leave_setup();
    activity_end(0);
}

void hooks_before_exit(void) {
    if (settings.text[SET_COVERAGE] && !py_done(py_call("ostraka._coverage", "save", "()")))
        problem_report_pending(NO_INDEX);
}

long hooks_rank(PyObject *type) {
    OWNED *django = py_loaded("django.test");
    OWNED *rank = django ? py_call("ostraka._django", "rank", "(O)", type) : NULL;
    long number = rank ? PyLong_AsLong(rank) : 0;
    PyErr_Clear();
    return number;
}

void hooks_describe_marks(PyObject *test) {
    OWNED *marks =
        package_is_imported() ? py_call("ostraka._marks", "describe", "(O)", test) : py_none();
    if (marks == Py_None)
        return;
    const char *size;
    PyObject *tags;
    int cores, alone;
    long long bytes;
    if (!marks || !PyArg_ParseTuple(marks, "sOiLp", &size, &tags, &cores, &bytes, &alone))
        problem_fatal("read a test's marks");
    AUTO_BUF Buf lines = {0};
    for (Py_ssize_t i = 0; i < PyTuple_Size(tags); i++) {
        py_add_str(&lines, PyTuple_GetItem(tags, i));
        buf_add_char(&lines, '\n');
    }
    SEND(ON_MARKS, (uint8_t)alone, (uint32_t)cores, bytes, {str(size), buf_str(&lines)});
}

void hooks_read_settings(Str path) {
    OWNED *pairs = py_call("ostraka._settings", "read", "(N)", py_from_str(path));
    for (Py_ssize_t i = 0; pairs && i < PyList_Size(pairs); i++) {
        const char *key, *value;
        if (!PyArg_ParseTuple(PyList_GetItem(pairs, i), "ss", &key, &value))
            break;
        SEND(ON_SETTING, .text = {str(key), str(value)});
    }
    if (PyErr_Occurred())
        problem_fatal("read pyproject.toml");
}

void hooks_combine_coverage(Str folder, Str suffix) {
    OWNED *line =
        py_call("ostraka._coverage", "combine", "(NN)", py_from_str(folder), py_from_str(suffix));
    if (!line)
        problem_fatal("combine the coverage data");
    AUTO_BUF Buf text = {0};
    py_add_str(&text, line);
    activity_notice(NO_INDEX, "%s", buf_text(&text));
}
