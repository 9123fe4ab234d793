#include "core/timing/balance.h"

#include "core/timing/loads.h"
#include "core/timing/packing.h"

enum {
    DESCRIBED_SHARDS = 64
};

/* Longest first, ties in the given order, each into the lightest shard. */
static uint32_t *longest_first(const Workload *workload, uint32_t count) {
    AUTO_FREE Keyed *order = xcalloc(workload->count, sizeof *order);
    for (uint32_t i = 0; i < workload->count; i++)
        order[i] = (Keyed){(uint64_t)(NANOS_LIMIT - workload->times[i]), i};
    keyed_sort(order, workload->count);
    uint32_t *shard_of = xcalloc(workload->count, sizeof *shard_of);
    AUTO_LOADS Loads loads = loads_make(count);
    for (size_t i = 0; i < workload->count; i++) {
        uint32_t shard = shard_of[order[i].index] = loads_lightest(&loads);
        loads_add(&loads, shard, NANOS_LIMIT - (Nanos)order[i].key);
    }
    return shard_of;
}

static Nanos total_load(const Workload *workload, const Packing *packing) {
    AUTO_FREE Nanos *loads = workload_loads(workload, packing->shard_of, packing->count);
    Nanos total = 0;
    for (uint32_t shard = 0; shard < packing->count; shard++)
        total = nanos_add(total, loads[shard]);
    return total;
}

/* A fixture is not paid twice for a gain of under 1% in the heaviest shard. */
static void prefer_fewer_fixtures(Packing *best, const Workload *workload, Tree *tree) {
    Nanos total = total_load(workload, best), limit = best->heaviest + best->heaviest / 100;
    if (total == tree->nodes[tree->root].total)
        return;
    AUTO_FREE uint32_t *shard_of = xcalloc(workload->count, sizeof *shard_of);
    Packing thrifty = {best->count, shard_of, limit + 1, limit};
    packing_fill(&thrifty, tree);
    if (thrifty.heaviest <= limit &&
        total - total_load(workload, &thrifty) > MAX(thrifty.heaviest - best->heaviest, 0))
        memcpy(best->shard_of, shard_of, workload->count * sizeof *shard_of);
}

static uint32_t *balance(const Workload *workload, uint32_t count) {
    uint32_t *shard_of = longest_first(workload, count);
    if (!workload->fixtures.count || count == 1)
        return shard_of;
    AUTO_TREE Tree tree = tree_make(workload);
    const Node *root = &tree.nodes[tree.root];
    Nanos ideal = MAX(root->total / count, root->peak);
    Packing best = {count, shard_of, workload_heaviest(workload, shard_of, count),
                    ideal + ideal / 100};
    /* Where fixtures cost next to nothing, LPT has weighed all that matters. */
    Nanos fixtures = 0;
    vec_each (fixture, &workload->fixtures)
        fixtures = nanos_add(fixtures, fixture->cost);
    if (fixtures > ideal / 1000 && root->total < NANOS_LIMIT) {
        packing_fill(&best, &tree);
        packing_anneal(&best, &tree);
        prefer_fewer_fixtures(&best, workload, &tree);
    }
    return shard_of;
}

uint32_t *balance_split(const Workload *workload, const Strings *ids, uint32_t count, SplitBy by) {
    if (by == BY_TEST)
        return balance(workload, count);
    uint32_t *shard_of = xcalloc(workload->count, sizeof *shard_of);
    AUTO_WORKLOAD Workload units = workload_join(workload, ids, by, shard_of);
    AUTO_FREE uint32_t *shard_of_unit = balance(&units, count);
    for (size_t i = 0; i < workload->count; i++)
        shard_of[i] = shard_of_unit[shard_of[i]];
    return shard_of;
}

static void describe_row(Buf *out, const char *label, Nanos balanced, Nanos hashed, Nanos imports) {
    buf_format(out, "%8s  %10.3f s  %10.3f s\n", label, nanos_to_seconds(balanced + imports),
               nanos_to_seconds(hashed + imports));
}

void balance_describe(Buf *out, const Workload *workload, const Strings *ids,
                      const uint32_t *shard_of, uint32_t count, SplitBy by) {
    AUTO_FREE uint32_t *hashed_shard_of = hash_split(ids, count, by);
    AUTO_FREE Nanos *balanced = workload_loads(workload, shard_of, count);
    AUTO_FREE Nanos *hashed = workload_loads(workload, hashed_shard_of, count);
    buf_format(out, "%8s  %12s  %12s\n", "shard", "predicted", "by hash");
    Nanos heaviest = 0, heaviest_hashed = 0;
    for (uint32_t shard = 0; shard < count; shard++) {
        heaviest = MAX(heaviest, balanced[shard]);
        heaviest_hashed = MAX(heaviest_hashed, hashed[shard]);
        if (shard < DESCRIBED_SHARDS) {
            AUTO_FREE char *label = xformat("%u", shard);
            describe_row(out, label, balanced[shard], hashed[shard], workload->imports);
        }
    }
    if (count > DESCRIBED_SHARDS)
        buf_format(out, "%8s  and %u more\n", "...", count - DESCRIBED_SHARDS);
    describe_row(out, "heaviest", heaviest, heaviest_hashed, workload->imports);
    buf_format(out, "%zu of %zu tests (%zu%%) have a recorded time\n", workload->recorded,
               workload->count, workload->recorded * 100 / MAX(workload->count, 1));
}
