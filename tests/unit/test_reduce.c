#include "core/base/random.h"
#include "core/search/reduce.h"
#include "tests/unit/unit.h"

enum {
    ITEMS = 300,
    CLEANER = -1,
};

/* Each item sets one of several flags, clears them all, or does nothing; all must be set. */
typedef struct {
    int role[ITEMS]; /* a flag's number from 1, CLEANER or 0 */
    unsigned flags;
    size_t probes;
} World;

static bool shows(const World *world, const Indexes *items, size_t without) {
    unsigned set = 0;
    for (size_t i = 0; i < items->count; i++) {
        int role = i == without ? 0 : world->role[items->at[i]];
        set = role == CLEANER ? 0 : role ? set | 1U << (role - 1) : set;
    }
    return set == (1U << world->flags) - 1;
}

static bool ask(void *context, Probe *probes, size_t count) {
    World *world = context;
    world->probes += count;
    for (size_t i = 0; i < count; i++)
        probes[i].shows = shows(world, &probes[i].items, SIZE_MAX);
    return true;
}

static bool give_up(UNUSED void *context, UNUSED Probe *probes, UNUSED size_t count) {
    return false;
}

static Indexes all_items(void) {
    Indexes items = {0};
    for (uint32_t i = 0; i < ITEMS; i++)
        vec_push(&items, i);
    return items;
}

LOOP_TEST(causes_are_minimal_despite_cleaners, 60) {
    Random random = {(uint64_t)_i};
    World world = {.flags = 1 + (unsigned)_i % 4};
    AUTO_VEC Indexes items = all_items();
    while (!shows(&world, &items, SIZE_MAX)) {
        size_t role = random_below(&random, world.flags + 3);
        world.role[random_below(&random, ITEMS)] = role <= world.flags ? (int)role : CLEANER;
        world.role[ITEMS - 1 - random_below(&random, 40)] =
            (int)random_below(&random, world.flags + 1);
    }
    ck_assert(reduce(&items, &(Oracle){ask, &world, 1 + (unsigned)_i % 3}));
    ck_assert_uint_eq(items.count, world.flags);
    ck_assert(shows(&world, &items, SIZE_MAX));
    for (size_t i = 0; i < items.count; i++)
        ck_assert(!shows(&world, &items, i));
}

TEST(one_cause_takes_logarithmically_many_probes) {
    World world = {.role[123] = 1, .flags = 1};
    AUTO_VEC Indexes items = all_items();
    ck_assert(reduce(&items, &(Oracle){ask, &world, 1}));
    ck_assert_uint_eq(items.at[0], 123);
    ck_assert_uint_le(world.probes, 18);
}

TEST(an_oracle_that_gives_up_ends_the_search) {
    AUTO_VEC Indexes items = all_items();
    ck_assert(!reduce(&items, &(Oracle){give_up}));
}
