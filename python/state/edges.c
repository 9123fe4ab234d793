#include "python/state/edges.h"

#include "python/state/pointers.h"

static void add(Edges *edges, EdgeKind kind, PyObject *key, PyObject *value, size_t position) {
    if (value)
        vec_push(edges, (Edge){Py_XNewRef(key), Py_NewRef(value), kind, (uint32_t)position});
}

static void add_pairs(Edges *edges, EdgeKind kind, PyObject *dict, Py_ssize_t limit) {
    PyObject *key, *value;
    for (Py_ssize_t at = 0; limit-- && PyDict_Next(dict, &at, &key, &value);)
        add(edges, kind, key, value, 0);
}

/* Its iterator would hash the keys; its traversal shows them in order too. */
static void add_ordered_pairs(Edges *edges, PyObject *dict) {
    AUTO_EDGES Edges pairs = {0};
    AUTO_POINTERS Pointers by_key = {0};
    add_pairs(&pairs, EDGE_ITEM, dict, PY_SSIZE_T_MAX);
    for (uint32_t i = 0; i < pairs.count; i++)
        pointers_add(&by_key, pairs.at[i].key, i);
    AUTO_VEC Objects keys = {0};
    native_referents(native_base(Py_TYPE(dict)), dict, &keys);
    vec_each (pair, &pairs)
        vec_push(&keys, pair->key);
    vec_each (key, &keys) {
        uint32_t index = pointers_find(&by_key, *key);
        if (index < pairs.count && !pairs.at[index].position++)
            add(edges, EDGE_ITEM, *key, pairs.at[index].value, 0);
    }
}

static void add_iterated(Edges *edges, EdgeKind kind, PyObject *object, Py_ssize_t limit) {
    OWNED *iterator = SLOT_OF(native_base(Py_TYPE(object)), tp_iter, getiterfunc)(object);
    for (size_t i = 0; iterator && limit--; i++) {
        OWNED *item = PyIter_Next(iterator);
        if (!item)
            break;
        add(edges, kind, kind == EDGE_MEMBER ? item : NULL, item, kind == EDGE_MEMBER ? 0 : i);
    }
}

static void add_unnamed(Edges *edges, const Shape *shape, PyObject *object) {
    AUTO_VEC Objects referents = {0};
    native_referents(native_base(shape->type), object, &referents);
    /* Before 3.11 a generator keeps its variables in a frame, which is not followed. */
    for (size_t i = 0; native_is(object, "builtins.generator") && i < referents.count; i++) {
        if (native_is(referents.at[i], "builtins.frame")) {
            native_referents(Py_TYPE(referents.at[i]), referents.at[i], &referents);
            break;
        }
    }
    const PyObject *attributes = shape_dict(shape, object);
    PyObject *cache = shape->holds == HOLDS_CACHE ? fields_cache_dict(object) : NULL, *result;
    for (Py_ssize_t at = 0; cache && PyDict_Next(cache, &at, NULL, &result);)
        vec_push(&referents, result);
    vec_each (referent, &referents)
        if (*referent != attributes && *referent != cache && *referent != (PyObject *)shape->type)
            add(edges, EDGE_UNNAMED, *referent, *referent, 0);
}

void edges_read_contents(Edges *edges, PyObject *object, Py_ssize_t limit) {
    const Shape *shape = shape_of(object);
    switch (shape->holds) {
    case HOLDS_NOTHING:
        break;
    case HOLDS_DICT:
        add_pairs(edges, EDGE_ITEM, object, limit);
        break;
    case HOLDS_ORDERED_DICT:
        add_ordered_pairs(edges, object);
        break;
    case HOLDS_LIST:
        for (Py_ssize_t i = 0; i < MIN(PyList_Size(object), limit); i++)
            add(edges, EDGE_ELEMENT, NULL, PyList_GetItem(object, i), (size_t)i);
        break;
    case HOLDS_TUPLE:
        for (Py_ssize_t i = 0; i < MIN(PyTuple_Size(object), limit); i++)
            add(edges, EDGE_ELEMENT, NULL, PyTuple_GetItem(object, i), (size_t)i);
        break;
    case HOLDS_DEQUE:
    case HOLDS_SET:
        add_iterated(edges, shape->holds == HOLDS_SET ? EDGE_MEMBER : EDGE_ELEMENT, object, limit);
        break;
    case HOLDS_CACHE:
    case HOLDS_UNNAMED:
        add_unnamed(edges, shape, object);
        break;
    }
}

static Fields fields_of(PyObject *object) {
    return object == Py_None ? fields_of_process() : shape_of(object)->fields;
}

const Field *edge_field(const Edge *edge, PyObject *holder) {
    return &fields_of(holder).at[edge->position];
}

void edges_read(Edges *edges, PyObject *object, PyObject *attributes) {
    const Shape *shape = shape_of(object);
    if (attributes)
        add_pairs(edges, EDGE_ATTRIBUTE, attributes, PY_SSIZE_T_MAX);
    vec_each (descriptor, &shape->descriptors) {
        OWNED *value = native_read(*descriptor, object);
        add(edges, EDGE_DESCRIPTOR, *descriptor, value, 0);
    }
    Fields fields = fields_of(object);
    for (size_t i = 0; i < fields.count; i++) {
        OWNED *value = native_result(fields.at[i].get(&fields.at[i], object));
        add(edges, EDGE_FIELD, NULL, value, i);
    }
    edges_read_contents(edges, object, PY_SSIZE_T_MAX);
    PyErr_Clear();
}

void edges_release(Edges *edges) {
    vec_each (edge, edges) {
        Py_XDECREF(edge->key);
        Py_XDECREF(edge->value);
    }
    vec_release(edges);
}

static int mix_in(PyObject *object, void *hash) {
    *(uint64_t *)hash = hash_mix(*(uint64_t *)hash, (uintptr_t)object);
    return 0;
}

static uint64_t fingerprint(const Watch *watch) {
    uint64_t hash = 1;
    if (watch->traverse)
        watch->traverse(watch->object, mix_in, &hash);
    /* A dict's traversal passes over keys that are strings. */
    for (size_t i = 0; i < COUNT_OF(watch->dicts); i++) {
        PyObject *key, *value;
        for (Py_ssize_t at = 0; watch->dicts[i] && PyDict_Next(watch->dicts[i], &at, &key, &value);)
            hash = hash_mix(hash, (uintptr_t)key * 0x100000001b3U + (uintptr_t)value);
    }
    return hash;
}

Watch watch_start(PyObject *object, PyObject *attributes) {
    const Shape *shape = shape_of(object);
    Watch watch = {object, {attributes}};
    if (shape->holds == HOLDS_CACHE)
        watch.dicts[1] = fields_cache_dict(object);
    else if (PyDict_Check(object))
        watch.dicts[1] = object;
    if (!PyDict_CheckExact(object))
        watch.traverse = shape_traversal(shape->type, object);
    watch.fingerprint = fingerprint(&watch);
    return watch;
}

bool watch_moved(const Watch *watch) {
    return fingerprint(watch) != watch->fingerprint;
}
