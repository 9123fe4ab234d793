#include "python/state/compare.h"

enum {
    DEEPEST = 32,
    CONSTANT_DEPTH = 4, /* of tuples in tuples that still count as one value */
    SPARE_STEPS = 100000,
};

static size_t steps_left;

void compare_start(void) {
    steps_left = 4 * snapshot.edges.count + SPARE_STEPS;
}

EdgeSpan compare_edges_of(PyObject *object, Era era, Edges *storage) {
    const Node *node = era == THEN ? snapshot_find(object) : NULL;
    if (node)
        return node_edges(node);
    edges_read(storage, object, native_dict(object));
    return edges_span(storage);
}

EdgeSpan compare_contents(EdgeSpan edges) {
    while (edges.count && !edge_is_content(edges.at))
        edges = (EdgeSpan){edges.at + 1, edges.count - 1};
    return edges;
}

static bool is_scalar(PyObject *object) {
    return PyUnicode_CheckExact(object) || PyLong_CheckExact(object) ||
           PyBytes_CheckExact(object) || PyFloat_CheckExact(object) || PyComplex_CheckExact(object);
}

static bool same_constant(PyObject *a, PyObject *b, int depth) {
    if (a == b)
        return true;
    if (!a || !b || Py_TYPE(a) != Py_TYPE(b))
        return false;
    if (is_scalar(a))
        return PyObject_RichCompareBool(a, b, Py_EQ) > 0;
    if (!PyTuple_CheckExact(a) || !depth || PyTuple_Size(a) != PyTuple_Size(b))
        return false;
    for (Py_ssize_t i = 0; i < PyTuple_Size(a); i++)
        if (!same_constant(PyTuple_GetItem(a, i), PyTuple_GetItem(b, i), depth - 1))
            return false;
    return true;
}

static uint64_t hash_constant(PyObject *object, int depth) {
    if (object && is_scalar(object))
        return (uint64_t)PyObject_Hash(object);
    if (!object || !PyTuple_CheckExact(object) || !depth)
        return (uintptr_t)object;
    uint64_t hash = 1;
    for (Py_ssize_t i = 0; i < PyTuple_Size(object); i++)
        hash = hash_mix(hash, hash_constant(PyTuple_GetItem(object, i), depth - 1));
    return hash;
}

static uint64_t hash_key(const Edge *edge) {
    return hash_mix(hash_constant(edge->key, CONSTANT_DEPTH), edge->position);
}

static bool same_key(const Edge *a, const Edge *b) {
    return a->kind == b->kind && a->position == b->position &&
           same_constant(a->key, b->key, CONSTANT_DEPTH);
}

static void add_if_differing(Pairs *differing, const Edge *before, const Edge *after) {
    if (!before || !after || !same_constant(before->value, after->value, CONSTANT_DEPTH))
        vec_push(differing, (Pair){before, after, before ? before : after});
}

/* An edge leaves its chain once it is paired, so that many with one key cost no more. */
static bool pair_by_hash(EdgeSpan before, EdgeSpan after, Pairs *differing) {
    size_t chains = before.count + 1;
    AUTO_FREE uint32_t *heads = xcalloc(chains, sizeof *heads); /* index + 1, as are the links */
    AUTO_FREE uint32_t *links = xcalloc(before.count, sizeof *links);
    for (size_t i = before.count; i--;) {
        uint32_t *head = &heads[hash_key(&before.at[i]) % chains];
        links[i] = *head;
        *head = (uint32_t)i + 1;
    }
    bool in_order = true;
    uint32_t last = 0;
    vec_each (edge, &after) {
        uint32_t *link = &heads[hash_key(edge) % chains];
        while (*link && !same_key(&before.at[*link - 1], edge))
            link = &links[*link - 1];
        uint32_t found = *link;
        add_if_differing(differing, found ? &before.at[found - 1] : NULL, edge);
        if (!found)
            continue;
        *link = links[found - 1];
        links[found - 1] = NO_INDEX;
        if (edge->kind == EDGE_ITEM) {
            in_order &= found > last;
            last = found;
        }
    }
    for (size_t i = 0; i < before.count; i++)
        if (links[i] != NO_INDEX)
            add_if_differing(differing, &before.at[i], NULL);
    return in_order;
}

bool compare_edges(EdgeSpan before, EdgeSpan after, Pairs *differing) {
    for (; before.count && after.count && same_key(before.at, after.at);
         before.count--, after.count--)
        add_if_differing(differing, before.at++, after.at++);
    return (!before.count && !after.count) || pair_by_hash(before, after, differing);
}

static bool is_compared_by_value(PyObject *object) {
    return shape_is_container(object) || native_is(object, "builtins.method");
}

static bool equal(PyObject *before, PyObject *after, int depth) {
    if (same_constant(before, after, CONSTANT_DEPTH))
        return true;
    if (!before || !after || Py_TYPE(before) != Py_TYPE(after) || !depth || !steps_left ||
        !is_compared_by_value(before))
        return false;
    AUTO_EDGES Edges old_storage = {0};
    AUTO_EDGES Edges new_storage = {0};
    EdgeSpan old = compare_edges_of(before, THEN, &old_storage);
    EdgeSpan new = compare_edges_of(after, NOW, &new_storage);
    steps_left -= MIN(steps_left, new.count + 1);
    if (old.count != new.count)
        return false;
    AUTO_VEC Pairs differing = {0};
    if (!compare_edges(old, new, &differing))
        return false;
    vec_each (pair, &differing)
        if (!pair->before || !pair->after ||
            !equal(pair->before->value, pair->after->value, depth - 1))
            return false;
    return true;
}

bool compare_equal(PyObject *before, PyObject *after) {
    return equal(before, after, DEEPEST);
}
