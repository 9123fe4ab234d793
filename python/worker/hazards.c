#include "python/worker/hazards.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "core/base/file.h"
#include "platform/linux.h"
#include "python/worker/hooks.h"
#include "python/worker/pid_names.h"
#include "python/worker/removal.h"
#include "python/worker/threads.h"

static Indexes baseline_descriptors;
static size_t baseline_mappings;
static PyObject *baseline_random;
static PyObject *exit_handlers; /* a list of those that imports registered */
static bool used_entropy;

static PyObject *random_state(void) {
    PyObject *state = py_call("random", "getstate", "()");
    PyErr_Clear();
    return state;
}

static PyObject *note_entropy(PyObject *original, PyObject *args) {
    OWNED *globals = py_peek((PyObject *)PyEval_GetFrame(), "f_globals");
    AUTO_BUF Buf caller = {0};
    py_add_str(&caller, globals ? PyDict_GetItemString(globals, "__name__") : NULL);
    /* multiprocessing makes itself a key whenever it is imported. */
    used_entropy |= !str_starts_with(buf_str(&caller), "multiprocessing");
    return PyObject_CallObject(original, args);
}

static PyObject *note_exit_handler(PyObject *original, PyObject *args, PyObject *keywords) {
    if (exit_handlers && PyTuple_Size(args) > 0)
        PyList_Append(exit_handlers, PyTuple_GetItem(args, 0));
    return PyObject_Call(original, args, keywords);
}

static void watch_calls(bool watches) {
    static struct {
        const char *module;
        PyMethodDef hook;
    } calls[] = {
        {"os", {"urandom", note_entropy, METH_VARARGS}}, /* uuid and secrets draw on these two */
        {"random", {"_urandom", note_entropy, METH_VARARGS}},
        {"atexit", {"register", PY_FUNCTION(note_exit_handler), METH_VARARGS | METH_KEYWORDS}},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        PyMethodDef *hook = &calls[i].hook;
        OWNED *module = py_loaded(calls[i].module);
        OWNED *present = py_peek(module, hook->ml_name);
        if (watches)
            py_try(py_hook(module, hook));
        else if (present && PyCFunction_Check(present) &&
                 PyCFunction_GetFunction(present) == hook->ml_meth)
            py_put(module, hook->ml_name, Py_NewRef(PyCFunction_GetSelf(present)));
    }
}

void hazards_start_watching(void) {
    baseline_random = random_state();
    py_try(PyImport_ImportModule("atexit"));
    exit_handlers = PyList_New(0);
    watch_calls(true);
    baseline_descriptors = linux_own_descriptors();
    baseline_mappings = linux_own_shared_mappings();
}

PyObject *hazards_chosen_random_state(void) {
    OWNED *state = baseline_random ? random_state() : NULL;
    bool changed = state && PyObject_RichCompareBool(state, baseline_random, Py_NE) > 0;
    return changed ? Py_NewRef(state) : NULL;
}

static bool has_threads(void) {
    if (threads_count() > 1 || linux_own_thread_count() <= 1)
        return threads_count() > 1;
    /* Libraries that are ready for a fork, such as OpenBLAS, stop their threads before one. */
    pid_t probe = fork();
    if (probe == 0)
        _exit(0);
    if (probe > 0)
        waitpid(probe, NULL, 0);
    return linux_own_thread_count() > 1;
}

static bool has_children(void) {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static bool has_timers(void) {
    static const int kinds[] = {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF};
    struct itimerval timer;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (getitimer(kinds[i], &timer) == 0 && timerisset(&timer.it_value))
            return true;
    return false;
}

/* Forks share a descriptor's offset and its peer; neither matters to these. */
static bool is_harmless(uint32_t fd) {
    vec_each (known, &baseline_descriptors)
        if (*known == fd)
            return true;
    struct stat facts;
    return fstat((int)fd, &facts) != 0 || S_ISCHR(facts.st_mode) || S_ISDIR(facts.st_mode) ||
           (S_ISREG(facts.st_mode) && fcntl((int)fd, F_GETFL) & O_APPEND);
}

static bool has_connections(void) {
    AUTO_VEC Indexes open = linux_own_descriptors();
    vec_each (fd, &open)
        if (!is_harmless(*fd))
            return true;
    return false;
}

const char *hazards_shared_resource(void) {
    return hooks_hold_resources() ? "each process has its own set-up"
           : has_threads()        ? "importing started threads"
           : has_children()       ? "importing started processes"
           : has_timers()         ? "importing set a timer"
           : has_connections()    ? "importing opened connections or files"
           : linux_own_shared_mappings() > baseline_mappings
               ? "importing made shared memory or semaphores"
               : NULL;
}

Hazard hazards_judge(Buf *why) {
    watch_calls(false);
    OWNED *handlers = exit_handlers;
    exit_handlers = NULL;
    buf_add_text(why, hazards_shared_resource());
    if (why->length)
        return HAZARD_RESOURCES;
    OWNED *tempfile = py_loaded("tempfile");
    OWNED *temporary_names = py_peek(tempfile, "_name_sequence");
    OWNED *random = hazards_chosen_random_state();
    if (temporary_names && temporary_names != Py_None)
        buf_add_text(why, "importing made temporary files");
    else if (random || used_entropy)
        buf_add_text(why, "importing drew random numbers");
    if (why->length || pid_names_exist(why))
        return HAZARD_NAMES;
    bool cleans_up_files = removal_is_pending(handlers);
    if (cleans_up_files)
        buf_add_text(why, "a clean-up removes files that they would share");
    return cleans_up_files ? HAZARD_FILES : HAZARD_NONE;
}

void hazards_note_fork(void) {
    if (!baseline_random)
        return;
    Py_DECREF(baseline_random);
    baseline_random = random_state();
}
