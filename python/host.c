/* ostraka-host: the configured CPython with the worker built in, and no other library of ours.
 * It takes Python's own command line. argv[0] names the interpreter or virtual environment to
 * stand in for, which decides sys.executable and sys.path. */
#include <Python.h>

PyMODINIT_FUNC PyInit__ostraka(void);

#ifdef __SANITIZE_ADDRESS__
/* Tests crash on purpose, and CPython keeps memory until it exits. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
           "allocator_may_return_null=1";
}
#endif

int main(int argc, char **argv) {
    if (PyImport_AppendInittab("_ostraka", PyInit__ostraka) != 0)
        return 1;
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    PyStatus status = PyConfig_SetBytesArgv(&config, argc, argv);
    if (!PyStatus_Exception(status))
        status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status))
        Py_ExitStatusException(status);
    return Py_RunMain();
}
