#include "python/worker/package.h"

#include "core/ids/id.h"
#include "python/worker/activity.h"
#include "python/worker/fixtures.h"
#include "python/worker/hooks.h"
#include "python/worker/settings.h"
#include "python/worker/turn.h"

static bool is_imported;

void package_start(PyObject *module) {
    /* A plain object, since tools expect finders to be classes or instances. */
    OWNED *finder =
        PyObject_CallFunction((PyObject *)&PyType_Type, "s(){sssN}", "PackageFinder", "__module__",
                              "_ostraka", "find_spec", py_peek(module, "find_spec"));
    if (!finder || PyList_Insert(PySys_GetObject("meta_path"), 0, finder) != 0)
        PyErr_Clear();
}

bool package_is_imported(void) {
    return is_imported;
}

PyObject *package_find_spec(UNUSED PyObject *module, PyObject *args, UNUSED PyObject *keywords) {
    PyObject *name = PyTuple_Size(args) > 0 ? PyTuple_GetItem(args, 0) : Py_None;
    if (PyUnicode_Check(name) && !hooks_note_import(name))
        return NULL;
    if (!PyUnicode_Check(name) || PyUnicode_CompareWithASCIIString(name, "ostraka") != 0)
        return py_none();
    is_imported = true;
    /* sys.path is left alone until now. Processes that multiprocessing spawns inherit it. */
    OWNED *folder = py_from_str(str(settings.text[SET_PACKAGE]));
    OWNED *finder = py_import("importlib.machinery", "PathFinder");
    if (!finder || PyList_Append(PySys_GetObject("path"), folder) != 0)
        return NULL;
    return PyObject_CallMethod(finder, "find_spec", "O[O]", name, folder);
}

static PyObject *pair(Str class_name, Str test_name) {
    return Py_BuildValue("(NN)", py_from_str(class_name), py_from_str(test_name));
}

PyObject *package_current(UNUSED PyObject *module, UNUSED PyObject *nothing) {
    AUTO_BUF Buf id = {0}, class_name = {0};
    if (!turn_test()) {
        Activity activity = activity_current();
        id_unspell(&id, activity_name());
        bool in_fixture = activity >= ACTIVITY_MODULE_SETUP && activity <= ACTIVITY_MODULE_TEARDOWN;
        return in_fixture ? pair(buf_str(&id), str("")) : py_none();
    }
    id_unspell(&id, turn_id());
    fixtures_add_class_name(&class_name, (PyObject *)Py_TYPE(turn_test()));
    buf_add_char(&class_name, '.');
    Str whole = buf_str(&id), parent = id_parent(whole);
    if (str_starts_with(whole, class_name.at))
        parent.length = class_name.length - 1;
    if (parent.length == whole.length)
        return pair(whole, whole);
    return pair(parent, str(whole.at + parent.length + 1));
}

PyObject *package_attach(UNUSED PyObject *module, PyObject *folder) {
    OWNED *path = NULL;
    if (!PyUnicode_FSConverter(folder, &path))
        return NULL;
    if (!link_is_stray())
        SEND(ON_FOLDER, !turn_test(), activity_position(), .text = {str(PyBytes_AsString(path))});
    return py_none();
}

PyObject *package_say(UNUSED PyObject *module, PyObject *line) {
    AUTO_BUF Buf text = {0};
    py_add_str(&text, line);
    if (!link_is_stray())
        SEND(ON_NOTICE, NOTICE_URGENT, NO_INDEX, .text = {buf_str(&text)});
    return py_none();
}
