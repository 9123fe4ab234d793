#include "python/worker/problem.h"

#include "python/worker/threads.h"

#include <pthread.h>

#include "python/worker/capture.h"
#include "python/worker/turn.h"

#define OWNER "_ostraka_step"

enum {
    GRACE_SECONDS = 2
};

static bool is_impatient, has_stubborn_threads;
static PyObject *standing_hook; /* the user's threading.excepthook as the tests began, or NULL */

/* threading's dict of running threads, borrowed; NULL until something imports that module. */
static PyObject *running_threads(void) {
    static PyObject *name, *running;
    if (!name)
        name = PyUnicode_InternFromString("threading");
    if (!running)
        running = py_peek(PyDict_GetItem(PyImport_GetModuleDict(), name), "_active");
    return running && PyDict_Check(running) ? running : NULL;
}

size_t threads_count(void) {
    PyObject *running = running_threads();
    return running ? (size_t)PyDict_Size(running) : 1;
}

static uint32_t owner_of(PyObject *thread) {
    return (uint32_t)py_number(thread, OWNER, NO_INDEX);
}

void threads_claim_new(uint32_t position) {
    if (threads_count() <= 1)
        return;
    OWNED *threads = PyDict_Values(running_threads());
    /* The first is the main thread. */
    for (Py_ssize_t i = 1; threads && i < PyList_Size(threads); i++)
        if (py_number(PyList_GetItem(threads, i), OWNER, -1) < 0)
            py_put(PyList_GetItem(threads, i), OWNER, PyLong_FromUnsignedLong(position));
}

static void report_uncaught(PyObject *exception, PyObject *thread) {
    if (link_is_stray() || !exception || !PyExceptionInstance_Check(exception) ||
        PyErr_GivenExceptionMatches(exception, PyExc_SystemExit))
        return;
    AUTO_BUF Buf heading = {0};
    buf_add_text(&heading, "In thread ");
    py_add_attribute(&heading, thread, "name");
    buf_add_char(&heading, ':');
    uint32_t owner = owner_of(thread);
    OWNED *own_kind = py_peek(turn_test(), "failureException");
    if (PyErr_GivenExceptionMatches(exception, PyExc_AssertionError) ||
        (own_kind && PyErr_GivenExceptionMatches(exception, own_kind))) {
        py_try(problem_report(owner, OUTCOME_FAILURE, exception, NULL, buf_str(&heading)));
        return;
    }
    buf_add_text(&heading, " uncaught ");
    problem_summarize(&heading, exception);
    heading.at[0] = 'i';
    SEND(ON_NOTICE, NOTICE_KEEPS_OUTPUT, owner == NO_INDEX ? activity_position() : owner,
         .text = {buf_str(&heading)});
}

static PyObject *on_thread_exception(PyObject *original, PyObject *details) {
    OWNED *exception = py_peek(details, "exc_value");
    OWNED *thread = py_peek(details, "thread");
    /* Printed first, since reporting trims the traceback. */
    py_try(PyObject_CallFunctionObjArgs(original, details, NULL));
    report_uncaught(exception, thread);
    return py_none();
}

/* Takes the place of what a thread calls when it raises. */
static PyObject *on_hidden_exception(PyObject *original, PyObject *thread) {
    OWNED *type = NULL;
    OWNED *exception = NULL;
    OWNED *traceback = NULL;
    PyErr_GetExcInfo(&type, &exception, &traceback);
    OWNED *threading = py_loaded("threading");
    OWNED *hook = py_peek(threading, "excepthook");
    PyObject *returned = PyObject_CallFunctionObjArgs(original, thread, NULL);
    if (returned && hook && hook == standing_hook)
        report_uncaught(exception, thread);
    return returned;
}

static PyObject *make_reporter(PyObject *original, UNUSED PyObject *nothing) {
    static PyMethodDef reporter = {"invoke_excepthook", on_hidden_exception, METH_O};
    OWNED *theirs = PyObject_CallNoArgs(original);
    return theirs ? PyCFunction_New(&reporter, theirs) : NULL;
}

void threads_watch_hook(void) {
    static PyMethodDef maker = {"_make_invoke_excepthook", make_reporter, METH_NOARGS};
    OWNED *threading = py_loaded("threading");
    OWNED *hook = py_peek(threading, "excepthook");
    if (!hook || (PyCFunction_Check(hook) && PyCFunction_GetFunction(hook) == on_thread_exception))
        return;
    standing_hook = Py_NewRef(hook);
    py_try(py_hook(threading, &maker));
}

/* Threads from the low-level _thread module report here. */
static PyObject *on_unraisable(PyObject *original, PyObject *details) {
    OWNED *type = py_peek(details, "exc_type");
    if (is_impatient && type == PyExc_KeyboardInterrupt)
        return py_none();
    AUTO_BUF Buf context = {0};
    py_add_attribute(&context, details, "err_msg");
    if (strstr(buf_text(&context), "in thread started by"))
        return on_thread_exception(original, details);
    return PyObject_CallFunctionObjArgs(original, details, NULL);
}

void threads_start(void) {
    static PyMethodDef early = {"_excepthook", on_thread_exception, METH_O};
    static PyMethodDef late = {"excepthook", on_thread_exception, METH_O};
    static PyMethodDef unraisable = {"unraisablehook", on_unraisable, METH_O};
    OWNED *sys = PyImport_ImportModule("sys");
    py_try(py_hook(sys, &unraisable));
    /* threading takes its hook from _thread, which spares importing it now. */
    OWNED *threading = py_loaded("threading");
    OWNED *low_level = PyImport_ImportModule("_thread");
    py_try(threading ? py_hook(threading, &late) : py_hook(low_level, &early));
    OWNED *hook = py_peek(threading, "excepthook");
    py_put(threading, "__excepthook__", Py_XNewRef(hook));
}

/* Calls a method, and interrupts it as Ctrl-C would once the grace is over. */
static void call_with_grace(PyObject *object, const char *method) {
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);
    OWNED *interrupt = py_import("_signal", "default_int_handler");
    OWNED *handler = interrupt ? py_call("_signal", "signal", "(iO)", SIGALRM, interrupt) : NULL;
    PyErr_Clear();
    is_impatient = true;
    alarm(GRACE_SECONDS);
    py_try(PyObject_CallMethod(object, method, NULL));
    alarm(0);
    PyErr_CheckSignals();
    PyErr_Clear();
    if (handler)
        py_try(py_call("_signal", "signal", "(iO)", SIGALRM, handler));
}

static void finish_threads(void) {
    OWNED *threading = py_loaded("threading");
    if (threads_count() <= 1 || !threading)
        return;
    call_with_grace(threading, "_shutdown");
    /* Finalizing calls it again; tuple() stands in as a call that does nothing. */
    py_put(threading, "_shutdown", Py_NewRef((PyObject *)&PyTuple_Type));
    OWNED *threads = PyDict_Values(running_threads());
    for (Py_ssize_t i = 1; threads && i < PyList_Size(threads); i++) {
        PyObject *thread = PyList_GetItem(threads, i);
        AUTO_BUF Buf name = {0};
        py_add_attribute(&name, thread, "name");
        bool is_daemon = py_flag(thread, "daemon");
        has_stubborn_threads |= !is_daemon;
        if (owner_of(thread) != NO_INDEX || !is_daemon)
            activity_notice(owner_of(thread), "thread %s was left running", buf_text(&name));
    }
}

static void finish_children(void) {
    OWNED *module = py_loaded("multiprocessing.process");
    OWNED *children = module ? PyObject_CallMethod(module, "active_children", NULL) : NULL;
    PyErr_Clear();
    bool has_grace = true;
    for (Py_ssize_t i = 0; children && PyList_Check(children) && i < PyList_Size(children); i++) {
        PyObject *child = PyList_GetItem(children, i);
        if (py_flag(child, "daemon"))
            continue;
        if (has_grace)
            call_with_grace(child, "join");
        if (py_number(child, "exitcode", LONG_MIN) != LONG_MIN)
            continue;
        has_grace = false;
        AUTO_BUF Buf name = {0};
        py_add_attribute(&name, child, "name");
        activity_notice(NO_INDEX, "process %ld (%s) was left running, and is killed",
                        py_number(child, "pid", 0), buf_text(&name));
        py_try(PyObject_CallMethod(child, "kill", NULL));
    }
}

void threads_finish(void) {
    finish_threads();
    finish_children();
}

static void *exit_after_grace(UNUSED void *nothing) {
    for (unsigned left = GRACE_SECONDS; left;)
        left = sleep(left);
    _exit(0);
}

void threads_exit_if_stuck(void) {
    if (!has_stubborn_threads)
        return;
    py_try(py_call("atexit", "_run_exitfuncs", "()"));
    capture_mark();
    fflush(NULL);
    pthread_t watchdog;
    if (pthread_create(&watchdog, NULL, exit_after_grace, NULL) != 0)
        _exit(0);
}
