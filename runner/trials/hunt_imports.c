/* The stage for causes that are imports, which no order of tests shows while every module is
 * imported first. Here each module is imported only when its tests are reached. Going both ways,
 * each one's tests run once before any given other is imported. */
#include "core/run/arrange.h"
#include "runner/trials/hunt.h"
#include "runner/trials/inquiry.h"

static const char *home_of(const Hunt *hunt, const char *id) {
    const Catalog *catalog = lab_catalog(hunt->lab);
    return catalog_class(catalog, catalog_find(catalog, id))->home;
}

/* A test that always fails may have polluters on both sides, so its module is tried by itself. */
static void add_failing_modules(const Hunt *hunt, const Strings *ids, Trials *trials) {
    const char *home = NULL;
    vec_each (id, ids) {
        if (!hunt_suspect(hunt, *id)->is_bad_alone)
            continue;
        if (home != home_of(hunt, *id))
            trials_add(trials, SOURCE_BARE);
        home = home_of(hunt, *id);
        trial_add(vec_last(trials), ACTION_RUN, *id);
    }
}

static bool examine(Hunt *hunt, const Case *test) {
    Suspect *suspect = hunt_suspect(hunt, test->id);
    if (suspect->is_settled || suspect->had_imports_tried ||
        outcome_is_bad(test->outcome) == suspect->is_bad_alone)
        return true;
    suspect->had_imports_tried = true;
    lab_begin_stage(hunt->lab, lab_keep(hunt->lab, "to explain %s", test->id), 0);
    Conclusion conclusion = inquire_imports(hunt->lab, test->id);
    suspect->is_settled = conclusion != CONCLUSION_PASSES;
    return conclusion != CONCLUSION_NONE;
}

static bool examine_broken_modules(Lab *lab) {
    vec_each (module, &lab_catalog(lab)->broken) {
        lab_begin_stage(lab, lab_keep(lab, "to explain why %s does not import", module->name), 0);
        if (inquire_imports(lab, module->name) == CONCLUSION_NONE)
            return false;
    }
    return true;
}

bool hunt_imports(Hunt *hunt) {
    static const char what[] = "each module before the others are imported";
    const Catalog *catalog = lab_catalog(hunt->lab);
    if (catalog->modules.count + catalog->broken.count < 2)
        return true;
    AUTO_VEC Strings ids = {0};
    vec_each (id, hunt->ids)
        if (*home_of(hunt, *id) && !hunt_suspect(hunt, *id)->is_settled)
            vec_push(&ids, *id);
    AUTO_TRIALS Trials trials = {0};
    trial_add_runs(trials_add(&trials, SOURCE_BARE), &ids);
    arrange_reversed(&ids);
    trial_add_runs(trials_add(&trials, SOURCE_BARE), &ids);
    add_failing_modules(hunt, &ids, &trials);
    lab_begin_stage(hunt->lab, what, trials.count);
    if (!lab_run(hunt->lab, &trials))
        return false;
    vec_each (trial, &trials)
        vec_each (test, &trial->results.cases)
            if (!examine(hunt, test))
                return false;
    if (!examine_broken_modules(hunt->lab))
        return false;
    hunt_covered(hunt, what);
    return true;
}
