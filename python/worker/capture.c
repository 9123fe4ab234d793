#include "python/worker/py.h"

#include "python/worker/capture.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "core/base/file.h"
#include "platform/linux.h"
#include "python/worker/link.h"

enum {
    PREFERRED_FIRST_OWN = 250 /* above what tests open, so that a closed one is not reused */
};

static int own[STREAM_COUNT]; /* our descriptors for the pipes; 0 until chosen */
static uint64_t marked[CAPTURED_STREAMS];
static PyObject *flushes[CAPTURED_STREAMS];
static PyObject *original_exit;
static bool exit_is_expected;

static int first_own_descriptor(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    return (int)MIN(limit.rlim_cur - STREAM_COUNT, PREFERRED_FIRST_OWN);
}

static void open_as(int target, Stream stream, int flags, int descriptor_flags) {
    int fd = linux_reopen(link_owner(), link_channel()->pipes[stream], flags);
    if (fd != target) {
        dup2(fd, target);
        file_close(&fd);
    }
    fcntl(target, F_SETFD, descriptor_flags);
}

static void open_own(Stream stream) {
    if (!own[stream])
        own[stream] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, first_own_descriptor());
    open_as(own[stream], stream, O_RDWR | O_NONBLOCK, FD_CLOEXEC);
}

static void open_standard(Stream stream) {
    open_as(STDOUT_FILENO + (int)stream, stream, O_WRONLY, 0);
}

void capture_attach(void) {
    open_own(STREAM_STACK);
    for (Stream stream = 0; stream < CAPTURED_STREAMS && link_channel()->captures; stream++) {
        open_standard(stream);
        open_own(stream);
        marked[stream] = 0;
    }
}

static void dump_stack_if_unexpected(void) {
    if (!exit_is_expected && !link_is_stray())
        raise(SIGNAL_DUMP_STACK);
}

static PyObject *exit_with_stack(UNUSED PyObject *module, PyObject *args, PyObject *keywords) {
    dump_stack_if_unexpected();
    return PyObject_Call(original_exit, args, keywords);
}

static void hook_exits(void) {
    static PyMethodDef hook = {"_exit", PY_FUNCTION(exit_with_stack), METH_VARARGS | METH_KEYWORDS};
    OWNED *posix = PyImport_ImportModule("posix");
    OWNED *os = PyImport_ImportModule("os");
    original_exit = py_peek(posix, "_exit");
    OWNED *home = PyUnicode_FromString("posix");
    /* Bound to a module and kept in it, a C function is pickled by name, as the original is. */
    OWNED *replacement = PyCFunction_NewEx(&hook, posix, home);
    py_put(posix, "_exit", Py_XNewRef(replacement));
    py_put(os, "_exit", Py_XNewRef(replacement));
    atexit(dump_stack_if_unexpected);
}

void capture_start(void) {
    py_try(py_call("faulthandler", "enable", "(i)", own[STREAM_STACK]));
    py_try(py_call("faulthandler", "register", "(ii)", SIGNAL_DUMP_STACK, own[STREAM_STACK]));
    hook_exits();
    OWNED *no_arguments = PyTuple_New(0);
    OWNED *by_line = Py_BuildValue("{sO}", "line_buffering", Py_True);
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++) {
        PyObject *file = PySys_GetObject(stream == STREAM_OUT ? "stdout" : "stderr");
        OWNED *reconfigure = py_peek(file, "reconfigure");
        if (reconfigure)
            py_try(PyObject_Call(reconfigure, no_arguments, by_line));
        flushes[stream] = py_peek(file, "flush");
    }
}

/* What ostraka has read plus what waits in the pipe, taken while it is not reading. */
static uint64_t bytes_written(Stream stream, bool some_wait) {
    _Atomic uint64_t *drained = &link_channel()->drained[stream];
    for (;; sched_yield(), some_wait = true) {
        uint64_t before = *drained;
        int waiting = 0;
        if (some_wait)
            ioctl(own[stream], FIONREAD, &waiting);
        if (before % 2 == 0 && before == *drained)
            return before / 2 + (uint64_t)waiting;
    }
}

void capture_mark(void) {
    link_end_stray();
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++)
        if (flushes[stream])
            py_try(PyObject_CallNoArgs(flushes[stream]));
    fflush(stdout);
    if (!link_channel()->captures)
        return;
    /* One system call finds both waiting output and closed descriptors. */
    struct pollfd watched[] = {
        {own[STREAM_OUT], POLLIN}, {own[STREAM_ERR], POLLIN}, {STDOUT_FILENO}, {STDERR_FILENO}};
    TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), 0));
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++) {
        if (watched[CAPTURED_STREAMS + stream].revents & POLLNVAL)
            open_standard(stream);
        if (watched[stream].revents & POLLNVAL) {
            open_own(stream);
            open_own(STREAM_STACK);
        }
        uint64_t total = bytes_written(stream, watched[stream].revents);
        if (total != marked[stream])
            SEND(ON_OUTPUT, stream, .value = (int64_t)total);
        marked[stream] = total;
    }
}

void capture_expect_exit(void) {
    exit_is_expected = true;
}
