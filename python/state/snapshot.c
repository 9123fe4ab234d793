#include "python/state/snapshot.h"

#include "python/state/path.h"
#include "python/state/secrets.h"

Snapshot snapshot;

static bool is_in_stdlib_folder(const char *file) {
    const char *sample = native_text(native_attribute(native_module("os"), "__file__"));
    const char *slash = strrchr(sample, '/');
    return slash && strncmp(file, sample, (size_t)(slash - sample) + 1) == 0;
}

static bool has_stdlib_name(const char *name) {
    PyObject *names = PySys_GetObject("stdlib_module_names");
    OWNED *top = native_result(py_from_str((Str){name, strcspn(name, ".")}));
    return names && top && PyFrozenSet_CheckExact(names) && PySet_Contains(names, top) > 0;
}

Origin module_origin(const char *name, PyObject *module) {
    const char *file = native_text(native_attribute(module, "__file__"));
    if (strstr(file, "/site-packages/") || strstr(file, "/dist-packages/"))
        return ORIGIN_PACKAGE;
    if (*file && !is_in_stdlib_folder(file))
        return ORIGIN_PROJECT;
    if (has_stdlib_name(name))
        return ORIGIN_STDLIB;
    return *file ? ORIGIN_PACKAGE : ORIGIN_PROJECT;
}

Origin class_origin(PyTypeObject *type) {
    const char *home = native_text(native_item(native_class_dict(type), "__module__"));
    PyObject *module = native_module(home);
    return module ? module_origin(home, module) : ORIGIN_PACKAGE;
}

static bool is_leaf(PyObject *object) {
    if (PyUnicode_CheckExact(object) || PyLong_CheckExact(object) || object == Py_None)
        return true;
    if (PyType_Check(object)) {
        unsigned long flags = PyType_GetFlags((PyTypeObject *)object);
        return !(flags & Py_TPFLAGS_HEAPTYPE) || flags & Py_TPFLAGS_IMMUTABLETYPE;
    }
    if (PyCFunction_Check(object)) {
        PyObject *self = PyCFunction_GetSelf(object);
        return !self || PyModule_Check(self);
    }
    return shape_of(object)->leaf;
}

static bool leads_nowhere(PyObject *object) {
    if (!PyTuple_CheckExact(object))
        return is_leaf(object);
    for (Py_ssize_t i = 0; i < PyTuple_Size(object); i++) {
        PyObject *item = PyTuple_GetItem(object, i);
        if (item && !is_leaf(item))
            return false;
    }
    return true;
}

static void add_node(Node node) {
    uint32_t index = (uint32_t)snapshot.nodes.count;
    if (!pointers_add(&snapshot.seen, node.object, index))
        return;
    Py_INCREF(node.object);
    node.dict = Py_XNewRef(native_dict(node.object));
    node.shares_dict = node.dict && !pointers_add(&snapshot.seen, node.dict, index);
    if (node.depth <= ANCHOR_DEPTH)
        node.anchor = index;
    vec_push(&snapshot.nodes, node);
}

static void add_root(PyObject *object, const char *name, Origin origin) {
    if (object)
        add_node((Node){object, .parent = NO_INDEX, .label = names_add(&snapshot.names, str(name)),
                        .origin = origin});
}

static void add_child(uint32_t parent, uint32_t edge, PyObject *object, bool is_key) {
    if (leads_nowhere(object))
        return;
    const Node *above = &snapshot.nodes.at[parent];
    add_node((Node){object, .parent = parent, .label = edge, .anchor = above->anchor,
                    .depth = above->depth + 1, .origin = above->origin, .is_key = is_key});
}

static void leave_out(PyObject *object) {
    if (object)
        pointers_add(&snapshot.seen, object, NO_INDEX);
}

/* What two modules share is named after the first, so the standard library's private halves, and
 * modules under a second name, come last. */
static void add_modules(bool preferred) {
    PyObject *key, *module;
    for (Py_ssize_t at = 0; PyDict_Next(snapshot.modules, &at, &key, &module);) {
        const char *name = native_text(key);
        if (!*name || is_leaf(module) || pointers_find(&snapshot.seen, module) != NO_INDEX)
            continue;
        Origin origin = module_origin(name, module);
        if (!preferred || ((*name != '_' || origin != ORIGIN_STDLIB) &&
                           strcmp(name, native_text(native_attribute(module, "__name__"))) == 0))
            add_root(module, name, origin);
    }
}

static void add_loggers(void) {
    PyObject *logging = native_module("logging"), *name, *logger;
    PyObject *manager = native_attribute(native_attribute(logging, "Logger"), "manager");
    add_root(native_attribute(logging, "root"), "logging.getLogger()", ORIGIN_PROCESS);
    add_root(manager, "logging.root.manager", ORIGIN_PROCESS);
    snapshot.loggers = native_attribute(manager, "loggerDict");
    for (Py_ssize_t at = 0;
         snapshot.loggers && PyDict_Next(snapshot.loggers, &at, &name, &logger);) {
        AUTO_PATH Path path = {0};
        path_to_logger(&path, name);
        add_root(logger, buf_text(&path.text), ORIGIN_PROCESS);
    }
}

/* What ostraka keeps track of, such as the folders it handed out, is no test's leak. */
static void leave_out_own_modules(void) {
    PyObject *key, *module;
    leave_out(native_module("_ostraka"));
    for (Py_ssize_t at = 0; PyDict_Next(snapshot.modules, &at, &key, &module);)
        if (str_starts_with(str(native_text(key)), "ostraka._")) {
            leave_out(module);
            leave_out(native_dict(module));
        }
}

static void add_roots(void) {
    snapshot.modules = PyImport_GetModuleDict();
    snapshot.environment = process_environment();
    leave_out_own_modules();
    leave_out(native_attribute(native_module("threading"), "_active"));
    add_root(snapshot.environment, "os.environ", ORIGIN_PROCESS);
    add_root(PySys_GetObject("path"), "sys.path", ORIGIN_PROCESS);
    add_root(native_attribute(native_module("warnings"), "filters"), "warnings.filters",
             ORIGIN_PROCESS);
    add_loggers();
    add_modules(true);
    add_modules(false);
    add_root(Py_None, "", ORIGIN_PROCESS);
    add_root(snapshot.modules, "sys.modules", ORIGIN_PROCESS);
}

static void expand(uint32_t index) {
    Node *node = &snapshot.nodes.at[index];
    PyObject *object = node->object, *attributes = node->shares_dict ? NULL : node->dict;
    const Shape *shape = shape_of(object);
    bool may_hold_secrets = node->origin == ORIGIN_PROJECT;
    node->first_edge = (uint32_t)snapshot.edges.count;
    edges_read(&snapshot.edges, object, attributes);
    node->edge_count = (uint32_t)snapshot.edges.count - node->first_edge;
    if (shape->polled || object == Py_None)
        vec_push(&snapshot.polled, index);
    else if (!shape->frozen)
        vec_push(&snapshot.watches, watch_start(object, attributes));
    for (uint32_t at = node->first_edge; at < snapshot.edges.count; at++) {
        const Edge *edge = &snapshot.edges.at[at];
        add_child(index, at, edge->value, false);
        if (edge->kind == EDGE_ITEM)
            add_child(index, at, edge->key, true);
        if (may_hold_secrets)
            secrets_notice(edge->key, edge->value);
    }
}

void snapshot_take(void) {
    secrets_notice_environment();
    add_roots();
    for (uint32_t index = 0; index < snapshot.nodes.count; index++)
        expand(index);
}

void snapshot_release(void) {
    edges_release(&snapshot.edges);
    vec_each (node, &snapshot.nodes) {
        Py_DECREF(node->object);
        Py_XDECREF(node->dict);
    }
    vec_release(&snapshot.nodes);
    vec_release(&snapshot.watches);
    vec_release(&snapshot.polled);
    pointers_release(&snapshot.seen);
    names_release(&snapshot.names);
    snapshot = (Snapshot){0};
}

void snapshot_moved(Indexes *moved) {
    enum {
        AHEAD = 8
    };
    const Watch *watches = snapshot.watches.at;
    for (size_t i = 0; i < snapshot.watches.count; i++) {
        if (i + AHEAD < snapshot.watches.count) {
            __builtin_prefetch(watches[i + AHEAD].object);
            __builtin_prefetch(watches[i + AHEAD].dicts[0]);
        }
        if (watch_moved(&watches[i]))
            vec_push(moved, pointers_find(&snapshot.seen, watches[i].object));
    }
    vec_each (index, &snapshot.polled)
        vec_push(moved, *index);
}

const Node *snapshot_find(const PyObject *object) {
    uint32_t index = pointers_find(&snapshot.seen, object);
    const Node *node = index == NO_INDEX ? NULL : &snapshot.nodes.at[index];
    return node && node->object == object ? node : NULL;
}

EdgeSpan node_edges(const Node *node) {
    return (EdgeSpan){snapshot.edges.at + node->first_edge, node->edge_count};
}

void node_read_again(const Node *node, Edges *edges) {
    PyObject *dict = native_dict(node->object);
    edges_read(edges, node->object, node->shares_dict && dict == node->dict ? NULL : dict);
}
