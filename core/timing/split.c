#include "core/timing/split.h"

#include "core/timing/balance.h"
#include "core/timing/tree.h"

/* The indexes of `ids`, which are sorted, in the order of their times. The caller frees them. */
static uint32_t *rank_by_time(const Strings *ids, const Timings *timings) {
    AUTO_FREE Nanos *times = timings_find_all(timings, ids);
    AUTO_FREE Keyed *ranked = xcalloc(ids->count, sizeof *ranked);
    for (uint32_t i = 0; i < ids->count; i++)
        ranked[i] = (Keyed){(uint64_t)MAX(times[i], 0), i};
    keyed_sort(ranked, ids->count);
    uint32_t *order = xcalloc(ids->count, sizeof *order);
    for (size_t i = 0; i < ids->count; i++)
        order[i] = ranked[i].index;
    return order;
}

/* As rank_by_time, but the tests of a fixture all follow the quickest of them. */
static uint32_t *rank_by_time_and_fixture(const Strings *ids, const Timings *timings) {
    uint32_t *order = rank_by_time(ids, timings);
    AUTO_WORKLOAD Workload workload = workload_make(ids, timings);
    if (!workload.fixtures.count)
        return order;
    AUTO_TREE Tree tree = tree_make(&workload);
    AUTO_FREE uint64_t *first_rank = xcalloc(tree.root, sizeof *first_rank);
    for (size_t i = 0; i < ids->count; i++)
        for (uint32_t at = order[i]; at != tree.root && !first_rank[at]; at = tree.nodes[at].parent)
            first_rank[at] = i + 1;
    tree_arrange(&tree, first_rank);
    memcpy(order, tree.tests, ids->count * sizeof *order);
    return order;
}

void order_by_time(Strings *ids, const Timings *timings) {
    ids_sort(ids);
    AUTO_FREE uint32_t *order = rank_by_time(ids, timings);
    ids_rearrange(ids, order);
}

void order_by_time_and_fixture(Strings *ids, const Timings *timings) {
    ids_sort(ids);
    AUTO_FREE uint32_t *order = rank_by_time_and_fixture(ids, timings);
    ids_rearrange(ids, order);
}

static uint32_t *assign_shards(const Strings *ids, const SplitRule *rule) {
    if (!rule->balance || !rule->timings)
        return hash_split(ids, rule->count, rule->by);
    AUTO_WORKLOAD Workload workload = workload_make(ids, rule->timings);
    return balance_split(&workload, ids, rule->count, rule->by);
}

Split split_make(const Strings *ids, const SplitRule *rule) {
    Split split = {rule->count, xcalloc(rule->count, sizeof(Strings)), assign_shards(ids, rule)};
    AUTO_FREE uint32_t *order = rule->timings ? rank_by_time_and_fixture(ids, rule->timings) : NULL;
    for (size_t i = 0; i < ids->count; i++) {
        size_t next = order ? order[i] : i;
        vec_push(&split.shards[split.shard_of[next]], ids->at[next]);
    }
    return split;
}

void split_release(Split *split) {
    for (uint32_t shard = 0; shard < split->count; shard++)
        vec_release(&split->shards[shard]);
    free(split->shards);
    free(split->shard_of);
    *split = (Split){0};
}

void split_describe(Buf *out, const Strings *ids, const SplitRule *rule, const Split *split) {
    AUTO_WORKLOAD Workload workload = workload_make(ids, rule->timings);
    balance_describe(out, &workload, ids, split->shard_of, rule->count, rule->by);
}
