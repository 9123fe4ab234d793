#include "python/worker/dropped.h"

enum {
    DECORATOR_DEPTH = 8,
    MAKES_GENERATOR = 0x20 | 0x200, /* CO_GENERATOR and CO_ASYNC_GENERATOR */
};

/* Stands in for a generator function, even to isinstance, and keeps what that last returned. */
typedef struct {
    PyObject base;
    PyObject *function, *generator;
    long first_instruction;
} Tap;

/* The attribute that the tap has taken the place of. */
static struct {
    PyObject *holder, *name;
    bool was_inherited;
    Tap *tap;
} tapped;

/* How far a generator has run; LONG_MIN once it has finished. */
static long last_instruction(PyObject *generator) {
    OWNED *frame = py_peek(generator, "gi_frame");
    if (!frame)
        frame = py_peek(generator, "ag_frame");
    return py_number(frame, "f_lasti", LONG_MIN);
}

static PyObject *tap_call(Tap *self, PyObject *args, PyObject *keywords) {
    PyObject *generator = PyObject_Call(self->function, args, keywords);
    if (generator) {
        OWNED *earlier = self->generator;
        self->generator = Py_NewRef(generator);
        self->first_instruction = last_instruction(generator);
    }
    return generator;
}

static PyObject *tap_get(Tap *self, PyObject *name) {
    return PyObject_GetAttr(self->function, name);
}

static int tap_set(Tap *self, PyObject *name, PyObject *value) {
    return PyObject_SetAttr(self->function, name, value);
}

static Py_hash_t tap_hash(Tap *self) {
    return PyObject_Hash(self->function);
}

static PyObject *tap_compare(Tap *self, PyObject *other, int operation) {
    return PyObject_RichCompare(self->function, other, operation);
}

static void tap_free(Tap *self) {
    OWNED *type = (PyObject *)Py_TYPE((PyObject *)self);
    Py_XDECREF(self->function);
    Py_XDECREF(self->generator);
    PyObject_Free(self);
}

static Tap *tap_new(PyObject *function) {
    static PyType_Slot slots[] = {{Py_tp_call, tap_call},
                                  {Py_tp_getattro, tap_get},
                                  {Py_tp_setattro, tap_set},
                                  {Py_tp_hash, tap_hash},
                                  {Py_tp_richcompare, tap_compare},
                                  {Py_tp_dealloc, tap_free},
                                  {0}};
    static PyType_Spec spec = {"_ostraka.function", sizeof(Tap), .slots = slots};
    static PyObject *type;
    if (!type)
        type = PyType_FromSpec(&spec);
    Tap *made = type ? (Tap *)PyType_GenericAlloc((PyTypeObject *)type, 0) : NULL;
    if (made)
        made->function = Py_NewRef(function);
    return made;
}

static bool makes_generator(PyObject *function) {
    OWNED *code = py_is_function(function) ? py_peek(function, "__code__") : NULL;
    return py_number(code, "co_flags", 0) & MAKES_GENERATOR;
}

static bool is_generator_test(PyObject *function, PyObject *wrapper, PyObject *name) {
    if (!makes_generator(function))
        return false;
    OWNED *own_name = py_peek(function, "__name__");
    OWNED *wrapped = py_peek(wrapper, "__wrapped__");
    return wrapped == function || PyUnicode_Compare(own_name, name) == 0;
}

/* The cell, at any depth of decorators, that holds the test's own generator function; or NULL. */
static PyObject *find_cell(PyObject *wrapper, PyObject *name, int depth) {
    OWNED *cells = depth ? py_peek(wrapper, "__closure__") : NULL;
    PyObject *found = NULL;
    for (Py_ssize_t i = 0; !found && cells && cells != Py_None && i < PyTuple_Size(cells); i++) {
        PyObject *cell = PyTuple_GetItem(cells, i);
        OWNED *inner = py_peek(cell, "cell_contents");
        if (py_is_function(inner) && inner != wrapper)
            found = is_generator_test(inner, wrapper, name) ? Py_NewRef(cell)
                                                            : find_cell(inner, name, depth - 1);
    }
    return found;
}

static void tap_attribute(PyObject *holder, const char *name, bool is_inherited) {
    OWNED *function = py_peek(holder, name);
    if (!function || !(tapped.tap = tap_new(function)))
        return;
    tapped.holder = Py_NewRef(holder);
    tapped.name = PyUnicode_FromString(name);
    tapped.was_inherited = is_inherited;
    py_put(holder, name, Py_NewRef((PyObject *)tapped.tap));
}

static void tap_method(PyObject *test, PyObject *name) {
    OWNED *attributes = py_peek(test, "__dict__");
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    /* Tornado keeps a wrapper of its own there, which checks what the method returns. */
    if (text && attributes && PyDict_Check(attributes) && !PyDict_GetItem(attributes, name))
        tap_attribute(test, text, true);
}

void dropped_watch(PyObject *test) {
    OWNED *name = py_peek(test, "_testMethodName");
    if (!name || !PyUnicode_Check(name))
        return;
    OWNED *method = PyObject_GetAttr((PyObject *)Py_TYPE(test), name);
    PyErr_Clear();
    bool is_bare = PyUnicode_CompareWithASCIIString(name, "runTest") == 0;
    OWNED *bare = is_bare ? py_peek(test, "_testFunc") : NULL; /* of a FunctionTestCase */
    OWNED *cell = py_is_function(method) ? find_cell(method, name, DECORATOR_DEPTH) : NULL;
    if (cell)
        tap_attribute(cell, "cell_contents", false);
    else if (makes_generator(bare))
        tap_attribute(test, "_testFunc", false);
    else if (makes_generator(method))
        tap_method(test, name);
    PyErr_Clear();
}

bool dropped_finish(void) {
    const Tap *tap = tapped.tap;
    if (!tap)
        return false;
    OWNED *holder = tapped.holder;
    OWNED *name = tapped.name;
    OWNED *ended = (PyObject *)tap;
    tapped.tap = NULL;
    if (PyObject_SetAttr(holder, name, tapped.was_inherited ? NULL : tap->function) != 0)
        PyErr_Clear();
    return tap->generator && last_instruction(tap->generator) == tap->first_instruction;
}
