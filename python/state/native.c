#include "python/state/native.h"

#include "python/state/shape.h"

PyObject *native_result(PyObject *result) {
    if (!result)
        PyErr_Clear();
    return result;
}

bool native_done(PyObject *result) {
    return py_done(native_result(result));
}

const char *native_text(PyObject *object) {
    if (!object || !PyUnicode_Check(object))
        return "";
    const char *text = PyUnicode_AsUTF8AndSize(object, NULL);
    if (!text)
        PyErr_Clear();
    return text ? text : "";
}

static int collect(PyObject *object, void *referents) {
    vec_push((Objects *)referents, object);
    return 0;
}

void native_referents(PyTypeObject *type, PyObject *object, Objects *referents) {
    traverseproc traverse = shape_traversal(type, object);
    if (traverse)
        traverse(object, collect, referents);
}

PyObject *native_item(PyObject *dict, const char *key) {
    return dict && PyDict_Check(dict) ? PyDict_GetItemString(dict, key) : NULL;
}

static int keep(PyObject *object, void *kept) {
    *(PyObject **)kept = object;
    return 0;
}

/* Takes a mapping proxy, and gives the dict behind it. */
static PyObject *behind(PyObject *proxy) {
    PyObject *dict = NULL;
    if (proxy)
        SLOT_OF(Py_TYPE(proxy), tp_traverse, traverseproc)(proxy, keep, &dict);
    Py_XDECREF(proxy);
    return dict;
}

static PyObject *type_descriptor(const char *name) {
    static PyObject *dict;
    if (!dict)
        dict = behind(py_peek((PyObject *)&PyType_Type, "__dict__"));
    return native_item(dict, name);
}

PyObject *native_class_dict(PyTypeObject *type) {
    return behind(native_read(type_descriptor("__dict__"), (PyObject *)type));
}

PyObject *native_dict(PyObject *object) {
    return object ? shape_dict(shape_of(object), object) : NULL;
}

PyObject *native_attribute(PyObject *object, const char *name) {
    return native_item(native_dict(object), name);
}

PyObject *native_module(const char *name) {
    return native_item(PyImport_GetModuleDict(), name);
}

/* Every class that a class statement makes has the same traversal. */
static bool is_written_in_python(PyTypeObject *type) {
    static void *traversal;
    if (!traversal) {
        OWNED *sample = PyObject_CallFunction((PyObject *)&PyType_Type, "s(){}", "Sample");
        traversal = sample ? PyType_GetSlot((PyTypeObject *)sample, Py_tp_traverse) : NULL;
    }
    return PyType_GetSlot(type, Py_tp_traverse) == traversal;
}

PyTypeObject *native_base(PyTypeObject *type) {
    while (type != &PyBaseObject_Type && is_written_in_python(type))
        type = PyType_GetSlot(type, Py_tp_base);
    return type;
}

PyObject *native_descriptor(PyTypeObject *type, const char *name) {
    for (type = native_base(type); type; type = PyType_GetSlot(type, Py_tp_base)) {
        PyObject *entry = native_item(native_class_dict(type), name);
        const PyTypeObject *kind = entry ? Py_TYPE(entry) : NULL;
        if (kind == &PyMethodDescr_Type || kind == &PyWrapperDescr_Type ||
            kind == &PyGetSetDescr_Type || kind == &PyMemberDescr_Type)
            return entry;
    }
    return NULL;
}

PyObject *native_read(PyObject *descriptor, PyObject *object) {
    if (!descriptor)
        return NULL;
    descrgetfunc get = SLOT_OF(Py_TYPE(descriptor), tp_descr_get, descrgetfunc);
    return native_result(get(descriptor, object, (PyObject *)Py_TYPE(object)));
}

bool native_write(PyObject *descriptor, PyObject *object, PyObject *value) {
    descrsetfunc set = descriptor ? SLOT_OF(Py_TYPE(descriptor), tp_descr_set, descrsetfunc) : NULL;
    bool written = set && set(descriptor, object, value) == 0;
    PyErr_Clear();
    return written;
}

PyObject *native_get(PyObject *object, const char *name) {
    return object ? native_read(native_descriptor(Py_TYPE(object), name), object) : NULL;
}

static PyObject *call(PyObject *callable, const char *format, va_list values) {
    OWNED *args = callable ? Py_VaBuildValue(format, values) : NULL;
    return native_result(args ? PyObject_CallObject(callable, args) : NULL);
}

PyObject *native_method(PyObject *object, const char *name, const char *format, ...) {
    OWNED *method = native_get(object, name);
    va_list values;
    va_start(values, format);
    PyObject *result = call(method, format, values);
    va_end(values);
    return result;
}

static PyObject *defined_function(PyObject *module, const char *name) {
    const PyModuleDef *definition =
        module && PyModule_Check(module) ? PyModule_GetDef(module) : NULL;
    for (PyMethodDef *row = definition ? definition->m_methods : NULL; row && row->ml_name; row++)
        if (strcmp(row->ml_name, name) == 0)
            return PyCFunction_NewEx(row, module, NULL);
    return NULL;
}

PyObject *native_function(const char *module, const char *name, const char *format, ...) {
    OWNED *function = defined_function(native_module(module), name);
    va_list values;
    va_start(values, format);
    PyObject *result = call(function, format, values);
    va_end(values);
    return result;
}

void native_class_name(Buf *out, PyTypeObject *type) {
    OWNED *module = native_read(type_descriptor("__module__"), (PyObject *)type);
    OWNED *name = native_read(type_descriptor("__qualname__"), (PyObject *)type);
    buf_format(out, "%s.%s", native_text(module), native_text(name));
}

bool native_is(PyObject *object, const char *name) {
    return object && strcmp(shape_of(object)->name, name) == 0;
}
