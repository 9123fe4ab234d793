#include "core/timing/workload.h"

#include "core/ids/id.h"

static const CostKind shared_kinds[] = {COST_LOAD, COST_MODULE, COST_CLASS};

static Nanos shared_cost(const Timings *timings, Str name) {
    Nanos total = NO_RECORD;
    for (size_t i = 0; i < COUNT_OF(shared_kinds); i++) {
        Nanos cost = samples_find(&timings->costs[shared_kinds[i]], name);
        if (cost != NO_RECORD)
            total = nanos_add(MAX(total, 0), cost);
    }
    return total;
}

/* The innermost fixture of the tests under `scope`. `known` names the workload's fixtures. */
static uint32_t find_fixture(Workload *workload, Names *known, const Timings *timings, Str scope) {
    uint32_t innermost = NO_INDEX;
    for (Str rest = scope, part; str_next(&rest, '.', &part);) {
        Str name = {scope.at, (size_t)(part.at - scope.at) + part.length};
        Nanos cost = shared_cost(timings, name);
        if (cost == NO_RECORD)
            continue;
        uint32_t index = names_add(known, name);
        if (index == workload->fixtures.count)
            vec_push(&workload->fixtures, (Fixture){cost, innermost, (uint32_t)name.length});
        innermost = index;
    }
    return innermost;
}

static void find_fixtures(Workload *workload, const Strings *ids, const Timings *timings) {
    size_t recorded = 0;
    for (size_t i = 0; i < COUNT_OF(shared_kinds); i++)
        recorded += timings->costs[shared_kinds[i]].names.count;
    AUTO_NAMES Names known = {0};
    Str scope = {0};
    uint32_t fixture = NO_INDEX;
    for (size_t i = 0; i < ids->count; i++) {
        Str parent = recorded ? id_parent(str(ids->at[i])) : scope;
        if (!str_equal(parent, scope))
            fixture = find_fixture(workload, &known, timings, scope = parent);
        workload->fixture_of[i] = fixture;
    }
}

Workload workload_make(const Strings *ids, const Timings *timings) {
    Workload workload = {ids->count, timings_find_all(timings, ids),
                         xcalloc(ids->count, sizeof(uint32_t))};
    for (size_t i = 0; i < ids->count; i++)
        workload.recorded += workload.times[i] != NO_RECORD;
    Nanos typical = workload.recorded < ids->count ? timings_typical(timings) : 0;
    for (size_t i = 0; i < ids->count; i++)
        if (workload.times[i] == NO_RECORD)
            workload.times[i] = typical;
    vec_each (cost, &timings->costs[COST_IMPORT].times)
        workload.imports = nanos_add(workload.imports, *cost);
    find_fixtures(&workload, ids, timings);
    return workload;
}

Workload workload_join(const Workload *tests, const Strings *ids, SplitBy by, uint32_t *unit_of) {
    Workload units = {0, xcalloc(tests->count, sizeof(Nanos)),
                      xcalloc(tests->count, sizeof(uint32_t))};
    vec_each (fixture, &tests->fixtures)
        vec_push(&units.fixtures, *fixture);
    AUTO_NAMES Names keys = {0};
    for (size_t i = 0; i < tests->count; i++) {
        Str key = split_key(str(ids->at[i]), by);
        uint32_t unit = unit_of[i] = names_add(&keys, key), fixture = tests->fixture_of[i];
        units.times[unit] = nanos_add(units.times[unit], tests->times[i]);
        /* A fixture inside a unit becomes part of its time. */
        while (fixture < units.fixtures.count &&
               units.fixtures.at[fixture].name_length > key.length) {
            Fixture *inner = &units.fixtures.at[fixture];
            units.times[unit] = nanos_add(units.times[unit], inner->cost);
            inner->cost = 0;
            fixture = inner->parent;
        }
        units.fixture_of[unit] = fixture;
    }
    units.count = keys.count;
    return units;
}

Nanos *workload_loads(const Workload *workload, const uint32_t *shard_of, uint32_t count) {
    Nanos *loads = xcalloc(count, sizeof *loads);
    AUTO_VEC VEC(Keyed) uses = {0}; /* of fixtures, by shard */
    for (size_t i = 0; i < workload->count; i++) {
        loads[shard_of[i]] = nanos_add(loads[shard_of[i]], workload->times[i]);
        if (workload->fixture_of[i] != NO_INDEX)
            vec_push(&uses, (Keyed){shard_of[i], workload->fixture_of[i]});
    }
    keyed_sort(uses.at, uses.count);
    AUTO_FREE uint64_t *last_payer = xcalloc(workload->fixtures.count, sizeof *last_payer);
    vec_each (use, &uses) {
        for (uint32_t at = use->index; at != NO_INDEX && last_payer[at] != use->key + 1;
             at = workload->fixtures.at[at].parent) {
            last_payer[at] = use->key + 1;
            loads[use->key] = nanos_add(loads[use->key], workload->fixtures.at[at].cost);
        }
    }
    return loads;
}

Nanos workload_heaviest(const Workload *workload, const uint32_t *shard_of, uint32_t count) {
    AUTO_FREE Nanos *loads = workload_loads(workload, shard_of, count);
    Nanos heaviest = 0;
    for (uint32_t shard = 0; shard < count; shard++)
        heaviest = MAX(heaviest, loads[shard]);
    return heaviest;
}

void workload_release(Workload *workload) {
    free(workload->times);
    free(workload->fixture_of);
    vec_release(&workload->fixtures);
}
