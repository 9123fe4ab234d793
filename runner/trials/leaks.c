#include "runner/trials/leaks.h"

#include "core/search/reduce.h"

enum {
    FIRST_SINGLES = 6, /* changes undone one by one before any are undone together */
    ALL_SINGLES = 48,
    UNCONFIRMED_SHOWN = 8,
};

typedef struct {
    const Inquiry *inquiry;
    Strings preloaded; /* modules to import before the snapshot */
    Trials control;    /* one trial that undoes nothing */
    bool is_joint;     /* they must all be undone */
    Indexes confirmed; /* among the control's changes */
} Search;

static void release_search(Search *search) {
    vec_release(&search->preloaded);
    trials_release(&search->control);
    vec_release(&search->confirmed);
}

/* The move that leaves open just the fixtures which `other` shares with the test, so that those
 * do not count as changes. */
static Action shared_fixtures(const Inquiry *inquiry, const char *other) {
    const Catalog *catalog = lab_catalog(inquiry->lab);
    const Entry *ours = catalog_find(catalog, inquiry->id), *theirs = catalog_find(catalog, other);
    if (inquiry->home || !ours || !theirs)
        return ACTION_CLOSE;
    const TestClass *a = catalog_class(catalog, ours), *b = catalog_class(catalog, theirs);
    return a->name == b->name       ? ACTION_OPEN_CLASS
           : a->module == b->module ? ACTION_OPEN_MODULE
                                    : ACTION_CLOSE;
}

static void add_trial(const Search *search, Trials *trials, const Indexes *undone) {
    const Inquiry *inquiry = search->inquiry;
    Trial *trial = trials_add(trials, inquiry->source);
    trial_add_runs(trial, &search->preloaded);
    if (inquiry_home_precedes(inquiry, inquiry->causes.at[0]))
        trial_add(trial, ACTION_RUN, inquiry->home);
    trial_add(trial, shared_fixtures(inquiry, inquiry->causes.at[0]), inquiry->id);
    trial_add(trial, ACTION_SNAPSHOT, NULL);
    inquiry_add_causes(inquiry, &inquiry->causes, trial);
    trial_add(trial, shared_fixtures(inquiry, *vec_last(&inquiry->causes)), inquiry->id);
    trial->shared = trial->moves.count;
    trial_add(trial, ACTION_DIFF, NULL);
    vec_each (change, undone)
        trial_add(trial, ACTION_UNDO, search->control.at->changes.at[*change].path);
    trial_add(trial, ACTION_RUN, inquiry->id);
}

/* Undoing can crash, after which the test runs in another process, or can break a brittle test in
 * a new way. Neither proves anything. */
static bool is_as_alone(const Inquiry *inquiry, const Trial *trial) {
    return trial_subject(trial)->process == 0 && !inquiry_shows(inquiry, trial) &&
           (!inquiry->is_bad_alone ||
            inquiry_failure_of(inquiry->lab, trial_subject(trial)) == inquiry->failure);
}

static bool ask(void *context, Probe *probes, size_t count) {
    Search *search = context;
    AUTO_TRIALS Trials trials = {0};
    for (size_t i = 0; i < count; i++)
        add_trial(search, &trials, &probes[i].items);
    if (!lab_run(search->inquiry->lab, &trials))
        return false;
    for (size_t i = 0; i < count; i++)
        probes[i].shows = is_as_alone(search->inquiry, &trials.at[i]);
    return true;
}

static Indexes undoable_changes(const Search *search, bool with_harmless) {
    Indexes picked = {0};
    for (uint32_t i = 0; i < search->control.at->changes.count; i++) {
        unsigned flags = search->control.at->changes.at[i].flags;
        if (flags & CHANGE_UNDOABLE && (with_harmless || !(flags & CHANGE_HARMLESS)))
            vec_push(&picked, i);
    }
    return picked;
}

static bool undo_singly(Search *search, const Indexes *changes, size_t from, size_t to) {
    AUTO_VEC VEC(Probe) probes = {0};
    for (size_t i = from; !search->confirmed.count && i < MIN(to, changes->count); i++)
        vec_push(&probes, (Probe){{&changes->at[i], 1}});
    if (!ask(search, probes.at, probes.count))
        return false;
    vec_each (probe, &probes)
        if (probe->shows)
            vec_push(&search->confirmed, probe->items.at[0]);
    return true;
}

static bool undo_together(Search *search, const Indexes *changes) {
    if (search->confirmed.count || changes->count < 2)
        return true;
    Probe all = {*changes};
    if (!ask(search, &all, 1))
        return false;
    search->is_joint = all.shows;
    for (size_t i = 0; all.shows && i < changes->count; i++)
        vec_push(&search->confirmed, changes->at[i]);
    if (reduce(&search->confirmed, &(Oracle){ask, search, search->inquiry->lab->schedule.parallel}))
        return true;
    search->confirmed.count = 0;
    return false;
}

static bool take_diff(Search *search) {
    add_trial(search, &search->control, &(Indexes){0});
    if (!lab_run(search->inquiry->lab, &search->control))
        return false;
    /* The test's own module is imported on purpose, so it is no leak. */
    Trial *control = search->control.at;
    size_t kept = 0;
    vec_each (change, &control->changes)
        if (!search->inquiry->home || !str_equal(change_module(change), str(search->inquiry->home)))
            control->changes.at[kept++] = *change;
    control->changes.count = kept;
    return true;
}

static bool confirm(Search *search) {
    if (!inquiry_shows(search->inquiry, search->control.at))
        return true;
    AUTO_VEC Indexes likely = undoable_changes(search, false);
    AUTO_VEC Indexes all = undoable_changes(search, true);
    return undo_singly(search, &likely, 0, FIRST_SINGLES) && undo_together(search, &likely) &&
           (all.count == likely.count || undo_together(search, &all)) &&
           undo_singly(search, &all, 0, ALL_SINGLES);
}

/* A module that the causes imported and then changed shows only as a new module. With it imported
 * beforehand, the change within it shows. */
static void preload_new_modules(const Search *plain, Search *deeper) {
    const Inquiry *inquiry = plain->inquiry;
    vec_each (change, &plain->control.at->changes) {
        Str name = change_module(change);
        bool is_cause = false;
        vec_each (cause, &inquiry->causes)
            is_cause |= str_equal(name, str(*cause));
        if (name.length && !is_cause)
            vec_push(&deeper->preloaded, lab_keep(inquiry->lab, "%.*s", STR_ARGS(name)));
    }
}

static bool confirms_only_modules(const Search *search) {
    vec_each (index, &search->confirmed)
        if (!change_module(&search->control.at->changes.at[*index]).length)
            return false;
    return true;
}

/* Forgetting a library's module hides what was done through it, such as starting a thread. */
static bool tells_more(const Search *deeper, const Search *plain) {
    if (deeper->confirmed.count || !deeper->control.count || !plain->confirmed.count)
        return deeper->confirmed.count;
    bool has_suspects = false;
    vec_each (change, &deeper->control.at->changes)
        has_suspects |= !(change->flags & CHANGE_HARMLESS) && !change_module(change).length;
    return has_suspects && inquiry_shows(deeper->inquiry, deeper->control.at) &&
           plain->control.at->changes.at[plain->confirmed.at[0]].flags & CHANGE_HARMLESS;
}

static void write_state(const Search *search, Finding *finding) {
    const Trial *control = search->control.at;
    finding->is_joint = search->is_joint && search->confirmed.count > 1;
    vec_each (index, &search->confirmed) {
        const Change *change = &control->changes.at[*index];
        vec_push(&finding->state, (Leak){change->path, change->before, change->after, true});
    }
    vec_each (change, &control->changes)
        if (!search->confirmed.count && !(change->flags & CHANGE_HARMLESS) &&
            finding->state.count < UNCONFIRMED_SHOWN)
            vec_push(&finding->state, (Leak){change->path, change->before, change->after});
}

bool leaks_find(const Inquiry *inquiry, Finding *finding) {
    AUTO(release_search) Search plain = {inquiry}, deeper = {inquiry};
    if (!take_diff(&plain))
        return false;
    bool is_whole = confirm(&plain);
    if (is_whole && confirms_only_modules(&plain))
        preload_new_modules(&plain, &deeper);
    if (deeper.preloaded.count)
        is_whole = take_diff(&deeper) && confirm(&deeper);
    write_state(tells_more(&deeper, &plain) ? &deeper : &plain, finding);
    return is_whole;
}
