#include "python/state/state.h"

#include "python/state/changes.h"
#include "python/state/secrets.h"
#include "python/state/undo.h"

enum {
    MOST_LISTED = 1000
};

static Changes changes;
static VEC(StateChange) listed; /* borrows from `changes`, in the same order */
static Names paths;             /* likewise in order */

static void forget_changes(void) {
    vec_each (change, &changes)
        change_release(change);
    vec_release(&changes);
    vec_release(&listed);
    names_release(&paths);
}

void state_release(void) {
    forget_changes();
    snapshot_release();
    secrets_release();
    shapes_release();
}

static void finish(void) {
    PyErr_Clear();
    process_pause_collector(false);
}

void state_snapshot(void) {
    state_release();
    /* Its settings are read through it, and it is built in. */
    py_try(PyImport_ImportModule("gc"));
    process_pause_collector(true);
    snapshot_take();
    finish();
    /* The collection that was held back is due; otherwise every fork would repeat it. */
    if (PyGC_IsEnabled())
        py_try(native_function("gc", "collect", "(i)", 0));
}

static int by_likelihood(const void *a, const void *b) {
    const Change *first = a, *second = b;
    if (first->shown.harmless != second->shown.harmless)
        return COMPARE(first->shown.harmless, second->shown.harmless);
    if (first->origin != second->origin)
        return COMPARE(first->origin, second->origin);
    return COMPARE(first->number, second->number);
}

/* Keys that are withheld, shortened or objects can make two paths alike. */
static void list(StateChange *change) {
    AUTO_FREE char *plain = xstrdup(change->path);
    for (unsigned copy = 2; names_add(&paths, str(change->path)) < listed.count; copy++) {
        free(change->path);
        change->path = xformat("%s #%u", plain, copy);
    }
    vec_push(&listed, *change);
}

const StateChange *state_diff(size_t *count) {
    forget_changes();
    process_pause_collector(true);
    changes_find(&changes);
    finish();
    vec_sort(&changes, by_likelihood);
    for (size_t i = 0; i < MIN(changes.count, MOST_LISTED); i++)
        list(&changes.at[i].shown);
    *count = listed.count;
    return listed.at;
}

static bool undo(const Change *change) {
    if (change->remedy == REMEDY_EDGE)
        return undo_put_edge(change->holder, &change->edge);
    bool done = true;
    vec_each (index, &change->nodes) {
        const Node *node = &snapshot.nodes.at[*index];
        done &= change->remedy == REMEDY_REFILL ? undo_refill(node) : undo_node(node);
    }
    return done;
}

bool state_undo(Str path) {
    uint32_t index = names_find(&paths, path);
    if (index == NO_INDEX || !changes.at[index].shown.undoable)
        return false;
    process_pause_collector(true);
    bool done = undo(&changes.at[index]);
    undo_refresh(changes.at[index].shown.path);
    finish();
    return done;
}
