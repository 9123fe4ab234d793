#include "python/state/undo.h"

#include "python/state/compare.h"

static bool put_in_dict(PyObject *dict, PyObject *key, PyObject *value) {
    if (value)
        return !PyDict_SetItem(dict, key, value);
    return PyDict_Contains(dict, key) == 0 || !PyDict_DelItem(dict, key);
}

static bool put_attribute(PyObject *holder, PyObject *name, PyObject *value) {
    /* A class has to update its slots and caches. */
    if (PyType_Check(holder))
        return !SLOT_OF(&PyType_Type, tp_setattro, setattrofunc)(holder, name, value);
    PyObject *dict = native_dict(holder);
    OWNED *made = dict ? NULL : PyObject_GenericGetDict(holder, NULL);
    return (dict || made) && put_in_dict(dict ? dict : made, name, value);
}

/* `from package import module` would find it there, and not import it again. */
static void detach_from_package(PyObject *name) {
    const char *text = native_text(name), *dot = strrchr(text, '.');
    AUTO_FREE char *package = dot ? str_copy((Str){text, (size_t)(dot - text)}) : NULL;
    PyObject *dict = package ? native_dict(native_module(package)) : NULL;
    if (dict && native_item(dict, dot + 1) == native_module(text))
        PyDict_DelItemString(dict, dot + 1);
    PyErr_Clear();
}

static bool put_item(PyObject *holder, PyObject *key, PyObject *value) {
    if (holder == snapshot.environment && !process_put_variable(key, value))
        return false;
    if (holder == snapshot.modules && !value)
        detach_from_package(key);
    if (shape_of(holder)->holds != HOLDS_ORDERED_DICT)
        return put_in_dict(holder, key, value);
    return native_done(value ? native_method(holder, "__setitem__", "(OO)", key, value)
                             : native_method(holder, "__delitem__", "(O)", key));
}

bool undo_can_put_edge(PyObject *holder, const Edge *edge) {
    return edge->kind != EDGE_FIELD || edge_field(edge, holder)->set;
}

static bool put_edge(PyObject *holder, const Edge *edge) {
    switch (edge->kind) {
    case EDGE_ATTRIBUTE:
        return put_attribute(holder, edge->key, edge->value);
    case EDGE_DESCRIPTOR:
        return native_write(edge->key, holder, edge->value);
    case EDGE_FIELD: {
        const Field *field = edge_field(edge, holder);
        return field->set && field->set(field, holder, edge->value);
    }
    case EDGE_ITEM:
        return put_item(holder, edge->key, edge->value);
    case EDGE_ELEMENT:
        return native_done(
            native_method(holder, "__setitem__", "(IO)", edge->position, edge->value));
    default:
        return false;
    }
}

bool undo_put_edge(PyObject *holder, const Edge *edge) {
    bool done = put_edge(holder, edge);
    PyErr_Clear();
    return done;
}

bool undo_can_refill(const Node *node) {
    return shape_of(node->object)->holds != HOLDS_UNNAMED;
}

static bool refill_items(PyObject *dict, EdgeSpan items) {
    bool done = native_done(native_method(dict, "clear", "()"));
    vec_each (item, &items)
        done = done && undo_put_edge(dict, item);
    return done;
}

/* Leaves the members that stayed alone, so that their __hash__ is not called. */
static bool restore_members(PyObject *set, EdgeSpan members) {
    AUTO_EDGES Edges now = {0};
    AUTO_VEC Pairs differing = {0};
    edges_read_contents(&now, set, PY_SSIZE_T_MAX);
    compare_edges(members, edges_span(&now), &differing);
    bool done = true;
    /* The added ones come first, and may equal those that they displaced. */
    vec_each (pair, &differing)
        done &= native_done(
            native_method(set, pair->before ? "add" : "discard", "(O)", pair->edge->value));
    return done;
}

bool undo_refill(const Node *node) {
    PyObject *object = node->object;
    EdgeSpan contents = compare_contents(node_edges(node));
    Holds holds = shape_of(object)->holds;
    if (holds == HOLDS_CACHE)
        return native_done(native_method(object, "cache_clear", "()"));
    if (holds == HOLDS_SET)
        return restore_members(object, contents);
    if (PyDict_Check(object))
        return refill_items(object, contents);
    OWNED *values = undo_can_refill(node) ? native_result(PyList_New(0)) : NULL;
    if (!values)
        return false;
    vec_each (edge, &contents)
        PyList_Append(values, edge->value);
    return native_done(native_method(object, "clear", "()")) &&
           native_done(native_method(object, "extend", "(O)", values));
}

bool undo_node(const Node *node) {
    AUTO_EDGES Edges now = {0};
    AUTO_VEC Pairs differing = {0};
    node_read_again(node, &now);
    bool refill = !compare_edges(node_edges(node), edges_span(&now), &differing), done = true;
    vec_each (pair, &differing) {
        Edge old = *pair->edge;
        if (!pair->before)
            old.value = NULL;
        if (edge_is_content(&old))
            refill = true;
        else
            done &= undo_put_edge(node->object, &old);
    }
    return (!refill || undo_refill(node)) && done;
}

static void forget_log_levels(PyObject *logger) {
    PyObject *cache = native_attribute(logger, "_cache");
    if (cache && PyDict_Check(cache))
        PyDict_Clear(cache);
}

void undo_refresh(const char *path) {
    if (str_starts_with(str(path), "warnings."))
        py_try(py_call("warnings", "_filters_mutated", "()"));
    if (!str_starts_with(str(path), "logging.") || !snapshot.loggers)
        return;
    forget_log_levels(native_attribute(native_module("logging"), "root"));
    PyObject *logger;
    for (Py_ssize_t at = 0; PyDict_Next(snapshot.loggers, &at, NULL, &logger);)
        forget_log_levels(logger);
    PyErr_Clear();
}
