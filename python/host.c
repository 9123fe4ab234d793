/* ostraka-host: the configured CPython with the worker built in, and no other library of ours.
 * It takes Python's own command line. argv[0] names the interpreter or virtual environment to
 * stand in for, which decides sys.executable and sys.path. */
#include <Python.h>

#include <stdatomic.h>

#include "platform/linux.h"

PyMODINIT_FUNC PyInit__ostraka(void);

static PyObjectArenaAllocator usual_arenas;

/* Two arenas to a huge page spare a run most of its page faults, and a fork most of its copying.
 * Subinterpreters may ask at once. */
static void *take_arena(void *context, size_t size) {
    static char *_Atomic spare;
    if (size != LINUX_HUGE_PAGE / 2)
        return usual_arenas.alloc(context, size);
    char *arena = atomic_exchange(&spare, NULL);
    if (arena || !(arena = linux_huge_page()))
        return arena ? arena : usual_arenas.alloc(context, size);
    char *displaced = atomic_exchange(&spare, arena + size);
    if (displaced)
        usual_arenas.free(context, displaced, size);
    return arena;
}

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
    PyObject_GetArenaAllocator(&usual_arenas);
    PyObject_SetArenaAllocator(
        &(PyObjectArenaAllocator){usual_arenas.ctx, take_arena, usual_arenas.free});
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
