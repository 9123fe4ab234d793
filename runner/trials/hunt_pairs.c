/* The stage that finds what random orders miss: a test that changes state runs directly before
 * every other one, so that nothing can clean up between them. */
#include "core/run/arrange.h"
#include "runner/trials/hunt.h"

enum {
    LEAST_ROUNDS = 4,
    SMALL_SUITE = 64,
    MOST_ALIKE = 8,
};

/* Seconds that the stage, and the repeats within one round, may take on a quick suite. */
static const double stage_allowance = 4, round_allowance = 1.5;
static const double least_seconds_a_step = 30e-6;

typedef struct {
    const char *changes, *id;
    size_t turn; /* how many with the same changes come before it */
} Changer;

static int by_changes(const void *left, const void *right) {
    const Changer *a = left, *b = right;
    int order = strcmp(a->changes, b->changes);
    return order ? order : strcmp(a->id, b->id);
}

static int by_turn(const void *left, const void *right) {
    const Changer *a = left, *b = right;
    return a->turn != b->turn ? COMPARE(a->turn, b->turn) : by_changes(a, b);
}

/* Powers of two keep the plan the same although timings wobble. */
static size_t power_of_two_below(double number) {
    size_t power = 1;
    while ((double)power * 2 <= number && power < SIZE_MAX / 2)
        power *= 2;
    return power;
}

/* One test for each distinct change, and a few more while rounds are to spare, since changes that
 * look alike may differ. Then every test of a small suite counts too, since state held in C does
 * not show. Sorted, so that changers of one path land in different rounds. */
static Strings choose_changers(const Hunt *hunt, size_t rounds) {
    bool takes_all = hunt->ids->count <= MIN(SMALL_SUITE, rounds);
    AUTO_VEC VEC(Changer) changers = {0};
    vec_each (id, hunt->ids) {
        const char *changes = hunt_suspect(hunt, *id)->changes;
        if (changes || takes_all)
            vec_push(&changers, (Changer){changes ? changes : "", *id});
    }
    vec_sort(&changers, by_changes);
    vec_each (changer, &changers)
        changer->turn = changer > changers.at && changer[-1].changes == changer->changes
                            ? changer[-1].turn + 1
                            : 0;
    vec_sort(&changers, by_turn);
    Strings chosen = {0};
    vec_each (changer, &changers)
        if (takes_all || !changer->turn || (changer->turn < MOST_ALIKE && chosen.count < rounds))
            vec_push(&chosen, changer->id);
    return chosen;
}

static double fixture_seconds(const Hunt *hunt, const char *id) {
    const Catalog *catalog = lab_catalog(hunt->lab);
    const TestClass *test_class = catalog_class(catalog, catalog_find(catalog, id));
    return results_cost(&hunt->fixtures, COST_CLASS, test_class->name) +
           results_cost(&hunt->fixtures, COST_MODULE, test_class->module);
}

/* After how many tests the block can afford to run again. */
static size_t stride_for(const Hunt *hunt, const Strings *block) {
    double seconds = 0;
    vec_each (id, block)
        seconds += MAX(lab_record(hunt->lab, *id)->seconds, least_seconds_a_step) +
                   fixture_seconds(hunt, *id);
    seconds *= (double)hunt->ids->count;
    vec_each (id, hunt->ids)
        seconds += fixture_seconds(hunt, *id);
    return power_of_two_below(2 * seconds / MAX(round_allowance, hunt->run_seconds));
}

static int64_t rank_of(const Hunt *hunt, const char *id) {
    const Catalog *catalog = lab_catalog(hunt->lab);
    return catalog_class(catalog, catalog_find(catalog, id))->rank;
}

/* No test follows one that Django would run after it. */
static Order interleave(const Hunt *hunt, const Strings *block, size_t stride, bool backwards) {
    Order order = {0};
    vec_each (id, block)
        names_add(&order.recurring, str(*id));
    AUTO_VEC Strings others = {0};
    vec_each (id, hunt->ids)
        if (names_find(&order.recurring, str(*id)) == NO_INDEX)
            vec_push(&others, *id);
    if (backwards)
        arrange_reversed(&others);
    catalog_sort_by_rank(lab_catalog(hunt->lab), &others);
    for (size_t i = 0; i < others.count; i++) {
        for (size_t member = 0; i % stride == 0 && member < block->count; member++)
            if (rank_of(hunt, block->at[member]) <= rank_of(hunt, others.at[i]))
                vec_push(&order.ids, block->at[member]);
        vec_push(&order.ids, others.at[i]);
    }
    return order;
}

bool hunt_pairs(Hunt *hunt) {
    Lab *lab = hunt->lab;
    size_t affordable = power_of_two_below(stage_allowance / MAX(hunt->run_seconds, 1e-3));
    AUTO_VEC Strings changers = choose_changers(hunt, MAX(affordable, LEAST_ROUNDS));
    size_t rounds = MIN(changers.count, MAX(affordable, LEAST_ROUNDS)), widest = 1;
    AUTO_VEC VEC(Order) orders = {0};
    /* One more round has them all, for those that only act together. */
    for (size_t round = 0; round < rounds + (rounds > 1); round++) {
        AUTO_VEC Strings block = {0};
        for (size_t i = 0; i < changers.count; i++)
            if (round == rounds ? hunt_suspect(hunt, changers.at[i])->changes != NULL
                                : i % rounds == round)
                vec_push(&block, changers.at[i]);
        size_t stride = stride_for(hunt, &block);
        widest = round < rounds ? MAX(widest, stride) : widest;
        vec_push(&orders, interleave(hunt, &block, stride, round % 2));
    }
    const char *where = widest == 1
                            ? "directly before the others"
                            : lab_keep(lab, "at most %zu tests before each of the others", widest);
    const char *what = !rounds ? "no pairs, since no test changes state"
                               : lab_keep(lab, "%zu test%s that may change state, %s",
                                          changers.count, changers.count == 1 ? "" : "s", where);
    if (rounds)
        lab_begin_stage(lab, what, orders.count);
    if (!hunt_try_orders(hunt, orders.at, orders.count))
        return false;
    hunt_covered(hunt, what);
    return true;
}
