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

static PyObject *tapped_cell;
static Tap *tap;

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

/* Exactly so, since a look-up on anything else in a closure could run the user's code. */
static bool is_function(PyObject *object) {
    static PyObject *function_type;
    if (!function_type)
        function_type = py_import("types", "FunctionType");
    return object && (PyObject *)Py_TYPE(object) == function_type;
}

static bool is_generator_test(PyObject *function, PyObject *wrapper, PyObject *name) {
    OWNED *code = py_peek(function, "__code__");
    if (!(py_number(code, "co_flags", 0) & MAKES_GENERATOR))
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
        if (is_function(inner) && inner != wrapper)
            found = is_generator_test(inner, wrapper, name) ? Py_NewRef(cell)
                                                            : find_cell(inner, name, depth - 1);
    }
    return found;
}

void dropped_watch(PyObject *test) {
    OWNED *name = py_peek(test, "_testMethodName");
    if (!name || !PyUnicode_Check(name))
        return;
    OWNED *method = PyObject_GetAttr((PyObject *)Py_TYPE(test), name);
    PyErr_Clear();
    if (!is_function(method) || !(tapped_cell = find_cell(method, name, DECORATOR_DEPTH)))
        return;
    OWNED *function = py_peek(tapped_cell, "cell_contents");
    tap = tap_new(function);
    py_put(tapped_cell, "cell_contents", Py_XNewRef((PyObject *)tap));
}

bool dropped_finish(void) {
    OWNED *cell = tapped_cell;
    OWNED *ended = (PyObject *)tap;
    const Tap *last = tap;
    tapped_cell = NULL;
    tap = NULL;
    if (!last)
        return false;
    py_put(cell, "cell_contents", Py_NewRef(last->function));
    return last->generator && last_instruction(last->generator) == last->first_instruction;
}
