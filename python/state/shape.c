#include "python/state/shape.h"

#include "python/state/pointers.h"

enum {
    LEAF = 1,
    FROZEN = 2,
    PER_THREAD = 4,
    ONLY_LISTED = 8, /* its other members are noise */
};

typedef struct {
    const char *name;
    Holds holds;
    unsigned traits;
    const char *getters; /* beside its members; separated by spaces */
} Known;

static const Known known[] = {
    {"builtins.object", HOLDS_NOTHING},
    {"builtins.dict", HOLDS_DICT},
    {"collections.defaultdict", HOLDS_DICT},
    {"collections.OrderedDict", HOLDS_ORDERED_DICT},
    {"builtins.list", HOLDS_LIST},
    {"builtins.tuple", HOLDS_TUPLE, FROZEN},
    {"collections.deque", HOLDS_DEQUE},
    {"builtins.set", HOLDS_SET},
    {"builtins.frozenset", HOLDS_SET, FROZEN},
    {"functools._lru_cache_wrapper", HOLDS_CACHE},
    {"builtins.module", HOLDS_NOTHING, ONLY_LISTED},
    {"builtins.type", HOLDS_NOTHING, ONLY_LISTED, "__bases__ __name__"},
    {"builtins.function", HOLDS_NOTHING, ONLY_LISTED,
     "__closure__ __defaults__ __kwdefaults__ __code__"},
    {"builtins.cell", HOLDS_NOTHING, 0, "cell_contents"},
    {"builtins.method", HOLDS_NOTHING, FROZEN, "__func__ __self__"},
    {"builtins.builtin_function_or_method", HOLDS_NOTHING, FROZEN | ONLY_LISTED, "__self__"},
    {"builtins.method-wrapper", HOLDS_NOTHING, FROZEN | ONLY_LISTED, "__self__"},
    {"builtins.property", HOLDS_NOTHING, FROZEN | ONLY_LISTED, "fget fset fdel"},
    {"builtins.staticmethod", HOLDS_NOTHING, FROZEN | ONLY_LISTED, "__func__"},
    {"builtins.classmethod", HOLDS_NOTHING, FROZEN | ONLY_LISTED, "__func__"},
    {"builtins.mappingproxy", HOLDS_UNNAMED, FROZEN},
    {"functools.partial", HOLDS_NOTHING},
    {"_thread._local", HOLDS_NOTHING, PER_THREAD},
    {"_contextvars.ContextVar", HOLDS_NOTHING},
    {"_io.StringIO", HOLDS_NOTHING},
    {"_io.BytesIO", HOLDS_NOTHING},
    {"_io.TextIOWrapper", HOLDS_NOTHING, ONLY_LISTED},
    {"_io.BufferedReader", HOLDS_NOTHING, ONLY_LISTED},
    {"_io.BufferedWriter", HOLDS_NOTHING, ONLY_LISTED},
    {"_io.BufferedRandom", HOLDS_NOTHING, ONLY_LISTED},
    {"sqlite3.Connection", HOLDS_NOTHING, ONLY_LISTED, "row_factory text_factory"},
    {"decimal.Context", HOLDS_NOTHING},
    {"builtins.code", .traits = LEAF},
    {"builtins.frame", .traits = LEAF},
    {"builtins.traceback", .traits = LEAF},
    {"builtins.complex", .traits = LEAF},
    {"builtins.range", .traits = LEAF},
    {"builtins.lazy_import", .traits = LEAF},
    {"builtins.getset_descriptor", .traits = LEAF},
    {"builtins.member_descriptor", .traits = LEAF},
    {"builtins.method_descriptor", .traits = LEAF},
    {"builtins.classmethod_descriptor", .traits = LEAF},
    {"builtins.wrapper_descriptor", .traits = LEAF},
    {"builtins.weakref", .traits = LEAF},
    {"weakref.ReferenceType", .traits = LEAF},
    {"_abc._abc_data", .traits = LEAF},
    {"_collections._tuplegetter", .traits = LEAF},
    {"collections._tuplegetter", .traits = LEAF},
    {"re.Pattern", .traits = LEAF},
};

static VEC(Shape *) shapes;
static Pointers shape_index;

traverseproc shape_traversal(PyTypeObject *type, PyObject *object) {
    inquiry is_collected = SLOT_OF(type, tp_is_gc, inquiry);
    if (!PyType_IS_GC(type) || (is_collected && !is_collected(object)))
        return NULL;
    return SLOT_OF(type, tp_traverse, traverseproc);
}

static const Known *find_known(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(known[i].name, name) == 0)
            return &known[i];
    return NULL;
}

static void add_members(Shape *shape) {
    PyObject *dict = native_class_dict(shape->type), *name, *entry;
    for (Py_ssize_t at = 0; dict && PyDict_Next(dict, &at, &name, &entry);)
        if (Py_IS_TYPE(entry, &PyMemberDescr_Type) && !str_ends_with(str(native_text(name)), "__"))
            vec_push(&shape->descriptors, Py_NewRef(entry));
}

static void add_getter(Shape *shape, const char *name) {
    PyObject *getter = native_descriptor(shape->type, name);
    if (getter)
        vec_push(&shape->descriptors, Py_NewRef(getter));
}

static void inherit(Shape *shape, const Shape *base) {
    shape->holds = base->holds;
    shape->per_thread = base->per_thread;
    shape->fields = base->fields;
    vec_each (descriptor, &base->descriptors)
        vec_push(&shape->descriptors, Py_NewRef(*descriptor));
}

static void describe_c_class(Shape *shape) {
    const Known *row = find_known(shape->name);
    unsigned traits = row ? row->traits : 0;
    if (row)
        shape->holds = row->holds;
    else if (shape->holds == HOLDS_NOTHING && PyType_IS_GC(shape->type) &&
             !PyType_IsSubtype(shape->type, &PyType_Type))
        shape->holds = HOLDS_UNNAMED;
    /* A struct sequence's members repeat its items. */
    if (!(traits & (ONLY_LISTED | LEAF)) && shape->holds != HOLDS_TUPLE)
        add_members(shape);
    for (Str rest = str(row ? row->getters : NULL), word; str_next(&rest, ' ', &word);) {
        AUTO_FREE char *name = str_copy(word);
        add_getter(shape, name);
    }
    Fields fields = fields_of_class(shape->name);
    if (fields.count)
        shape->fields = fields;
    shape->per_thread |= (traits & PER_THREAD) != 0;
    shape->frozen = traits & FROZEN;
    shape->leaf = traits & LEAF;
}

static Py_ssize_t dict_offset(PyTypeObject *type) {
    OWNED *offset =
        native_read(native_descriptor(&PyType_Type, "__dictoffset__"), (PyObject *)type);
    return offset ? PyLong_AsSsize_t(offset) : 0;
}

static Shape *new_shape(PyTypeObject *type) {
    Shape *shape = xcalloc(1, sizeof *shape);
    AUTO_BUF Buf name = {0};
    native_class_name(&name, type);
    Py_INCREF((PyObject *)type);
    *shape = (Shape){.type = type, .name = buf_take(&name), .dict_offset = dict_offset(type)};
    PyTypeObject *base = PyType_GetSlot(type, Py_tp_base), *c_class = native_base(type);
    if (base)
        inherit(shape, shape_of_type(base));
    if (c_class == type) {
        describe_c_class(shape);
    } else {
        add_members(shape);
        if (base == c_class)
            add_getter(shape, "__class__");
    }
    shape->polled = shape->per_thread || (shape->fields.count && shape->holds != HOLDS_CACHE);
    shape->leaf |=
        !shape->holds && !shape->dict_offset && !shape->descriptors.count && !shape->polled;
    return shape;
}

const Shape *shape_of_type(PyTypeObject *type) {
    uint32_t index = pointers_find(&shape_index, type);
    if (index != NO_INDEX)
        return shapes.at[index];
    Shape *shape = new_shape(type);
    pointers_add(&shape_index, type, (uint32_t)shapes.count);
    vec_push(&shapes, shape);
    return shape;
}

/* A thread's first look at a threading.local calls its __init__, so look only if some thread has
 * a dict there. */
static PyObject *thread_dict(const Shape *shape, PyObject *object) {
    PyTypeObject *base = native_base(shape->type);
    AUTO_VEC Objects referents = {0};
    native_referents(base, object, &referents);
    vec_each (referent, &referents) {
        PyObject *key, *value;
        Py_ssize_t at = 0;
        if (PyDict_CheckExact(*referent) && PyDict_Next(*referent, &at, &key, &value) &&
            !PyUnicode_Check(key)) {
            OWNED *name = PyUnicode_InternFromString("__dict__");
            return name ? SLOT_OF(base, tp_getattro, getattrofunc)(object, name) : NULL;
        }
    }
    return NULL;
}

PyObject *shape_dict(const Shape *shape, PyObject *object) {
    PyObject *dict = NULL;
    if (shape->per_thread || shape->dict_offset < 0) {
        dict = native_result(shape->per_thread ? thread_dict(shape, object)
                                               : PyObject_GenericGetDict(object, NULL));
        Py_XDECREF(dict);
    } else if (shape->dict_offset) {
        /* Asking for it would give every function an empty dict. */
        memcpy(&dict, (char *)object + shape->dict_offset, sizeof dict);
    }
    return dict && PyDict_Check(dict) ? dict : NULL;
}

void shapes_release(void) {
    vec_each (shape, &shapes) {
        vec_each (descriptor, &(*shape)->descriptors)
            Py_DECREF(*descriptor);
        vec_release(&(*shape)->descriptors);
        Py_DECREF((PyObject *)(*shape)->type);
        free((*shape)->name);
        free(*shape);
    }
    vec_release(&shapes);
    pointers_release(&shape_index);
}
