#include "python/state/harmless.h"

/* Paths that are harmless along with everything under them. */
static const char *const places[] = {
    "asyncio.tasks",
    "concurrent.futures.thread.ThreadPoolExecutor._counter",
    "concurrent.futures.thread._threads_queues",
    "copyreg.dispatch_table",
    "decimal.getcontext().flags",
    "logging._at_fork_reinit_lock_weakset",
    "logging._handlerList",
    "logging._handlers",
    "mimetypes._types_map_default",
    "mimetypes.common_types",
    "mimetypes.encodings_map",
    "mimetypes.inited",
    "mimetypes.suffix_map",
    "mimetypes.types_map",
    "multiprocessing.context._tls",
    "multiprocessing.process",
    "multiprocessing.reduction",
    "multiprocessing.util",
    "random._inst",
    "sys.last_exc",
    "sys.last_traceback",
    "sys.last_type",
    "sys.last_value",
    "sys.lazy_modules",
    "sysconfig._CONFIG_VARS",
    "sysconfig._CONFIG_VARS_INITIALIZED",
    "tempfile._name_sequence",
    "threading._active_limbo_lock",
    "threading._counter",
    "threading._dangling",
    "threading._main_thread",
    "threading._shutdown_locks",
    "threading._shutdown_locks_lock",
    "threading._thread_local_info",
    "threading._threading_atexits",
    "time.altzone",
    "time.daylight",
    "time.timezone",
    "time.tzname",
    "typing._cleanups",
    "typing._overload_registry",
    "unittest.case._module_cleanups",
    "unittest.mock._patch._active_patches",
    "unittest.signals",
    "urllib.parse._hexdig",
    "urllib.parse._hextobyte",
    "urllib.parse._safe_quoters",
    "uuid._last_timestamp",
    "uuid._node",
    "weakref.finalize",
};

/* Attributes that are harmless wherever they are. */
static const char *const names[] = {
    ".__warningregistry__",   "._classSetupFailed", ".tearDown_exceptions",
    "._class_cleanups",       ".__slotnames__",     ".__annotations__",
    ".__annotations_cache__", ".__annotate_func__", "._value2member_map_",
    "._NamespacePath._epoch", "._clear_cache",      "['dispatch_cache']",
    "['cache_token']",
};

static bool ends_a_step(char next) {
    return !next || strchr(".[{ ", next);
}

static bool is_listed(const char *path) {
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (str_starts_with(str(path), places[i]) && ends_a_step(path[strlen(places[i])]))
            return true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *found = strstr(path, names[i]);
        if (found && ends_a_step(found[strlen(names[i])]))
            return true;
    }
    return false;
}

static bool is_library_cache(const char *path, const Node *node) {
    return node->origin != ORIGIN_PROJECT &&
           (shape_of(node->object)->holds == HOLDS_CACHE ||
            (node->origin != ORIGIN_PACKAGE && node->object != snapshot.environment &&
             node->object != snapshot.modules && strcasestr(path, "cache")));
}

static bool is_code(PyObject *object) {
    return PyType_Check(object) || PyCFunction_Check(object) ||
           native_is(object, "builtins.function");
}

/* What a library's cached_property has stored. */
static bool is_cached_property(const char *path, const Node *node) {
    const char *name = strrchr(path, '.');
    for (PyTypeObject *type = Py_TYPE(node->object); name && type;
         type = PyType_GetSlot(type, Py_tp_base)) {
        PyObject *descriptor = native_item(native_class_dict(type), name + 1);
        if (descriptor)
            return class_origin(type) != ORIGIN_PROJECT &&
                   str_ends_with(str(shape_of(descriptor)->name), "cached_property");
    }
    return false;
}

bool harmless_change(const char *path, const Node *node, PyObject *old, PyObject *new) {
    if (native_is(old, "builtins.lazy_import"))
        return true;
    if (old && is_code(old) && PyModule_Check(node->object))
        return false;
    if (old == Py_None && node->origin == ORIGIN_STDLIB && native_is(new, "re.Pattern"))
        return true;
    /* What a module of the standard library imports on first use. */
    if (!old && node->origin == ORIGIN_STDLIB && native_item(node->dict, "__getattr__") &&
        PyType_Check(new))
        return true;
    if (strcmp(path, "tempfile.tempdir") == 0)
        return old == Py_None;
    /* A setting whose module was not imported yet. */
    if (node->object == Py_None && !old)
        return true;
    return is_listed(path) || (!old && is_cached_property(path, node)) ||
           is_library_cache(path, node);
}

bool harmless_import(PyObject *name, PyObject *module) {
    const char *text = native_text(name);
    const PyObject *spec = native_attribute(module, "__spec__");
    /* Some modules put parts of themselves there, as typing.io and pyexpat.errors are. */
    bool is_imported = (PyModule_Check(module) && spec && spec != Py_None) ||
                       (strchr(text, '.') && !native_attribute(module, "_mock_children"));
    return module != Py_None && is_imported && module_origin(text, module) != ORIGIN_PROJECT;
}
