#include "python/worker/py.h"

/* Interning is a third of the cost of a look-up, and names are mostly the same few literals. */
static PyObject *interned(const char *name) {
    static struct {
        PyObject *text;
        const char *bytes;
    } recent[251];
    __auto_type slot = &recent[(uintptr_t)name % COUNT_OF(recent)];
    if (!slot->bytes || strcmp(slot->bytes, name) != 0) {
        Py_XDECREF(slot->text);
        slot->text = PyUnicode_InternFromString(name);
        slot->bytes = slot->text ? PyUnicode_AsUTF8AndSize(slot->text, NULL) : NULL;
    }
    return Py_XNewRef(slot->text);
}

PyObject *py_peek(PyObject *object, const char *name) {
    /* An interned name finds the type's attribute cache; a fresh one would evict its entries. */
    OWNED *key = object ? interned(name) : NULL;
    PyObject *value = key ? PyObject_GetAttr(object, key) : NULL;
    if (!value)
        PyErr_Clear();
    return value;
}

bool py_flag(PyObject *object, const char *name) {
    OWNED *value = py_peek(object, name);
    int truth = value ? PyObject_IsTrue(value) : 0;
    PyErr_Clear();
    return truth > 0;
}

PyObject *py_loaded(const char *module) {
    OWNED *key = interned(module);
    PyObject *found = key ? PyDict_GetItem(PyImport_GetModuleDict(), key) : NULL;
    return found == Py_None ? NULL : Py_XNewRef(found);
}

PyObject *py_import(const char *module, const char *name) {
    OWNED *found = py_loaded(module);
    if (!found)
        found = PyImport_ImportModule(module);
    OWNED *key = found ? interned(name) : NULL;
    return key ? PyObject_GetAttr(found, key) : NULL;
}

PyObject *py_call(const char *module, const char *function, const char *format, ...) {
    va_list values;
    va_start(values, format);
    OWNED *args = Py_VaBuildValue(format, values);
    va_end(values);
    OWNED *callable = args ? py_import(module, function) : NULL;
    return callable ? PyObject_CallObject(callable, args) : NULL;
}

bool py_done(PyObject *result) {
    Py_XDECREF(result);
    return result != NULL;
}

void py_try(PyObject *result) {
    if (!py_done(result))
        PyErr_Clear();
}

PyObject *py_catch(void) {
    OWNED *type = NULL;
    OWNED *traceback = NULL;
    PyObject *value = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (value && traceback)
        PyException_SetTraceback(value, traceback);
    return value;
}

void py_add_str(Buf *out, PyObject *object) {
    OWNED *text = object ? PyObject_Str(object) : NULL;
    Py_ssize_t length = 0;
    const char *bytes = text ? PyUnicode_AsUTF8AndSize(text, &length) : NULL;
    if (bytes) {
        buf_add(out, bytes, (size_t)length);
        return;
    }
    PyErr_Clear();
    OWNED *escaped = text ? PyUnicode_AsEncodedString(text, "utf-8", "backslashreplace") : NULL;
    if (escaped)
        buf_add(out, PyBytes_AsString(escaped), (size_t)PyBytes_Size(escaped));
    else
        buf_add_text(out, "<unprintable>");
    PyErr_Clear();
}

PyObject *py_from_str(Str text) {
    return PyUnicode_DecodeFSDefaultAndSize(text.length ? text.at : "", (Py_ssize_t)text.length);
}

void py_add_attribute(Buf *out, PyObject *object, const char *name) {
    OWNED *value = py_peek(object, name);
    if (value && value != Py_None)
        py_add_str(out, value);
}

long py_number(PyObject *object, const char *name, long otherwise) {
    OWNED *value = py_peek(object, name);
    long number = value && PyLong_Check(value) ? PyLong_AsLong(value) : otherwise;
    PyErr_Clear();
    return number;
}

void py_put(PyObject *object, const char *name, PyObject *value) {
    OWNED *key = object && value ? interned(name) : NULL;
    if (!key || PyObject_SetAttr(object, key, value) != 0)
        PyErr_Clear();
    Py_XDECREF(value);
}

bool py_is_from(PyObject *function, const char *module) {
    OWNED *globals = py_peek(function, "__globals__");
    AUTO_BUF Buf home = {0};
    if (globals && PyDict_Check(globals))
        py_add_str(&home, PyDict_GetItemString(globals, "__name__"));
    return str_starts_with(buf_str(&home), module);
}

bool py_uses_name(PyObject *function, const char *name) {
    OWNED *code = py_peek(function, "__code__");
    OWNED *used = py_peek(code, "co_names");
    OWNED *wanted = interned(name);
    return used && PyTuple_Check(used) && PySequence_Contains(used, wanted) > 0;
}

bool py_is_function(PyObject *object) {
    static PyObject *function_type;
    if (!function_type)
        function_type = py_import("types", "FunctionType");
    return object && (PyObject *)Py_TYPE(object) == function_type;
}

PyObject *py_hook(PyObject *object, PyMethodDef *hook) {
    PyObject *old = py_peek(object, hook->ml_name);
    OWNED *home = py_peek(old, "__module__");
    if (old)
        py_put(object, hook->ml_name, PyCFunction_NewEx(hook, old, home));
    return old;
}
