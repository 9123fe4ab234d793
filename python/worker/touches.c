#include "python/worker/activity.h"

#include "python/worker/touches.h"

#include <fcntl.h>

#include "core/base/file.h"
#include "python/worker/settings.h"

enum {
    TOUCH_LIMIT = 20, /* events sent for one step */
};

static bool touched, listens;

static bool has_overlay(void) {
    return *settings.text[SET_TRIAL];
}

static void report(Touch touch, Str what) {
    static uint32_t position, sent[2];
    if (link_is_stray() || (touch == TOUCH_PRIVATE && has_overlay()))
        return;
    touched = true;
    if (position != activity_position())
        sent[TOUCH_SHARED] = sent[TOUCH_PRIVATE] = 0;
    position = activity_position();
    if (sent[touch]++ < TOUCH_LIMIT)
        SEND(ON_TOUCH, touch, position, .text = {what});
}

/* The file may not exist yet. A link on the way to it may lead out of the private folders. */
static char *resolved(const char *path) {
    char *existing = realpath(path, NULL);
    if (existing)
        return existing;
    AUTO_FREE char *folder = path_absolute(path);
    char *slash = strrchr(folder, '/');
    if (!slash)
        return xstrdup(folder);
    *slash = '\0';
    AUTO_FREE char *real = realpath(folder, NULL);
    return xformat("%s/%s", real ? real : folder, slash + 1);
}

static void wrote(PyObject *name) {
    OWNED *bytes = NULL;
    if (PyLong_Check(name) || !PyUnicode_FSConverter(name, &bytes))
        return;
    const char *path = PyBytes_AsString(bytes);
    if (path_within(path, "/dev") || path_within(path, "/proc") || strstr(path, "__pycache__") ||
        !*path || strstr(path, ":memory:") || strstr(path, "mode=memory"))
        return;
    AUTO_FREE char *whole = resolved(path);
    if (path_within(whole, "/dev"))
        return;
    report(settings_is_private(whole) ? TOUCH_PRIVATE : TOUCH_SHARED, str(whole));
}

static void used_address(PyObject *address, bool binds) {
    bool is_port = PyTuple_Check(address) && PyTuple_Size(address) >= 2;
    PyObject *port = is_port ? PyTuple_GetItem(address, 1) : NULL;
    /* Connections that follow a bind to any free port are taken to be to that server. */
    listens |= binds && port && PyObject_Not(port) > 0;
    if (binds && !is_port)
        wrote(address);
    if (binds ? !port || PyObject_Not(port) : listens)
        return;
    AUTO_BUF Buf what = {0};
    buf_add_text(&what, "the socket at ");
    py_add_str(&what, address);
    report(TOUCH_SHARED, buf_str(&what));
}

static bool is_one_of(const char *event, const char *const *names) {
    while (*names && strcmp(event, *names) != 0)
        names++;
    return *names;
}

static void inspect(const char *event, PyObject *args) {
    static const char *const write_first[] = {"os.mkdir",        "os.remove", "os.rmdir",
                                              "os.rename",       "os.chmod",  "os.truncate",
                                              "sqlite3.connect", NULL};
    static const char *const write_second[] = {"os.rename", "os.link", "os.symlink", NULL};
    static const char *const run[] = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork",
                                      NULL};
    Py_ssize_t count = PyTuple_Size(args);
    if (count == 3 && strcmp(event, "open") == 0) {
        if (PyLong_AsLong(PyTuple_GetItem(args, 2)) & (O_WRONLY | O_RDWR))
            wrote(PyTuple_GetItem(args, 0));
    } else if (count == 2 && (!strcmp(event, "socket.bind") || !strcmp(event, "socket.connect"))) {
        used_address(PyTuple_GetItem(args, 1), strcmp(event, "socket.bind") == 0);
    } else if (is_one_of(event, run)) {
        report(TOUCH_PRIVATE, str(""));
    } else {
        if (count >= 1 && is_one_of(event, write_first))
            wrote(PyTuple_GetItem(args, 0));
        if (count >= 2 && is_one_of(event, write_second))
            wrote(PyTuple_GetItem(args, 1));
    }
}

static PyObject *on_audit(UNUSED PyObject *self, PyObject *const *args, UNUSED Py_ssize_t count) {
    const char *event = PyUnicode_AsUTF8AndSize(args[0], NULL);
    /* Every event of interest starts so, and frequent ones such as object.__getattr__ do not. */
    if (event && ((event[0] == 'o' && event[1] != 'b') || (event[0] == 's' && event[1] != 'y')))
        inspect(event, args[1]);
    PyErr_Clear();
    return py_none();
}

void touches_start(void) {
    static PyMethodDef hook = {"audit", PY_FUNCTION(on_audit), METH_FASTCALL};
    static bool is_started;
    if (!is_started)
        py_try(py_call("sys", "addaudithook", "(N)", PyCFunction_New(&hook, NULL)));
    is_started = true;
}

bool touches_any(void) {
    return touched;
}

void touches_note_write(void) {
    report(TOUCH_PRIVATE, str(""));
}
