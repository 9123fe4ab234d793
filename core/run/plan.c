#include "core/run/plan.h"

static uint32_t add_case(Plan *plan, const char *id, const Entry *entry) {
    Case added = {.id = id, .process = NO_INDEX};
    const char *class_name = entry ? catalog_class(plan->catalog, entry)->name : "";
    size_t length = strlen(class_name);
    if (length && strncmp(id, class_name, length) == 0 && id[length] == '.' && id[length + 1])
        added.class_length = (uint32_t)length;
    vec_push(&plan->results.cases, added);
    return (uint32_t)plan->results.cases.count - 1;
}

static void add_run(Plan *plan, const Entry *entry, uint32_t test) {
    vec_push(&plan->steps, (Step){entry, catalog_id(plan->catalog, entry), .test = test});
}

void plan_add_unloaded(Plan *plan, const char *id, const char *home) {
    vec_push(&plan->steps, (Step){NULL, id, home, add_case(plan, id, NULL)});
}

void plan_add_id(Plan *plan, const char *id) {
    const Entry *entry = catalog_find(plan->catalog, id);
    if (!entry) {
        plan_add_unloaded(plan, id, NULL);
        return;
    }
    uint32_t test = add_case(plan, id, entry);
    for (add_run(plan, entry, test); entry->next_alike != NO_INDEX; add_run(plan, entry, test))
        entry = &plan->catalog->entries.at[entry->next_alike];
}

void plan_add_ids(Plan *plan, const Strings *ids) {
    vec_each (id, ids)
        plan_add_id(plan, *id);
}

void plan_add_in_place(Plan *plan, const Strings *ids) {
    const Catalog *catalog = plan->catalog;
    AUTO_FREE uint32_t *case_after = xcalloc(catalog->ids.count, sizeof *case_after);
    size_t next = 0;
    vec_each (entry, &catalog->entries) {
        if (next < ids->count && ids->at[next] == catalog_id(catalog, entry))
            case_after[entry->id] = add_case(plan, ids->at[next++], entry) + 1;
        if (case_after[entry->id])
            add_run(plan, entry, case_after[entry->id] - 1);
    }
}

void plan_add_action(Plan *plan, Action action, const char *name) {
    bool opens = action == ACTION_OPEN_CLASS || action == ACTION_OPEN_MODULE;
    const Entry *entry = opens ? catalog_find(plan->catalog, name) : NULL;
    vec_push(&plan->steps, (Step){entry, name, NULL, NO_INDEX, action});
}

void plan_seal(Plan *plan) {
    const Catalog *catalog = plan->catalog;
    AUTO_FREE bool *used_later = xcalloc(catalog->entries.count, sizeof *used_later);
    for (size_t i = plan->steps.count; i--;) {
        Step *step = &plan->steps.at[i];
        if (!step->entry)
            continue;
        bool *used = &used_later[step->entry - catalog->entries.at];
        step->kind |= *used ? STEP_KEEP : 0;
        *used = true;
    }
}

typedef struct {
    uint32_t worker, turn;
    Case test;
} Placed;

static int by_worker_then_turn(const void *left, const void *right) {
    const Placed *a = left, *b = right;
    return a->worker != b->worker ? COMPARE(a->worker, b->worker) : COMPARE(a->turn, b->turn);
}

static bool has_several_workers(const Results *results) {
    vec_each (process, &results->processes)
        if (process->worker != results->processes.at[0].worker)
            return true;
    return false;
}

static void group_by_worker(Plan *plan) {
    Results *results = &plan->results;
    AUTO_FREE Placed *placed = xcalloc(results->cases.count, sizeof *placed);
    for (uint32_t i = 0; i < results->cases.count; i++) {
        Case test = results->cases.at[i];
        bool ran = test.process != NO_INDEX;
        placed[i] = (Placed){ran ? results->processes.at[test.process].worker : NO_INDEX, i, test};
    }
    for (uint32_t turn = (uint32_t)plan->turns.count; turn--;)
        placed[plan->turns.at[turn]].turn = turn;
    qsort(placed, results->cases.count, sizeof *placed, by_worker_then_turn);
    for (size_t i = 0; i < results->cases.count; i++)
        results->cases.at[i] = placed[i].test;
}

void plan_conclude(Plan *plan) {
    Results *results = &plan->results;
    vec_each (test, &plan->dropped)
        if (results->cases.at[*test].outcome == OUTCOME_NONE)
            results->cases.at[*test].id = NULL;
    if (has_several_workers(results))
        group_by_worker(plan);
    size_t kept = 0;
    vec_each (test, &results->cases) {
        if (test->id && test->outcome == OUTCOME_NONE)
            case_add_problem(test, (Problem){OUTCOME_ERROR, str(TYPE_NOT_RUN),
                                             str("the test was planned but never ran")});
        if (test->id)
            results->cases.at[kept++] = *test;
        else
            case_release(test);
    }
    results->cases.count = kept;
}

void plan_release(Plan *plan) {
    results_release(&plan->results);
    vec_release(&plan->steps);
    vec_release(&plan->dropped);
    vec_release(&plan->turns);
}
