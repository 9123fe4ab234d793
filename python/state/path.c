#include "python/state/path.h"

#include "python/state/render.h"
#include "python/state/secrets.h"

enum {
    LONGEST_NAME = 100
};

/* Such a name comes from the program's text, so a variable with that value is a coincidence. */
static bool is_identifier(const char *name) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
    return !name[length] && length <= LONGEST_NAME;
}

static void add_name(Path *path, const char *name) {
    buf_add_char(&path->text, '.');
    if (is_identifier(name))
        buf_add_text(&path->text, name);
    else
        secrets_filter(&path->text, str(name), LONGEST_NAME, true);
    path->secret |= secrets_is_name(name);
}

static void add_key(Path *path, const char *brackets, PyObject *key) {
    buf_add_char(&path->text, brackets[0]);
    render_key(&path->text, key, path->secret);
    buf_add_char(&path->text, brackets[1]);
    path->secret |= secrets_is_key(key);
}

static void add_dotted(Path *path, const char *brackets, PyObject *name) {
    const char *text = native_text(name);
    if (*text && is_identifier(text))
        buf_format(&path->text, "%c'%s'%c", brackets[0], text, brackets[1]);
    else
        add_key(path, brackets, name);
}

void path_to_logger(Path *path, PyObject *name) {
    buf_add_text(&path->text, "logging.getLogger");
    add_dotted(path, "()", name);
}

/* The name of the variable or parameter that an element of a function's `__closure__` or
 * `__defaults__` stands for, or NULL. */
static PyObject *variable_name(const Node *tuple, const Edge *element, const char *attribute) {
    const Edge *edge = tuple->parent == NO_INDEX ? NULL : &snapshot.edges.at[tuple->label];
    OWNED *via = edge && edge->kind == EDGE_DESCRIPTOR ? native_get(edge->key, "__name__") : NULL;
    if (strcmp(native_text(via), attribute) != 0)
        return NULL;
    bool is_cell = strcmp(attribute, "__closure__") == 0;
    OWNED *code = native_get(snapshot.nodes.at[tuple->parent].object, "__code__");
    OWNED *names = native_get(code, is_cell ? "co_freevars" : "co_varnames");
    OWNED *count = native_get(code, "co_argcount");
    if (!names || !count)
        return NULL;
    Py_ssize_t first = is_cell ? 0 : PyLong_AsSsize_t(count) - tuple->edge_count;
    return Py_XNewRef(native_result(PyTuple_GetItem(names, first + element->position)));
}

static void add_element(Path *path, const Node *node, const Edge *edge) {
    OWNED *variable = variable_name(node, edge, "__closure__");
    OWNED *parameter = variable_name(node, edge, "__defaults__");
    if (variable)
        buf_format(&path->text, "['%s']", native_text(variable));
    else
        buf_format(&path->text, "[%u]", edge->position);
    path->secret |= secrets_is_key(variable) || secrets_is_key(parameter) ||
                    (edge->position && secrets_is_label(edge[-1].value));
}

static void add_variable(Path *path, PyObject *key) {
    OWNED *name = PyBytes_Check(key) ? native_result(py_from_str(str(PyBytes_AsString(key))))
                                     : Py_NewRef(key);
    add_dotted(path, "[]", name);
    path->secret = true;
}

static bool has_secret_parameter(PyObject *function) {
    OWNED *code = native_get(function, "__code__");
    OWNED *names = native_get(code, "co_varnames");
    OWNED *count = native_get(code, "co_argcount");
    for (Py_ssize_t i = 0; names && count && i < PyLong_AsSsize_t(count); i++)
        if (secrets_is_key(PyTuple_GetItem(names, i)))
            return true;
    return false;
}

bool path_ends_in_secret_defaults(const Path *path, const Node *node) {
    return str_ends_with(buf_str(&path->text), ".__defaults__") &&
           has_secret_parameter(node->object);
}

void path_follow(Path *path, const Node *node, const Edge *edge) {
    OWNED *name = edge->kind == EDGE_DESCRIPTOR ? native_get(edge->key, "__name__") : NULL;
    switch (edge->kind) {
    case EDGE_ATTRIBUTE:
        add_name(path, native_text(edge->key));
        break;
    case EDGE_DESCRIPTOR:
        if (strcmp(native_text(name), "cell_contents") != 0)
            add_name(path, native_text(name));
        break;
    case EDGE_FIELD:
        buf_add_text(&path->text, edge_field(edge, node->object)->label);
        break;
    case EDGE_ITEM:
        if (node->object == snapshot.environment)
            add_variable(path, edge->key);
        else if (node->object == snapshot.modules)
            add_dotted(path, "[]", edge->key);
        else
            add_key(path, "[]", edge->key);
        break;
    case EDGE_ELEMENT:
        add_element(path, node, edge);
        break;
    case EDGE_MEMBER:
        add_key(path, "{}", edge->key);
        break;
    case EDGE_UNNAMED:
        if (!Py_IS_TYPE(node->object, &PyDictProxy_Type))
            buf_add_text(&path->text, ".<inside>");
        break;
    }
}

/* Names a class after the module that defines it, if it can still be found there. */
static bool start_at_class(Path *path, PyObject *object) {
    if (!PyType_Check(object))
        return false;
    OWNED *module = native_get(object, "__module__");
    OWNED *name = native_get(object, "__qualname__");
    if (native_attribute(native_module(native_text(module)), native_text(name)) != object)
        return false;
    buf_add_text(&path->text, native_text(module));
    add_name(path, native_text(name));
    return true;
}

static void reach(Path *path, const Node *node, int steps_left) {
    if (node->parent == NO_INDEX) {
        buf_add_str(&path->text, snapshot.names.at[node->label]);
        return;
    }
    if (start_at_class(path, node->object))
        return;
    if (!steps_left && node->depth > ANCHOR_DEPTH) {
        reach(path, &snapshot.nodes.at[node->anchor], 0);
        buf_format(&path->text, ".<%u steps>", node->depth - ANCHOR_DEPTH);
        path->secret = true; /* any of the names left out may say so */
        return;
    }
    const Node *parent = &snapshot.nodes.at[node->parent];
    const Edge *edge = &snapshot.edges.at[node->label];
    reach(path, parent, MAX(steps_left - 1, 0));
    if (node->is_key)
        add_key(path, "{}", edge->key);
    else
        path_follow(path, parent, edge);
}

void path_to_node(Path *path, const Node *node) {
    reach(path, node, ANCHOR_DEPTH);
}

void path_release(Path *path) {
    buf_release(&path->text);
}
