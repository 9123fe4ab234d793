#include "core/base/random.h"
#include "core/timing/balance.h"
#include "core/timing/split.h"
#include "tests/unit/unit.h"

enum {
    SUITES_PER_SEED = 10,
    MOST_SHARDS = 64,
};

static const Nanos milli = NANOS_PER_SECOND / 1000;

typedef struct {
    Timings *timings;
    Strings ids;
} Recorded;

static void recorded_release(Recorded *suite) {
    vec_release(&suite->ids);
    timings_free(suite->timings);
}

static void add_sample(Samples *samples, char *name, Nanos time) {
    samples_add(samples, str(name), time);
    free(name);
}

static Recorded settled(Timings *timings) {
    timings_settle(timings);
    return (Recorded){timings, timings_ids(timings)};
}

/* From a millisecond to some seconds, spread over every magnitude. */
static Nanos any_time(Random *random) {
    return milli * (Nanos)(1 + random_below(random, (size_t)8 << random_below(random, 10)));
}

static Recorded random_suite(Random *random, size_t tests, size_t modules, bool fixtures) {
    Timings *timings = xcalloc(1, sizeof *timings);
    for (size_t i = 0; i < tests; i++) {
        size_t module = random_below(random, modules), class = random_below(random, 3);
        add_sample(&timings->tests, xformat("m%zu.C%zu.t%zu", module, class, i), any_time(random));
    }
    for (size_t module = 0; module < modules && fixtures; module++) {
        if (random_below(random, 2))
            add_sample(&timings->costs[COST_MODULE], xformat("m%zu", module), any_time(random));
        for (size_t class = 0; class < 3; class ++)
            if (random_below(random, 3))
                add_sample(&timings->costs[COST_CLASS], xformat("m%zu.C%zu", module, class),
                           any_time(random));
    }
    return settled(timings);
}

static Nanos balanced_heaviest(const Recorded *suite, uint32_t count) {
    AUTO_WORKLOAD Workload workload = workload_make(&suite->ids, suite->timings);
    AUTO_FREE uint32_t *shard_of = balance_split(&workload, &suite->ids, count, BY_TEST);
    return workload_heaviest(&workload, shard_of, count);
}

/* The least heaviest load of all ways to place the tests from `placed` on, if under `bound`. */
static Nanos brute_force(Workload *workload, uint32_t *shard_of, size_t placed, uint32_t used,
                         uint32_t count, Nanos bound) {
    Workload so_far = *workload;
    so_far.count = placed;
    Nanos heaviest = workload_heaviest(&so_far, shard_of, count);
    if (heaviest >= bound || placed == workload->count)
        return MIN(heaviest, bound);
    for (uint32_t shard = 0; shard < MIN(used + 1, count); shard++) {
        shard_of[placed] = shard;
        bound = brute_force(workload, shard_of, placed + 1, MAX(used, shard + 1), count, bound);
    }
    return bound;
}

LOOP_TEST(with_fixtures_the_split_is_within_five_percent_of_the_best, 8) {
    Random random = {(uint64_t)_i};
    for (int round = 0; round < SUITES_PER_SEED; round++) {
        uint32_t count = 2 + (uint32_t)random_below(&random, 3);
        size_t tests = 3 + random_below(&random, 9), modules = 1 + random_below(&random, 3);
        AUTO(recorded_release) Recorded suite = random_suite(&random, tests, modules, true);
        AUTO_WORKLOAD Workload workload = workload_make(&suite.ids, suite.timings);
        AUTO_FREE uint32_t *shard_of = xcalloc(tests, sizeof *shard_of);
        Nanos found = balanced_heaviest(&suite, count);
        Nanos best = brute_force(&workload, shard_of, 0, 0, count, found);
        if (workload.fixtures.count)
            ck_assert_int_le(found * 100, best * 105);
    }
}

/* Too large for brute force, so built from a perfect split: each shard holds whole classes. */
LOOP_TEST(a_planted_split_is_matched_within_five_percent, 12) {
    Random random = {(uint64_t)_i};
    const Nanos load = 100 * NANOS_PER_SECOND;
    uint32_t count = 2 + (uint32_t)random_below(&random, 15);
    Timings *timings = xcalloc(1, sizeof *timings);
    for (size_t shard = 0, class = 0; shard < count; shard++) {
        for (Nanos room = load, size; room; room -= size, class ++) {
            size = (Nanos)(10 + random_below(&random, 60)) * NANOS_PER_SECOND;
            size = MIN(size, room);
            Nanos setup = size / 10 * (Nanos)random_below(&random, 10);
            size_t tests = 1 + random_below(&random, 40);
            add_sample(&timings->costs[COST_CLASS], xformat("m.C%zu", class), setup);
            for (size_t i = 0; i < tests; i++)
                add_sample(&timings->tests, xformat("m.C%zu.t%zu", class, i),
                           (size - setup) / (Nanos)tests);
        }
    }
    AUTO(recorded_release) Recorded suite = settled(timings);
    ck_assert_int_le(balanced_heaviest(&suite, count) * 100, load * 105);
}

TEST(a_class_is_divided_only_where_that_pays) {
    Timings *timings = xcalloc(1, sizeof *timings);
    add_sample(&timings->costs[COST_CLASS], xformat("m.Cheap"), 10 * milli);
    add_sample(&timings->costs[COST_LOAD], xformat("dear"), 900 * milli);
    for (int i = 0; i < 100; i++) {
        add_sample(&timings->tests, xformat("m.Cheap.t%d", i), 30 * milli);
        add_sample(&timings->tests, xformat("dear.C.t%d", i), milli);
    }
    AUTO(recorded_release) Recorded suite = settled(timings);
    ck_assert_int_le(balanced_heaviest(&suite, 4), 1040 * milli);
}

TEST(a_fixture_is_not_paid_twice_for_nothing) {
    Timings *timings = xcalloc(1, sizeof *timings);
    add_sample(&timings->costs[COST_CLASS], xformat("m.C"), 5000 * milli);
    for (int i = 0; i < 4; i++)
        add_sample(&timings->tests, xformat("m.C.t%d", i), milli);
    AUTO(recorded_release) Recorded suite = settled(timings);
    ck_assert_int_eq(balanced_heaviest(&suite, 4), 5004 * milli);
}

LOOP_TEST(without_fixtures_the_split_is_lpt, 20) {
    Random random = {(uint64_t)_i};
    uint32_t count = 1 + (uint32_t)random_below(&random, MOST_SHARDS);
    AUTO(recorded_release) Recorded suite = random_suite(&random, 300, 5, false);
    AUTO(split_release)
    Split split = split_make(&suite.ids, &(SplitRule){count, BY_TEST, true, suite.timings});
    AUTO_FREE Nanos *times = timings_find_all(suite.timings, &suite.ids);
    Nanos loads[MOST_SHARDS] = {0};
    for (size_t placed = 0; placed < suite.ids.count; placed++) {
        size_t longest = 0, lightest = 0;
        for (size_t i = 0; i < suite.ids.count; i++)
            longest = times[i] > times[longest] ? i : longest;
        for (size_t shard = 0; shard < count; shard++)
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        ck_assert_uint_eq(split.shard_of[longest], lightest);
        loads[lightest] += times[longest];
        times[longest] = NO_RECORD;
    }
}

static void assert_together(const Strings *shard, SplitBy level, const Samples *fixtures) {
    AUTO_NAMES Names seen = {0};
    uint32_t previous = NO_INDEX;
    vec_each (id, shard) {
        Str name = split_key(str(*id), level);
        size_t known = seen.count;
        uint32_t index = names_add(&seen, name);
        ck_assert(index == known || index == previous || samples_find(fixtures, name) == NO_RECORD);
        previous = index;
    }
}

LOOP_TEST(every_split_is_complete_and_keeps_together_what_it_should, 18) {
    Random random = {(uint64_t)_i};
    AUTO(recorded_release) Recorded suite = random_suite(&random, 120, 6, true);
    SplitRule rule = {1 + (uint32_t)random_below(&random, 9), _i % 3, _i % 2, suite.timings};
    AUTO(split_release) Split split = split_make(&suite.ids, &rule);
    AUTO_VEC Strings all = {0};
    for (uint32_t shard = 0; shard < rule.count; shard++) {
        vec_each (id, &split.shards[shard])
            vec_push(&all, *id);
        assert_together(&split.shards[shard], BY_CLASS, &suite.timings->costs[COST_CLASS]);
        assert_together(&split.shards[shard], BY_MODULE, &suite.timings->costs[COST_MODULE]);
    }
    ids_sort(&all);
    ck_assert_uint_eq(all.count, suite.ids.count);
    ck_assert_mem_eq(all.at, suite.ids.at, all.count * sizeof *all.at);
    for (size_t i = 1; i < all.count; i++)
        if (str_equal(split_key(str(all.at[i - 1]), rule.by), split_key(str(all.at[i]), rule.by)))
            ck_assert_uint_eq(split.shard_of[i - 1], split.shard_of[i]);
}
