/* Simulated annealing on the load above a goal just under the best so far. */
#include "core/base/random.h"
#include "core/timing/packing.h"

enum {
    WORK_PER_TEST = 20000, /* tests looked at, over all rounds */
    WORK_LIMIT = 4000000,
    TABLE_LIMIT = 1 << 24, /* fixtures times shards */
    COOLING_STEPS = 16,
    EXCESS_WEIGHT = 6, /* of load above the goal, against a fixture paid once more */
    DRAWS = 16,        /* to find a test in a shard that is above the goal */
};

/* Each round starts from the best split, as hot as the heaviest load divided by this. */
static const int heat_divisors[] = {256, 16, 4, 64, 2, 16, 4, 128};

typedef struct {
    const Tree *tree;
    Packing *best;
    Random random;
    uint32_t *shard_of;
    uint32_t *users; /* by fixture and shard: how many of its children the shard has tests of */
    Nanos *loads;
    Nanos goal;
    size_t above_goal; /* shards */
    size_t work;
    Indexes going, coming;
} Annealer;

/* Adds a test to a shard, or with a `change` of -1 takes it out. */
static void count_test(Annealer *state, uint32_t test, uint32_t shard, int change) {
    const Tree *tree = state->tree;
    for (uint32_t at = test; at != tree->root; at = tree->nodes[at].parent) {
        if (at != test) {
            uint32_t *users = &state->users[(at - tree->test_count) * state->best->count + shard];
            *users += (uint32_t)change;
            if (*users != (change > 0 ? 1 : 0))
                return;
        }
        state->loads[shard] += change * tree->nodes[at].cost;
    }
}

static void move_tests(Annealer *state, const Indexes *tests, uint32_t to) {
    vec_each (test, tests) {
        count_test(state, *test, state->shard_of[*test], -1);
        count_test(state, *test, state->shard_of[*test] = to, 1);
    }
}

/* Sets the goal below the heaviest load, and returns that load. */
static Nanos aim_lower(Annealer *state) {
    Nanos heaviest = 0;
    for (uint32_t shard = 0; shard < state->best->count; shard++)
        heaviest = MAX(heaviest, state->loads[shard]);
    state->goal = heaviest - heaviest / 200 - 1;
    state->above_goal = 0;
    for (uint32_t shard = 0; shard < state->best->count; shard++)
        state->above_goal += state->loads[shard] > state->goal;
    return heaviest;
}

/* Picks the test, or some or all of those in its shard that share one of its fixtures. */
static void pick_around(Annealer *state, uint32_t test, Indexes *picked) {
    const Tree *tree = state->tree;
    const Node *node = &tree->nodes[test];
    uint32_t place = node->first;
    while (node->parent != tree->root && random_below(&state->random, 2))
        node = &tree->nodes[node->parent];
    uint32_t first = node->first, end = node->end;
    if (end - first > 2 && random_below(&state->random, 3) == 0) {
        first = place;
        end -= (uint32_t)random_below(&state->random, end - place);
    }
    for (uint32_t at = first; at < end; at++)
        if (state->shard_of[tree->tests[at]] == state->shard_of[test])
            vec_push(picked, tree->tests[at]);
    state->work += end - first;
}

static uint32_t any_test(Annealer *state) {
    return (uint32_t)random_below(&state->random, state->tree->test_count);
}

static bool is_above_goal(const Annealer *state, uint32_t shard) {
    return state->loads[shard] > state->goal;
}

static Nanos energy(const Annealer *state, uint32_t shard) {
    return state->loads[shard] + EXCESS_WEIGHT * MAX(state->loads[shard] - state->goal, 0);
}

/* Trades `going` for `coming`, and trades back if that costs more than `allowance`. */
static void try_trade(Annealer *state, uint32_t from, uint32_t to, Nanos allowance) {
    Nanos before = energy(state, from) + energy(state, to);
    state->above_goal -= (size_t)is_above_goal(state, from) + is_above_goal(state, to);
    move_tests(state, &state->going, to);
    move_tests(state, &state->coming, from);
    if (energy(state, from) + energy(state, to) > before + allowance) {
        move_tests(state, &state->going, from);
        move_tests(state, &state->coming, to);
    }
    state->above_goal += (size_t)is_above_goal(state, from) + is_above_goal(state, to);
}

static void step(Annealer *state, Nanos heat) {
    uint32_t test = any_test(state), other = any_test(state);
    for (size_t draws = random_below(&state->random, 2) * DRAWS;
         draws && !is_above_goal(state, state->shard_of[test]); draws--)
        test = any_test(state);
    bool swap = random_below(&state->random, 2);
    uint32_t from = state->shard_of[test];
    uint32_t to =
        swap ? state->shard_of[other] : (uint32_t)random_below(&state->random, state->best->count);
    state->work++;
    if (from == to)
        return;
    state->going.count = state->coming.count = 0;
    pick_around(state, test, &state->going);
    if (swap)
        pick_around(state, other, &state->coming);
    /* A coin's run of heads is the whole-number form of Boltzmann's exponential. */
    int heads = __builtin_ctzll(random_next(&state->random) | 1U << 8);
    try_trade(state, from, to, heads * heat);
}

static void run_round(Annealer *state, Nanos heat, size_t work) {
    Packing *best = state->best;
    const Tree *tree = state->tree;
    for (uint32_t test = 0; test < tree->test_count; test++) {
        count_test(state, test, state->shard_of[test], -1);
        count_test(state, test, state->shard_of[test] = best->shard_of[test], 1);
    }
    aim_lower(state);
    for (int cooled = 0; cooled < COOLING_STEPS; cooled++, heat -= heat / 4) {
        for (state->work = 0; state->work < work / COOLING_STEPS;) {
            if (best->heaviest <= best->good_enough)
                return;
            step(state, heat);
            if (!state->above_goal) {
                best->heaviest = aim_lower(state);
                memcpy(best->shard_of, state->shard_of, tree->test_count * sizeof(uint32_t));
            }
        }
    }
}

void packing_anneal(Packing *best, const Tree *tree) {
    uint64_t table_size = (uint64_t)(tree->root - tree->test_count) * best->count;
    if (best->heaviest <= best->good_enough || table_size > TABLE_LIMIT)
        return;
    AUTO_FREE uint32_t *shard_of = xcalloc(tree->test_count, sizeof *shard_of);
    AUTO_FREE uint32_t *users = xcalloc(table_size, sizeof *users);
    AUTO_FREE Nanos *loads = xcalloc(best->count, sizeof *loads);
    Annealer state = {tree, best, {0}, shard_of, users, loads};
    for (uint32_t test = 0; test < tree->test_count; test++)
        count_test(&state, test, 0, 1);
    size_t work = (size_t)MIN((uint64_t)tree->test_count * WORK_PER_TEST, WORK_LIMIT);
    for (size_t round = 0; round < COUNT_OF(heat_divisors); round++)
        run_round(&state, best->heaviest / heat_divisors[round], work / COUNT_OF(heat_divisors));
    vec_release(&state.going);
    vec_release(&state.coming);
}
