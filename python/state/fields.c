#include "python/state/fields.h"

#include <dlfcn.h>

enum {
    LARGEST_BUFFER = 1 << 20 /* of larger ones, only this many bytes are watched */
};

static PyObject *get_by_method(const Field *field, PyObject *object) {
    return native_method(object, field->getter, "()");
}

static bool set_by_method(const Field *field, PyObject *object, PyObject *value) {
    return value && native_done(native_method(object, field->setter, "(O)", value));
}

static PyObject *get_attribute(const Field *field, PyObject *object) {
    return native_get(object, field->getter);
}

static bool set_attribute(const Field *field, PyObject *object, PyObject *value) {
    return value && native_write(native_descriptor(Py_TYPE(object), field->getter), object, value);
}

/* For what can only be emptied, released or rolled back. */
static bool reset(const Field *field, PyObject *object, PyObject *value) {
    return value != Py_True && native_done(native_method(object, field->setter, "()"));
}

PyObject *fields_cache_dict(PyObject *cache) {
    AUTO_VEC Objects referents = {0};
    native_referents(native_base(Py_TYPE(cache)), cache, &referents);
    const PyObject *attributes = native_dict(cache);
    /* Cached results, which may be dicts too, come first. */
    for (size_t i = referents.count; i--;)
        if (PyDict_CheckExact(referents.at[i]) && referents.at[i] != attributes)
            return referents.at[i];
    return NULL;
}

static PyObject *get_cache_size(UNUSED const Field *field, PyObject *cache) {
    PyObject *dict = fields_cache_dict(cache);
    return dict ? PyLong_FromSsize_t(PyDict_Size(dict)) : NULL;
}

/* Only a token can unset a variable, so go on in a context that has all the others. */
static bool unset_variable(PyObject *variable) {
    OWNED *old = py_call("_contextvars", "copy_context", "()");
    OWNED *items = old ? PyMapping_Items(old) : NULL;
    OWNED *fresh = items ? PyObject_CallNoArgs((PyObject *)Py_TYPE(old)) : NULL;
    /* Outside the stable ABI, and so looked up rather than linked. */
    int (*enter)(PyObject *) = dlsym(RTLD_DEFAULT, "PyContext_Enter");
    if (!fresh || !enter || enter(fresh))
        return false;
    for (Py_ssize_t i = 0; i < PyList_Size(items); i++) {
        PyObject *item = PyList_GetItem(items, i), *other = PyTuple_GetItem(item, 0);
        if (other != variable)
            py_try(native_method(other, "set", "(O)", PyTuple_GetItem(item, 1)));
    }
    return true;
}

static bool set_variable(const Field *field, PyObject *variable, PyObject *value) {
    return value ? set_by_method(field, variable, value) : unset_variable(variable);
}

static bool set_locked(const Field *field, PyObject *lock, PyObject *value) {
    if (value == Py_True)
        return native_done(native_method(lock, "acquire", "(O)", Py_False));
    return reset(field, lock, value);
}

static PyObject *get_bytearray(UNUSED const Field *field, PyObject *array) {
    return PyBytes_FromStringAndSize(PyByteArray_AsString(array),
                                     MIN(PyByteArray_Size(array), LARGEST_BUFFER));
}

static bool set_bytearray(UNUSED const Field *field, PyObject *array, PyObject *bytes) {
    Py_ssize_t size = bytes ? PyBytes_Size(bytes) : -1;
    bool is_head = size == LARGEST_BUFFER && PyByteArray_Size(array) >= size;
    if (size < 0 || (!is_head && PyByteArray_Resize(array, size)))
        return false;
    memcpy(PyByteArray_AsString(array), PyBytes_AsString(bytes), (size_t)size);
    return true;
}

static bool set_array(UNUSED const Field *field, PyObject *array, PyObject *bytes) {
    OWNED *all = PySlice_New(NULL, NULL, NULL);
    return bytes && all && native_done(native_method(array, "__delitem__", "(O)", all)) &&
           native_done(native_method(array, "frombytes", "(O)", bytes));
}

static PyObject *get_ndarray(const Field *field, PyObject *array) {
    OWNED *size = native_get(array, "nbytes");
    return size && PyLong_AsSsize_t(size) <= LARGEST_BUFFER ? get_by_method(field, array) : NULL;
}

/* What a stream holds and where it stands go together: neither can be put back alone. */
static PyObject *get_stream(const Field *field, PyObject *stream) {
    OWNED *contents = get_by_method(field, stream);
    OWNED *position = native_method(stream, "tell", "()");
    return contents && position ? PyTuple_Pack(2, contents, position) : NULL;
}

static bool set_stream(UNUSED const Field *field, PyObject *stream, PyObject *value) {
    return value && native_done(native_method(stream, "seek", "(i)", 0)) &&
           native_done(native_method(stream, "truncate", "()")) &&
           native_done(native_method(stream, "write", "(O)", PyTuple_GetItem(value, 0))) &&
           native_done(native_method(stream, "seek", "(O)", PyTuple_GetItem(value, 1)));
}

/* Only its repr tells where a counter stands, and that asks its numbers for theirs. */
static PyObject *get_count(const Field *field, PyObject *counter) {
    AUTO_VEC Objects numbers = {0};
    native_referents(native_base(Py_TYPE(counter)), counter, &numbers);
    vec_each (number, &numbers)
        if (!PyLong_CheckExact(*number) && !PyType_Check(*number))
            return NULL;
    OWNED *repr = get_by_method(field, counter);
    const char *start = strchr(native_text(repr), '(');
    return start ? PyLong_FromLongLong(strtoll(start + 1, NULL, 10)) : NULL;
}

/* Nothing winds a counter back. Its first word is the count, which is checked before writing. */
static bool set_count(const Field *field, PyObject *counter, PyObject *value) {
    OWNED *now = get_count(field, counter);
    Py_ssize_t *count = (Py_ssize_t *)(counter + 1);
    if (!value || !now || *count == PY_SSIZE_T_MAX || *count != PyLong_AsSsize_t(now))
        return false;
    *count = PyLong_AsSsize_t(value);
    return true;
}

/* Moves an iterator over a list or tuple that is not used up yet. */
static bool set_remaining(const Field *field, PyObject *iterator, PyObject *value) {
    OWNED *now = get_by_method(field, iterator);
    OWNED *recipe = native_method(iterator, "__reduce__", "()");
    if (!value || !now || !recipe || PyTuple_Size(recipe) != 3)
        return false;
    Py_ssize_t position = PyLong_AsSsize_t(PyTuple_GetItem(recipe, 2));
    return native_done(native_method(iterator, "__setstate__", "(n)",
                                     position + PyLong_AsSsize_t(now) - PyLong_AsSsize_t(value)));
}

static PyObject *get_progress(UNUSED const Field *field, PyObject *generator) {
    OWNED *frame = native_get(generator, "gi_frame");
    return native_get(frame, "f_lasti");
}

PyObject *fields_get_signals(const Field *field, PyObject *context) {
    OWNED *name = PyUnicode_InternFromString(field->getter);
    getattrofunc get = SLOT_OF(native_base(Py_TYPE(context)), tp_getattro, getattrofunc);
    OWNED *view = name ? native_result(get(context, name)) : NULL;
    OWNED *dict = view ? native_result(PyObject_CallMethod(view, "copy", NULL)) : NULL;
    OWNED *set = dict && PyDict_Check(dict) ? PyList_New(0) : NULL;
    PyObject *signal, *value;
    for (Py_ssize_t at = 0; set && PyDict_Next(dict, &at, &signal, &value);)
        if (value == Py_True)
            PyList_Append(set, signal);
    return set ? PyList_AsTuple(set) : NULL;
}

bool fields_set_signals(const Field *field, PyObject *context, PyObject *signals) {
    OWNED *view = signals ? py_peek(context, field->getter) : NULL;
    OWNED *all = view ? PySequence_List(view) : NULL;
    for (Py_ssize_t i = 0; all && i < PyList_Size(all); i++) {
        PyObject *signal = PyList_GetItem(all, i);
        if (PyObject_SetItem(view, signal,
                             PySequence_Contains(signals, signal) ? Py_True : Py_False))
            return false;
    }
    return all != NULL;
}

/* The rows of one class are neighbours. */
static const Field fields[] = {
    {"functools._lru_cache_wrapper", ".cache_info().currsize", get_cache_size, reset,
     .setter = "cache_clear"},
    {"_random.Random", ".getstate()", get_by_method, set_by_method, "getstate", "setstate"},
    {"_contextvars.ContextVar", ".get()", get_by_method, set_variable, "get", "set"},
    {"_thread.lock", ".locked()", get_by_method, set_locked, "locked", "release"},
    {"_thread.RLock", "._is_owned()", get_by_method, set_locked, "_is_owned", "_release_save"},
    {"builtins.bytearray", "", get_bytearray, set_bytearray},
    {"array.array", ".tobytes()", get_by_method, set_array, "tobytes"},
    {"numpy.ndarray", ".tobytes()", get_ndarray, NULL, "tobytes"},
    {"_io.StringIO", ".getvalue()", get_stream, set_stream, "getvalue"},
    {"_io.BytesIO", ".getvalue()", get_stream, set_stream, "getvalue"},
    {"_io.TextIOWrapper", ".closed", get_attribute, NULL, "closed"},
    {"itertools.count", "", get_count, set_count, "__repr__"},
    {"builtins.list_iterator", ".__length_hint__()", get_by_method, set_remaining,
     "__length_hint__"},
    {"builtins.tuple_iterator", ".__length_hint__()", get_by_method, set_remaining,
     "__length_hint__"},
    {"builtins.range_iterator", ".__length_hint__()", get_by_method, NULL, "__length_hint__"},
    {"builtins.generator", ".gi_frame.f_lasti", get_progress},
    {"_queue.SimpleQueue", ".qsize()", get_by_method, NULL, "qsize"},
    {"sqlite3.Connection", ".in_transaction", get_attribute, reset, "in_transaction", "rollback"},
    {"sqlite3.Connection", ".total_changes", get_attribute, NULL, "total_changes"},
    {"decimal.Context", ".prec", get_attribute, set_attribute, "prec"},
    {"decimal.Context", ".rounding", get_attribute, set_attribute, "rounding"},
    {"decimal.Context", ".Emin", get_attribute, set_attribute, "Emin"},
    {"decimal.Context", ".Emax", get_attribute, set_attribute, "Emax"},
    {"decimal.Context", ".capitals", get_attribute, set_attribute, "capitals"},
    {"decimal.Context", ".clamp", get_attribute, set_attribute, "clamp"},
    {"decimal.Context", ".traps", fields_get_signals, fields_set_signals, "traps"},
};

Fields fields_of_class(const char *name) {
    Fields found = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (strcmp(fields[i].owner, name) == 0 && !found.count++)
            found.at = &fields[i];
    return found;
}
