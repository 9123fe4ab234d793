#include "python/state/changes.h"

#include "python/state/harmless.h"
#include "python/state/path.h"
#include "python/state/render.h"
#include "python/state/secrets.h"
#include "python/state/undo.h"

/* Past these, changes are folded into one. */
enum {
    MOST_ITEMS = 12,       /* of one dict */
    MOST_ATTRIBUTES = 200, /* of one object */
    MOST_NODES = 48,       /* under one global */
    MOST_CHANGES = 4000,
};

/* A node whose edges differ. */
typedef struct {
    const Node *node;
    Edges now;
    Pairs differing;
    bool reordered;
} Difference;

/* The changed nodes under one global. */
typedef struct {
    const Node *top;
    size_t listed;
    Indexes folded;
} Branch;

static uint32_t index_of(const Node *node) {
    return (uint32_t)(node - snapshot.nodes.at);
}

static Change *add_change(Changes *changes, const Node *node, const Path *path, PyObject *old,
                          PyObject *new) {
    Buf before = {0}, after = {0};
    render_change(&before, &after, old, new, path->secret);
    const char *text = buf_text(&path->text);
    StateChange shown = {xstrdup(text), buf_take(&before), buf_take(&after), true,
                         harmless_change(text, node, old, new)};
    vec_push(changes, (Change){shown, node->origin, (uint32_t)changes->count});
    return vec_last(changes);
}

static void set_edge(Change *change, PyObject *holder, Edge edge, PyObject *value) {
    change->holder = Py_NewRef(holder);
    change->edge = (Edge){Py_XNewRef(edge.key), Py_XNewRef(value), edge.kind, edge.position};
    change->shown.undoable = undo_can_put_edge(holder, &edge);
}

static void add_whole(Changes *changes, const Node *node, Remedy remedy, bool harmless) {
    AUTO_PATH Path path = {0};
    path_to_node(&path, node);
    Change *change = add_change(changes, node, &path, node->object, node->object);
    change->remedy = remedy;
    change->shown.undoable = remedy == REMEDY_NODES || undo_can_refill(node);
    change->shown.harmless |= harmless;
    vec_push(&change->nodes, index_of(node));
}

/* Asking for a logger makes it; what counts is how it differs from a fresh one. */
static void add_new_logger(Changes *changes, const Node *node, const Edge *entry) {
    OWNED *defaults = Py_BuildValue("{sis[]s[]sOsO}", "level", 0, "handlers", "filters",
                                    "propagate", Py_True, "disabled", Py_False);
    PyObject *name, *usual;
    for (Py_ssize_t at = 0; defaults && PyDict_Next(defaults, &at, &name, &usual);) {
        PyObject *value = native_attribute(entry->value, native_text(name));
        if (!value || compare_equal(usual, value))
            continue;
        AUTO_PATH Path path = {0};
        path_to_logger(&path, entry->key);
        buf_format(&path.text, ".%s", native_text(name));
        Change *change = add_change(changes, node, &path, usual, value);
        change->origin = ORIGIN_PROCESS;
        set_edge(change, entry->value, (Edge){name, .kind = EDGE_ATTRIBUTE}, usual);
    }
}

/* Importing a module sets it on its package; its entry in sys.modules stands for both. */
static bool is_new_submodule(const Node *node, const Edge *edge) {
    if (edge->kind != EDGE_ATTRIBUTE || !PyModule_Check(node->object))
        return false;
    AUTO_FREE char *name =
        xformat("%s.%s", native_text(native_item(node->dict, "__name__")), native_text(edge->key));
    return native_module(name) == edge->value && !snapshot_find(edge->value);
}

static void add_pair(Changes *changes, const Node *node, Pair pair) {
    const Edge *edge = pair.edge;
    PyObject *old = pair.before ? pair.before->value : NULL;
    PyObject *new = pair.after ? pair.after->value : NULL;
    if (changes->count >= MOST_CHANGES || (!old && is_new_submodule(node, edge)))
        return;
    AUTO_PATH Path path = {0};
    path_to_node(&path, node);
    path_follow(&path, node, edge);
    path.secret |= path_ends_in_secret_defaults(&path, node);
    Change *change = add_change(changes, node, &path, old, new);
    set_edge(change, node->object, *edge, old);
    /* An equal copy matters only to those who still hold the original. */
    change->shown.harmless |= compare_equal(old, new);
    if (node->object == snapshot.modules && !old)
        change->shown.harmless = harmless_import(edge->key, new);
    if (node->object == snapshot.loggers && new) {
        change->shown.harmless = true;
        add_new_logger(changes, node, pair.after);
    }
}

static bool has_meaningful_items(const Node *node) {
    return node->object == snapshot.modules || node->object == snapshot.environment ||
           node->object == snapshot.loggers;
}

static bool are_all_copies(const Pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!pairs[i].before || !pairs[i].after ||
            !compare_equal(pairs[i].before->value, pairs[i].after->value))
            return false;
    return true;
}

static void add_contents(Changes *changes, const Difference *difference, const Pairs *contents) {
    const Node *node = difference->node;
    const Pair *first = contents->at;
    bool one_element = contents->count == 1 && first->before && first->after &&
                       first->before->kind == EDGE_ELEMENT && node->parent != NO_INDEX;
    bool few_items =
        PyDict_Check(node->object) && (contents->count <= MOST_ITEMS || has_meaningful_items(node));
    if (!one_element && !few_items) {
        add_whole(changes, node, REMEDY_REFILL, are_all_copies(first, contents->count));
        return;
    }
    vec_each (pair, contents)
        add_pair(changes, node, *pair);
}

static void add_difference(Changes *changes, const Difference *difference) {
    const Node *node = difference->node;
    AUTO_VEC Pairs named = {0};
    AUTO_VEC Pairs contents = {0};
    vec_each (pair, &difference->differing)
        vec_push(edge_is_content(pair->edge) ? &contents : &named, *pair);
    if (named.count > MOST_ATTRIBUTES) {
        add_whole(changes, node, REMEDY_NODES, false);
        return;
    }
    vec_each (pair, &named)
        add_pair(changes, node, *pair);
    Holds holds = shape_of(node->object)->holds;
    /* What has no name is mentioned only if nothing with a name shows the change. */
    if (contents.count && (shape_is_container(node->object) || !named.count))
        add_contents(changes, difference, &contents);
    else if (difference->reordered && !has_meaningful_items(node))
        add_whole(changes, node, REMEDY_REFILL, holds != HOLDS_ORDERED_DICT);
}

static void difference_release(Difference *difference) {
    edges_release(&difference->now);
    vec_release(&difference->differing);
}

static bool difference_read(Difference *difference, const Node *node) {
    difference->node = node;
    node_read_again(node, &difference->now);
    difference->reordered =
        !compare_edges(node_edges(node), edges_span(&difference->now), &difference->differing);
    return difference->reordered || difference->differing.count;
}

static const Node *global_above(const Node *node) {
    node = &snapshot.nodes.at[node->anchor];
    while (node->depth > 1)
        node = &snapshot.nodes.at[node->parent];
    return node;
}

static void add_folded(Changes *changes, Branch *branch) {
    AUTO_PATH Path path = {0};
    path_to_node(&path, branch->top);
    buf_add_text(&path.text, ".<more>");
    StateChange shown = {xstrdup(buf_text(&path.text)),
                         xformat("%zu objects", branch->folded.count), xstrdup("changed"), true,
                         harmless_change(buf_text(&path.text), branch->top, Py_None, Py_None)};
    vec_push(changes, (Change){shown, branch->top->origin, (uint32_t)changes->count, REMEDY_NODES,
                               .nodes = branch->folded});
}

static int by_origin(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    int order = COMPARE(snapshot.nodes.at[first].origin, snapshot.nodes.at[second].origin);
    return order ? order : COMPARE(first, second);
}

/* Keeps the nodes that did change, and learns their new secrets before anything is rendered. */
static void find_changed(Indexes *changed) {
    AUTO_VEC Indexes moved = {0};
    snapshot_moved(&moved);
    secrets_notice_environment();
    vec_each (index, &moved) {
        AUTO(difference_release) Difference difference = {0};
        if (difference_read(&difference, &snapshot.nodes.at[*index]))
            vec_push(changed, *index);
        vec_each (pair, &difference.differing)
            if (pair->after && difference.node->origin != ORIGIN_STDLIB)
                secrets_notice(pair->after->key, pair->after->value);
    }

    vec_sort(changed, by_origin);
}

void changes_find(Changes *changes) {
    AUTO_VEC Indexes changed = {0};
    AUTO_VEC VEC(Branch) branches = {0};
    AUTO_POINTERS Pointers branch_index = {0};
    compare_start();
    find_changed(&changed);
    for (size_t i = 0; i < changed.count && changes->count < MOST_CHANGES; i++) {
        const Node *node = &snapshot.nodes.at[changed.at[i]], *top = global_above(node);
        size_t at = MIN(pointers_find(&branch_index, top), branches.count);
        if (at == branches.count) {
            pointers_add(&branch_index, top, (uint32_t)at);
            vec_push(&branches, (Branch){top});
        }
        Branch *branch = &branches.at[at];
        AUTO(difference_release) Difference difference = {0};
        if (branch->listed++ >= MOST_NODES)
            vec_push(&branch->folded, changed.at[i]);
        else if (difference_read(&difference, node))
            add_difference(changes, &difference);
    }
    vec_each (branch, &branches)
        if (branch->folded.count)
            add_folded(changes, branch);
}

void change_release(Change *change) {
    free(change->shown.path);
    free(change->shown.before);
    free(change->shown.after);
    Py_XDECREF(change->holder);
    Py_XDECREF(change->edge.key);
    Py_XDECREF(change->edge.value);
    vec_release(&change->nodes);
}
