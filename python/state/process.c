/* The state of the process that no Python object holds. */
#include "python/state/fields.h"

#include <locale.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool collector_was_enabled;

void process_pause_collector(bool pause) {
    if (pause)
        collector_was_enabled = PyGC_Disable();
    else if (collector_was_enabled)
        PyGC_Enable();
}

static PyObject *get_collecting(UNUSED const Field *field, UNUSED PyObject *process) {
    return PyBool_FromLong(collector_was_enabled);
}

static bool set_collecting(UNUSED const Field *field, UNUSED PyObject *process, PyObject *value) {
    collector_was_enabled = value == Py_True;
    return true;
}

static PyObject *get_by_function(const Field *field, UNUSED PyObject *process) {
    return native_function(field->owner, field->getter, "()");
}

static PyObject *get_or_none(const Field *field, PyObject *process) {
    PyObject *value = get_by_function(field, process);
    return value ? value : py_none();
}

static PyObject *get_or_number(const Field *field, PyObject *process) {
    PyObject *value = get_by_function(field, process);
    return value ? value : PyLong_FromLong(field->number);
}

static bool set_by_function(const Field *field, UNUSED PyObject *process, PyObject *value) {
    return value && native_done(native_function(field->owner, field->setter, "(O)", value));
}

static bool set_by_arguments(const Field *field, UNUSED PyObject *process, PyObject *values) {
    return values && native_done(native_function(field->owner, field->setter, "O", values));
}

static PyObject *get_directory(UNUSED const Field *field, UNUSED PyObject *process) {
    AUTO_FREE char *path = getcwd(NULL, 0);
    return py_from_str(str(path ? path : "<deleted>"));
}

static PyObject *get_umask(UNUSED const Field *field, UNUSED PyObject *process) {
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    AUTO_FREE char *octal = xformat("%03o", mask);
    return PyUnicode_FromString(octal);
}

static bool set_umask(UNUSED const Field *field, UNUSED PyObject *process, PyObject *octal) {
    umask((mode_t)strtol(native_text(octal), NULL, 8));
    return true;
}

static PyObject *get_locale(UNUSED const Field *field, UNUSED PyObject *process) {
    return py_from_str(str(setlocale(LC_ALL, NULL)));
}

static bool set_locale(UNUSED const Field *field, UNUSED PyObject *process, PyObject *name) {
    return setlocale(LC_ALL, native_text(name)) != NULL;
}

static PyObject *get_zone(UNUSED const Field *field, UNUSED PyObject *process) {
    const time_t moment = 1000000000;
    struct tm local;
    return localtime_r(&moment, &local) ? PyLong_FromLong(local.tm_gmtoff) : NULL;
}

static bool set_zone(const Field *field, PyObject *process, PyObject *zone) {
    py_try(native_function("time", "tzset", "()"));
    OWNED *now = get_zone(field, process);
    return zone && now && PyObject_RichCompareBool(zone, now, Py_EQ) > 0;
}

static PyObject *get_limit(const Field *field, UNUSED PyObject *process) {
    struct rlimit limit;
    return getrlimit((int)field->number, &limit) ? NULL : PyLong_FromLong((long)limit.rlim_cur);
}

static bool set_limit(const Field *field, UNUSED PyObject *process, PyObject *value) {
    struct rlimit limit;
    if (!value || getrlimit((int)field->number, &limit))
        return false;
    limit.rlim_cur = (rlim_t)PyLong_AsLong(value);
    return !setrlimit((int)field->number, &limit);
}

static const char *const dispositions[] = {"SIG_DFL", "SIG_IGN"};

static PyObject *get_handler(const Field *field, UNUSED PyObject *process) {
    OWNED *handler = native_function("_signal", "getsignal", "(l)", field->number);
    if (handler && PyLong_CheckExact(handler))
        return PyUnicode_FromString(dispositions[PyLong_AsLong(handler) != 0]);
    return Py_XNewRef(handler);
}

static bool set_handler(const Field *field, UNUSED PyObject *process, PyObject *handler) {
    if (handler && PyUnicode_CheckExact(handler))
        handler = native_attribute(native_module("_signal"), native_text(handler));
    return handler &&
           native_done(native_function("_signal", "signal", "(lO)", field->number, handler));
}

static PyObject *get_blocked(UNUSED const Field *field, UNUSED PyObject *process) {
    sigset_t blocked;
    OWNED *numbers = sigprocmask(SIG_BLOCK, NULL, &blocked) ? NULL : PyList_New(0);
    for (int number = 1; numbers && number < NSIG; number++) {
        OWNED *item = sigismember(&blocked, number) > 0 ? PyLong_FromLong(number) : NULL;
        if (item)
            PyList_Append(numbers, item);
    }
    return numbers ? PyList_AsTuple(numbers) : NULL;
}

static bool set_blocked(UNUSED const Field *field, UNUSED PyObject *process, PyObject *numbers) {
    return numbers &&
           native_done(native_function("_signal", "pthread_sigmask", "(iO)", SIG_SETMASK, numbers));
}

/* The names of the threads beside the main one. */
static PyObject *get_threads(UNUSED const Field *field, UNUSED PyObject *process) {
    PyObject *module = native_module("threading"), *active = native_attribute(module, "_active");
    const PyObject *first = native_attribute(module, "_main_thread");
    OWNED *names = PyList_New(0);
    PyObject *thread;
    for (Py_ssize_t at = 0; names && active && PyDict_Next(active, &at, NULL, &thread);) {
        PyObject *name = thread == first ? NULL : native_attribute(thread, "_name");
        if (name)
            PyList_Append(names, name);
    }
    return names ? PyList_AsTuple(names) : NULL;
}

PyObject *process_environment(void) {
    PyObject *data = native_attribute(native_module("posix"), "environ");
    return data && PyDict_CheckExact(data) ? data : NULL;
}

bool process_put_variable(PyObject *name, PyObject *value) {
    if (!PyBytes_Check(name) || (value && !PyBytes_Check(value)))
        return false;
    const char *text = PyBytes_AsString(name);
    if (value ? setenv(text, PyBytes_AsString(value), true) : unsetenv(text))
        return false;
    if (strcmp(text, "TZ") == 0)
        py_try(native_function("time", "tzset", "()"));
    return true;
}

/* The names of the variables that were set behind the back of os.environ. */
static PyObject *get_put_variables(UNUSED const Field *field, UNUSED PyObject *process) {
    PyObject *known = process_environment();
    OWNED *names = known ? PyList_New(0) : NULL;
    for (char **entry = environ; names && entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        OWNED *name = equals ? PyBytes_FromStringAndSize(*entry, equals - *entry) : NULL;
        PyObject *value = name ? PyDict_GetItem(known, name) : NULL;
        if (name &&
            (!value || !PyBytes_Check(value) || strcmp(PyBytes_AsString(value), equals + 1) != 0))
            PyList_Append(names, name);
    }
    return names ? PyList_AsTuple(names) : NULL;
}

static bool set_put_variables(const Field *field, PyObject *process, PyObject *before) {
    OWNED *now = before ? get_put_variables(field, process) : NULL;
    bool done = now != NULL;
    for (Py_ssize_t i = 0; done && i < PyTuple_Size(now); i++) {
        PyObject *name = PyTuple_GetItem(now, i);
        if (PySequence_Contains(before, name) == 0)
            done = process_put_variable(name, PyDict_GetItem(process_environment(), name));
    }
    return done;
}

static PyObject *get_decimal(const Field *field, UNUSED PyObject *process) {
    OWNED *context = native_function("_decimal", "getcontext", "()");
    if (context)
        return native_get(context, field->getter);
    return field->setter ? PyUnicode_FromString(field->setter) : PyLong_FromLong(field->number);
}

static bool set_decimal(const Field *field, UNUSED PyObject *process, PyObject *value) {
    OWNED *context = value ? native_function("_decimal", "getcontext", "()") : NULL;
    return context &&
           native_write(native_descriptor(Py_TYPE(context), field->getter), context, value);
}

static PyObject *get_decimal_signals(const Field *field, UNUSED PyObject *process) {
    OWNED *context = native_function("_decimal", "getcontext", "()");
    return context ? fields_get_signals(field, context) : NULL;
}

static bool set_decimal_signals(const Field *field, UNUSED PyObject *process, PyObject *signals) {
    OWNED *context = native_function("_decimal", "getcontext", "()");
    PyObject *defaults = native_attribute(native_module("_decimal"), "DefaultContext");
    OWNED *wanted =
        signals || !defaults ? Py_XNewRef(signals) : fields_get_signals(field, defaults);
    return context && fields_set_signals(field, context, wanted);
}

#define HANDLER(name)                                                                              \
    { "_signal", "signal.getsignal(" #name ")", get_handler, set_handler, .number = name }
#define LIMIT(name)                                                                                \
    { "", "resource.getrlimit(" #name ")", get_limit, set_limit, .number = name }
#define DECIMAL(name, ...)                                                                         \
    { "_decimal", "decimal.getcontext()." name, get_decimal, set_decimal, name, __VA_ARGS__ }

static const Field fields[] = {
    {"posix", "os.getcwd()", get_directory, set_by_function, .setter = "chdir"},
    {"", "os.umask()", get_umask, set_umask},
    {"", "os.putenv()", get_put_variables, set_put_variables},
    {"", "locale.setlocale(LC_ALL)", get_locale, set_locale},
    {"", "time.localtime().tm_gmtoff", get_zone, set_zone},
    {"", "threading.enumerate()", get_threads},
    {"", "gc.isenabled()", get_collecting, set_collecting},
    {"gc", "gc.get_threshold()", get_by_function, set_by_arguments, "get_threshold",
     "set_threshold"},
    {"gc", "gc.get_debug()", get_or_number, set_by_function, "get_debug", "set_debug"},
    {"sys", "sys.getrecursionlimit()", get_by_function, set_by_function, "getrecursionlimit",
     "setrecursionlimit"},
    {"sys", "sys.getswitchinterval()", get_by_function, set_by_function, "getswitchinterval",
     "setswitchinterval"},
    {"sys", "sys.get_int_max_str_digits()", get_by_function, set_by_function,
     "get_int_max_str_digits", "set_int_max_str_digits"},
    {"sys", "sys.gettrace()", get_by_function, set_by_function, "gettrace", "settrace"},
    {"sys", "sys.getprofile()", get_by_function, set_by_function, "getprofile", "setprofile"},
    {"_socket", "socket.getdefaulttimeout()", get_or_none, set_by_function, "getdefaulttimeout",
     "setdefaulttimeout"},
    {"_csv", "csv.field_size_limit()", get_or_number, set_by_function, "field_size_limit",
     "field_size_limit", 128 * 1024},
    DECIMAL("prec", .number = 28),
    DECIMAL("rounding", .setter = "ROUND_HALF_EVEN"),
    DECIMAL("Emin", .number = -999999),
    DECIMAL("Emax", .number = 999999),
    DECIMAL("capitals", .number = 1),
    DECIMAL("clamp", .number = 0),
    {"_decimal", "decimal.getcontext().traps", get_decimal_signals, set_decimal_signals, "traps"},
    {"_decimal", "decimal.getcontext().flags", get_decimal_signals, set_decimal_signals, "flags"},
    LIMIT(RLIMIT_NOFILE),
    LIMIT(RLIMIT_AS),
    LIMIT(RLIMIT_FSIZE),
    {"", "signal.pthread_sigmask()", get_blocked, set_blocked},
    HANDLER(SIGHUP),
    HANDLER(SIGINT),
    HANDLER(SIGQUIT),
    HANDLER(SIGABRT),
    HANDLER(SIGUSR1),
    HANDLER(SIGUSR2),
    HANDLER(SIGPIPE),
    HANDLER(SIGALRM),
    HANDLER(SIGTERM),
    HANDLER(SIGCHLD),
    HANDLER(SIGCONT),
    HANDLER(SIGTSTP),
    HANDLER(SIGXFSZ),
    HANDLER(SIGVTALRM),
    HANDLER(SIGPROF),
    HANDLER(SIGWINCH),
};

Fields fields_of_process(void) {
    return (Fields){fields, COUNT_OF(fields)};
}
