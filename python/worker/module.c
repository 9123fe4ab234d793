/* The _ostraka module: built into ostraka-host, and loaded into any other interpreter. */
#include "python/worker/problem.h"

#include "python/state/state.h"
#include "python/worker/capture.h"
#include "python/worker/discover.h"
#include "python/worker/environment.h"
#include "python/worker/forking.h"
#include "python/worker/hazards.h"
#include "python/worker/hooks.h"
#include "python/worker/loader.h"
#include "python/worker/logs.h"
#include "python/worker/package.h"
#include "python/worker/result.h"
#include "python/worker/settings.h"
#include "python/worker/shelf.h"
#include "python/worker/steps.h"
#include "python/worker/threads.h"
#include "python/worker/trial.h"

static void answer(const Message *event) {
    link_send(event);
    link_ring();
}

static void discover(unsigned flags) {
    environment_start();
    if (flags & DISCOVER_TO_FORK)
        hazards_start_watching();
    shelf_describe(flags & DISCOVER_DESCRIBE);
    loader_describe(flags & DISCOVER_DESCRIBE);
    if (!(flags & DISCOVER_TESTS) || hooks_import_first())
        discover_paths();
    hooks_before_imports();
    if (flags & DISCOVER_TESTS)
        discover_targets();
    hooks_after_imports();
    shelf_describe(false);
    loader_describe(false);
    if (flags & DISCOVER_TO_FORK)
        logs_find();
    AUTO_BUF Buf why = {0};
    Hazard hazard = flags & DISCOVER_TO_FORK ? hazards_judge(&why) : HAZARD_RESOURCES;
    answer(&(Message){ON_READY, hazard, .text = {buf_str(&why)}});
}

static void finish(bool skips_shutdown) {
    steps_finish();
    hooks_after_tests();
    trial_leave();
    capture_expect_exit();
    activity_begin(ACTIVITY_SHUTDOWN, activity_position(), str(""));
    if (skips_shutdown)
        _exit(0);
    threads_finish();
    hooks_before_exit();
    state_release();
    shelf_release();
    result_release();
    threads_exit_if_stuck();
}

static void obey(const Message *command) {
    switch (command->type) {
    case DO_SET:
        settings_take(command);
        if (command->kind == SET_TRIAL)
            trial_enter();
        else if (command->kind == SET_JITTER)
            trial_jitter(command->value);
        break;
    case DO_DISCOVER:
        discover(command->kind);
        break;
    case DO_STEP:
        steps_add(command);
        break;
    case DO_RUN:
        answer(&(Message){ON_IDLE, .index = steps_run()});
        break;
    case DO_FORK:
        forking_fork(command);
        break;
    case DO_SETTINGS:
        hooks_read_settings(command->text[0]);
        answer(&(Message){ON_IDLE});
        break;
    case DO_COMBINE:
        hooks_combine_coverage(command->text[0], command->text[1]);
        answer(&(Message){ON_IDLE});
        break;
    default:
        abort();
    }
}

/* Obeys ostraka until it says to finish. Returning lets the interpreter shut down as usual. */
static PyObject *serve(PyObject *module, PyObject *args) {
    int owner, channel_fd;
    if (!PyArg_ParseTuple(args, "ii", &owner, &channel_fd))
        return NULL;
    link_attach(owner, channel_fd);
    capture_attach();
    SEND(ON_HELLO, .text = {{Py_GetVersion(), strcspn(Py_GetVersion(), " ")}});
    if (!(settings.start_folder = getcwd(NULL, 0)))
        return PyErr_SetFromErrno(PyExc_OSError);
    PyDict_SetItemString(PyImport_GetModuleDict(), "_ostraka", module);
    capture_start();
    threads_start();
    package_start(module);
    Message command;
    while ((command = link_receive()).type != DO_FINISH)
        obey(&command);
    finish(command.kind);
    return py_none();
}

static PyMethodDef functions[] = {
    {"serve", serve, METH_VARARGS},
    {"find_spec", PY_FUNCTION(package_find_spec), METH_VARARGS | METH_KEYWORDS},
    {"current", package_current, METH_NOARGS},
    {"attach", package_attach, METH_O},
    {"say", package_say, METH_O},
    {0},
};

PyMODINIT_FUNC PyInit__ostraka(void);

PyMODINIT_FUNC PyInit__ostraka(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_ostraka", .m_methods = functions};
    return PyModuleDef_Init(&definition);
}
