/* The part of the ledger that decides what is still to run when a worker stops short. */
#include "core/run/ledger_private.h"

static void recall_from(Ledger *ledger, size_t first) {
    for (size_t position = ledger->sent.count; position-- > first;) {
        Step *step = &ledger->sent.at[position];
        if (!step->settled)
            vec_push(&ledger->pending, *step);
        /* The position stays taken, since a late event may still name an earlier one. */
        step->test = step->settled ? step->test : NO_INDEX;
        step->settled = true;
    }
}

void ledger_recall(Ledger *ledger) {
    recall_from(ledger, ledger->batch);
    ledger->batch = ledger->sent.count;
}

void ledger_recall_units(Ledger *ledger, uint32_t position) {
    size_t first = MAX(position, ledger->batch) + 1;
    while (first < ledger->sent.count && !(ledger->sent.at[first].kind & STEP_UNIT))
        first++;
    recall_from(ledger, first);
}

void ledger_idle(Ledger *ledger, uint32_t position, bool stopped) {
    recall_from(ledger, stopped ? ledger->batch : MAX(position, ledger->batch));
    for (; ledger->batch < ledger->sent.count; ledger->batch++) {
        Step *step = &ledger->sent.at[ledger->batch];
        if (!step->settled)
            ledger_give(
                ledger, ledger_reach(ledger, step),
                (Problem){OUTCOME_ERROR, str(TYPE_NOT_RUN), str("its suite never ran the test")});
    }
}

/* Blocks the pending steps that the set-up of `failed` would have served. */
static void block_pending(Ledger *ledger, Step failed, Problem problem, bool by_class) {
    const Catalog *catalog = ledger->plan->catalog;
    while (failed.entry && ledger->pending.count && vec_last(&ledger->pending)->entry) {
        const TestClass *ours = catalog_class(catalog, failed.entry);
        const TestClass *theirs = catalog_class(catalog, vec_last(&ledger->pending)->entry);
        if (by_class ? ours->name != theirs->name : ours->module != theirs->module)
            return;
        ledger_block(ledger, &ledger->pending.at[--ledger->pending.count], problem, by_class);
    }
}

/* A crash takes the teardowns with it. The next process opens those fixtures again, so that the
 * tests that ran under them answer for a failing teardown however the suite is split. */
static void reopen_fixtures(Ledger *ledger, Step last, bool class_was_open, bool module_was_open) {
    unsigned flags = last.entry ? last.entry->flags : 0;
    if (!class_was_open || !(flags & ENTRY_CLASS_FIXTURE) || ledger->in_class.count < 2)
        ledger->in_class.count = 0;
    if (!module_was_open || !(flags & ENTRY_MODULE_FIXTURE) || ledger->in_module.count < 2)
        ledger->in_module.count = 0;
    Action action = ledger->in_class.count ? ACTION_OPEN_CLASS : ACTION_OPEN_MODULE;
    if (ledger->in_class.count || ledger->in_module.count)
        vec_push(&ledger->pending, (Step){last.entry, last.name, NULL, NO_INDEX, action});
}

/* Steps without a case report nothing, so those before the crash count as done. */
static void settle_actions(Ledger *ledger) {
    for (size_t position = ledger->batch; position < ledger->sent.count; position++)
        if (position <= ledger->position && ledger->sent.at[position].test == NO_INDEX)
            ledger->sent.at[position].settled = true;
}

void ledger_crash(Ledger *ledger, Problem problem, int64_t now, Clip output[CAPTURED_STREAMS]) {
    Activity activity = ledger->activity;
    bool in_setup = activity == ACTIVITY_CLASS_SETUP || activity == ACTIVITY_MODULE_SETUP;
    Step *step = ledger_step(ledger, ledger->position);
    Step last = step ? *step : (Step){.test = NO_INDEX};
    trouble_add(&ledger->trouble, problem);
    if (activity == ACTIVITY_NONE)
        ledger->activity = ACTIVITY_HOOK;
    ledger_end(ledger, 0, now, output);
    if (in_setup && step)
        ledger_block(ledger, step, problem, activity == ACTIVITY_CLASS_SETUP);
    settle_actions(ledger);
    ledger_recall(ledger);
    if (in_setup)
        block_pending(ledger, last, problem, activity == ACTIVITY_CLASS_SETUP);
    bool in_class = activity >= ACTIVITY_CLASS_SETUP && activity <= ACTIVITY_CLASS_TEARDOWN;
    reopen_fixtures(ledger, last, activity == ACTIVITY_TEST, in_class);
}

void ledger_abandon(Ledger *ledger, Problem problem) {
    while (ledger->pending.count) {
        Case *test = ledger_case_at(ledger, ledger->pending.at[--ledger->pending.count].test);
        if (test && test->outcome < problem.outcome)
            case_add_problem(test, problem);
    }
}
