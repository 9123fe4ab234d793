#include "core/run/arrange.h"
#include "core/run/ledger.h"
#include "tests/unit/unit.h"

static const char *const ids[] = {"m.A.one", "m.A.two", "m.B.one", "m.B.two"};
static const Problem crash = {OUTCOME_ERROR, {"Crash", 5}, {"it crashed", 10}};

static Catalog catalog;
static Plan plan;
static Ledger ledger;
static Clip output[CAPTURED_STREAMS];

#define TAKE(...) ledger_take(&ledger, &(Message){__VA_ARGS__}, output)

static void ignore(UNUSED void *context, UNUSED Case *test) {
}

/* Class A has a fixture of its own, and B has none. */
static void describe_tests(void) {
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (i % 2 == 0)
            catalog_take(&catalog, &(Message){ON_CLASS, i ? 0 : ENTRY_CLASS_FIXTURE,
                                              .text = {{ids[i], 3}, str("m")}});
        catalog_take(&catalog, &(Message){ON_TEST, .text = {str(ids[i])}});
    }
    plan = (Plan){&catalog};
}

static void send_plan(void) {
    describe_tests();
    plan_add_ids(&plan, &(Strings){(const char **)ids, COUNT_OF(ids)});
    ledger = (Ledger){&plan, ignore};
    for (size_t i = plan.steps.count; i--;)
        vec_push(&ledger.pending, plan.steps.at[i]);
    ledger_open(&ledger, 0, 0);
    while (ledger.pending.count)
        ledger_send(&ledger);
}

static void pass(uint32_t position) {
    TAKE(ON_BEGIN, ACTIVITY_TEST, position);
    TAKE(ON_END, END_PASSED);
}

static const char *outcomes(void) {
    static char letters[COUNT_OF(ids) + 1];
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        letters[i] = "-psfe"[plan.results.cases.at[i].outcome];
    return letters;
}

TEST(silence_is_an_error) {
    send_plan();
    pass(0);
    TAKE(ON_BEGIN, ACTIVITY_TEST, 1);
    TAKE(ON_END);
    pass(3);
    ledger_idle(&ledger, NO_INDEX, false);
    ck_assert_str_eq(outcomes(), "peep");
}

TEST(a_crash_in_a_set_up_blocks_its_class_only) {
    send_plan();
    TAKE(ON_BEGIN, ACTIVITY_CLASS_SETUP, 0);
    ledger_crash(&ledger, crash, 0, output);
    ck_assert_str_eq(outcomes(), "ee--");
    ck_assert_str_eq(vec_last(&ledger.pending)->name, "m.B.one");
}

TEST(a_crash_in_a_test_reopens_its_fixture_for_the_teardown) {
    send_plan();
    pass(0);
    TAKE(ON_BEGIN, ACTIVITY_TEST, 1);
    ledger_crash(&ledger, crash, 0, output);
    ck_assert_str_eq(outcomes(), "pe--");
    ledger_open(&ledger, 0, 0);
    ck_assert_int_eq(step_action(ledger_send(&ledger)), ACTION_OPEN_CLASS);
    TAKE(ON_BEGIN, ACTIVITY_CLASS_TEARDOWN);
    TAKE(ON_PROBLEM, OUTCOME_ERROR, NO_INDEX);
    TAKE(ON_END);
    ck_assert_str_eq(outcomes(), "ee--");
}

TEST(only_a_retry_that_passes_clears_a_failure) {
    send_plan();
    for (uint32_t position = 0; position < 2; position++) {
        TAKE(ON_BEGIN, ACTIVITY_TEST, position);
        TAKE(ON_PROBLEM, OUTCOME_FAILURE, NO_INDEX);
        TAKE(ON_RETRY);
        if (position)
            TAKE(ON_PROBLEM, OUTCOME_SKIPPED, NO_INDEX);
        TAKE(ON_END, position ? 0 : END_PASSED);
    }
    ck_assert_str_eq(outcomes(), "pf--");
    ck_assert(case_is_flaky(&plan.results.cases.at[0]));
}

LOOP_TEST(a_shuffle_keeps_a_fixtures_tests_together, 20) {
    describe_tests();
    const char *order[] = {ids[0], ids[2], ids[1], ids[3]};
    arrange_shuffled(&(Strings){order, COUNT_OF(order)}, &catalog, (uint64_t)_i);
    size_t first = 0;
    while (order[first][2] != 'A')
        first++;
    ck_assert_int_eq(order[first + 1][2], 'A');
}

TEST(units_are_fixtures_or_single_tests) {
    describe_tests();
    arrange_in_units(&plan, &(Strings){(const char **)ids, COUNT_OF(ids)}, NULL);
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        ck_assert_int_eq(plan.steps.at[i].kind == STEP_UNIT, i != 1);
}
