#include "python/worker/discover.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/ids/id.h"
#include "python/worker/loader.h"
#include "python/worker/problem.h"
#include "python/worker/settings.h"
#include "python/worker/shelf.h"

static const char *pattern(void) {
    return settings.text[SET_PATTERN] ? settings.text[SET_PATTERN] : "test*.py";
}

static char *absolute(const char *path) {
    OWNED *result = py_call("os.path", "abspath", "(N)", py_from_str(str(path)));
    OWNED *bytes = result ? PyUnicode_EncodeFSDefault(result) : NULL;
    if (!bytes)
        problem_fatal("find the working directory");
    return xstrdup(PyBytes_AsString(bytes));
}

static void put_on_path(const char *folder) {
    OWNED *entry = py_from_str(str(folder));
    PyObject *path = PySys_GetObject("path");
    if (path && PySequence_Contains(path, entry) == 0)
        PyList_Insert(path, 0, entry);
    PyErr_Clear();
}

static bool is_file_target(const char *target) {
    return str_ends_with(str(target), ".py") && file_exists(target);
}

/* The folder that a target's module names count from. */
static char *top_of(const char *target) {
    if (settings.text[SET_TOP] || file_is_folder(target))
        return absolute(settings.text[SET_TOP] ? settings.text[SET_TOP] : target);
    char *path = absolute(target);
    const char *within = path_within(path, settings.start_folder);
    /* A file whose path cannot be spelt as a module's name is imported from its own folder. */
    if (is_file_target(target) && (!within || strchr(within, '.') != strrchr(within, '.'))) {
        *strrchr(path, '/') = '\0';
        return path;
    }
    free(path);
    return xstrdup(settings.start_folder);
}

static char *dotted_name(const char *target, const char *top) {
    if (!is_file_target(target))
        return xstrdup(target);
    AUTO_FREE char *path = absolute(target);
    const char *within = path_within(path, top);
    char *name = xstrdup(within ? within : path);
    *strrchr(name, '.') = '\0';
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '.';
    return name;
}

void discover_paths(void) {
    vec_each (target, &settings.targets) {
        AUTO_FREE char *top = top_of(*target);
        put_on_path(top);
    }
}

/* For a name that its module or class lacks, tells which was probably meant. */
static void suggest_attribute(const Shelved *stub) {
    if (!stub->is_stub || !PyErr_GivenExceptionMatches(stub->test, PyExc_AttributeError))
        return;
    OWNED *owner = py_peek(stub->test, "obj");
    OWNED *names = owner ? PyObject_Dir(owner) : NULL;
    AUTO_BUF Buf missing = {0};
    py_add_attribute(&missing, stub->test, "name");
    Nearest nearest = {.word = buf_text(&missing)};
    for (Py_ssize_t i = 0; names && i < PyList_Size(names); i++) {
        const char *name = PyUnicode_AsUTF8AndSize(PyList_GetItem(names, i), NULL);
        if (name)
            nearest_offer(&nearest, name);
    }
    PyErr_Clear();
    if (nearest.best && missing.length)
        activity_notice(NO_INDEX, "there is no '%s'; did you mean '%s'?", nearest.word,
                        nearest.best);
}

/* Shelves what a call of the loader returned or raised. */
static void shelve(PyObject *loaded, Str name, Str name_if_raised) {
    OWNED *suite = loaded;
    OWNED *exception = suite ? NULL : py_catch();
    if (suite)
        shelf_add(suite, name);
    else
        shelf_add_stub(name_if_raised, exception);
}

static void load_name(PyObject *loader, Str name) {
    OWNED *text = py_from_str(name);
    shelve(loader_announce(text) ? PyObject_CallMethod(loader, "loadTestsFromName", "O", text)
                                 : NULL,
           name, name);
}

static void load_folder(PyObject *loader, const char *folder, const char *top) {
    activity_end(0);
    PyObject *suite = PyObject_CallMethod(loader, "discover", "NNN", py_from_str(str(folder)),
                                          py_from_str(str(pattern())), py_from_str(str(top)));
    if (!suite && activity_current() != ACTIVITY_IMPORT) {
        AUTO_FREE char *doing = xformat("discover tests in %s from %s", folder, top);
        problem_fatal(doing);
    }
    shelve(suite, str(""), activity_name());
}

/* Twisted's tests leave a folder that is named after their module. */
static bool also_names_module(Str folder) {
    if (str_starts_with(folder, ".") || !strchr(folder.at, '.') || strchr(folder.at, '/'))
        return false;
    OWNED *spec = py_call("importlib.util", "find_spec", "(N)", py_from_str(folder));
    PyErr_Clear();
    return spec && spec != Py_None;
}

static void load_target(PyObject *loader, const char *target, const char *top) {
    put_on_path(top);
    uint32_t before = shelf_count();
    bool is_folder = file_is_folder(target);
    if (is_folder)
        load_folder(loader, target, top);
    if (!is_folder || (shelf_count() == before && also_names_module(str(target)))) {
        AUTO_FREE char *name = dotted_name(target, top);
        load_name(loader, str(name));
        if (shelf_count() == before + 1)
            suggest_attribute(shelf_at(before));
    }
    if (shelf_count() == before)
        SEND(ON_EMPTY, .text = {str(target)});
}

void discover_targets(void) {
    PyObject *loader = loader_open(NULL);
    vec_each (target, &settings.targets) {
        /* An import may have changed directory. */
        if (target > settings.targets.at && chdir(settings.start_folder) != 0)
            problem_fatal("return to the working directory");
        AUTO_FREE char *top = top_of(*target);
        load_target(loader, *target, top);
    }
    loader_close();
    activity_end(0);
}

bool discover_name(Str id) {
    AUTO_BUF Buf name = {0};
    id_unspell(&name, id);
    uint32_t before = shelf_count();
    load_name(loader_open(buf_text(&name)), buf_str(&name));
    if (loader_close())
        return false;
    if (shelf_count() == before) {
        OWNED *exception = PyObject_CallFunction(PyExc_LookupError, "s", "this holds no tests");
        shelf_add_stub(buf_str(&name), exception);
    }
    return true;
}

void discover_module(Str name) {
    PyObject *loader = loader_open(NULL);
    OWNED *module = PyObject_CallMethod(loader, "_get_module_from_name", "N", py_from_str(name));
    OWNED *load = module ? PyObject_GetAttrString(loader, "loadTestsFromModule") : NULL;
    OWNED *args = load ? Py_BuildValue("(O)", module) : NULL;
    OWNED *keywords = args ? Py_BuildValue("{sN}", "pattern", py_from_str(str(pattern()))) : NULL;
    shelve(keywords ? PyObject_Call(load, args, keywords) : NULL, name, name);
    loader_close();
}
