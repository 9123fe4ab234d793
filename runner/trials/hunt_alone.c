/* The stage that runs each test by itself, and learns which tests change state. */
#include "runner/trials/hunt.h"

enum {
    AT_ONCE = 512
};

/* One pass over some tests. */
typedef struct {
    Hunt *hunt;
    const Strings *preloaded; /* modules to import before the snapshot */
    Names imported;           /* the project's modules that the tests themselves imported */
} Pass;

static void record(Pass *pass, const Trial *trial) {
    Suspect *suspect = hunt_suspect(pass->hunt, trial_subject(trial)->id);
    if (!pass->preloaded->count) {
        suspect->is_known_alone = true;
        suspect->is_bad_alone = trial_is_bad(trial);
    }
    AUTO_BUF Buf summary = {0};
    buf_add_text(&summary, suspect->changes);
    vec_each (change, &trial->changes) {
        if (change->flags & CHANGE_HARMLESS)
            continue;
        buf_format(&summary, "%s=%s\n", change->path, change->after);
        if (change_module(change).length && str_starts_with(str(change->after), "<module")) {
            suspect->imports_modules = true;
            names_add(&pass->imported, change_module(change));
        }
    }
    suspect->changes = summary.length ? lab_keep(pass->hunt->lab, "%s", summary.at) : NULL;
}

/* Each test runs in a fork of one process that has taken a snapshot, and is diffed against it.
 * Without a test, the trial makes that process. */
static void add_watched_trial(const Pass *pass, Trials *trials, const char *id) {
    Trial *trial = trials_add(trials, SOURCE_FORK);
    trial_add_runs(trial, pass->preloaded);
    trial_add(trial, ACTION_SNAPSHOT, NULL);
    trial->shared = trial->moves.count;
    if (id)
        trial_add(trial, ACTION_RUN, id);
    trial_add(trial, ACTION_CLOSE, NULL);
    if (id)
        trial_add(trial, ACTION_DIFF, NULL);
}

static bool watch_each(Pass *pass, const Strings *ids, const char *stage) {
    Lab *lab = pass->hunt->lab;
    lab_begin_stage(lab, stage, ids->count + 1);
    AUTO_TRIALS Trials preparation = {0};
    add_watched_trial(pass, &preparation, NULL);
    if (!lab_run(lab, &preparation))
        return false;
    for (size_t first = 0; first < ids->count; first += AT_ONCE) {
        AUTO_TRIALS Trials trials = {0};
        for (size_t i = first; i < MIN(first + AT_ONCE, ids->count); i++)
            add_watched_trial(pass, &trials, ids->at[i]);
        if (!lab_run(lab, &trials))
            return false;
        vec_each (trial, &trials)
            record(pass, trial);
    }
    return true;
}

/* What a test changes in a module that it is the first to import shows only as a new module, which
 * makes all such tests look alike. */
static bool watch_importers(Hunt *hunt, const Names *imported) {
    AUTO_VEC Strings modules = {0};
    AUTO_VEC Strings importers = {0};
    vec_each (name, imported)
        vec_push(&modules, lab_keep(hunt->lab, "%s", name->at));
    vec_each (id, hunt->ids)
        if (hunt_suspect(hunt, *id)->imports_modules)
            vec_push(&importers, *id);
    Pass pass = {hunt, &modules};
    bool is_whole =
        importers.count < 2 ||
        watch_each(&pass, &importers, "the tests that import modules, with those imported");
    names_release(&pass.imported);
    return is_whole;
}

bool hunt_alone(Hunt *hunt) {
    static const char what[] = "each test alone";
    Pass pass = {hunt, &(Strings){0}};
    bool is_whole = watch_each(&pass, hunt->ids, what);
    /* A snapshot keeps objects alive, which a test may notice, so a surprise is checked without. */
    for (size_t i = 0; is_whole && i < hunt->ids->count; i++) {
        Suspect *suspect = hunt_suspect(hunt, hunt->ids->at[i]);
        suspect->is_known_alone =
            suspect->is_settled || !suspect->seen[!suspect->is_bad_alone].order;
        is_whole = hunt_learn_alone(hunt, hunt->ids->at[i]);
    }
    is_whole = is_whole && hunt_examine_all(hunt) && watch_importers(hunt, &pass.imported);
    names_release(&pass.imported);
    if (is_whole)
        hunt_covered(hunt, what);
    return is_whole;
}
