#include "core/timing/loads.h"
#include "core/timing/packing.h"

enum {
    RECENT_SHARDS = 8, /* that are searched for room; the lightest of all always is */
    PRECISION = 400,   /* the search for a capacity ends within this share of it */
};

/* A fixture whose tests are being divided among shards. */
typedef struct Scope {
    struct Scope *outer;
    Nanos cost;
    Indexes payers; /* the shards that have paid for it, in order */
    bool *has_paid; /* by shard */
    size_t depth;
} Scope;

typedef struct {
    const Tree *tree;
    uint32_t count;
    Nanos capacity, heaviest;
    Loads loads;
    uint32_t *shard_of;
    VEC(bool *) paid_by_depth; /* all false between scopes */
} Filler;

/* What the shard would have to pay for the fixtures around a node. */
static Nanos unpaid(const Scope *scope, uint32_t shard) {
    Nanos cost = 0;
    for (; scope && !scope->has_paid[shard]; scope = scope->outer)
        cost += scope->cost;
    return cost;
}

static bool try_shard(Filler *filler, const Node *node, Scope *scope, uint32_t shard) {
    Nanos added = node->total + unpaid(scope, shard);
    if (filler->loads.of[shard] + added > filler->capacity)
        return false;
    loads_add(&filler->loads, shard, added);
    filler->heaviest = MAX(filler->heaviest, filler->loads.of[shard]);
    for (; scope && !scope->has_paid[shard]; scope = scope->outer) {
        scope->has_paid[shard] = true;
        vec_push(&scope->payers, shard);
    }
    for (uint32_t place = node->first; place < node->end; place++)
        filler->shard_of[filler->tree->tests[place]] = shard;
    return true;
}

/* Prefers a shard that has paid for the most of the fixtures around the node. */
static bool place_whole(Filler *filler, const Node *node, Scope *scope) {
    for (const Scope *around = scope; around; around = around->outer) {
        const Indexes *payers = &around->payers;
        for (size_t i = payers->count - MIN(payers->count, RECENT_SHARDS); i < payers->count; i++)
            if (try_shard(filler, node, scope, payers->at[i]))
                return true;
    }
    return try_shard(filler, node, scope, loads_lightest(&filler->loads));
}

static bool place_children(Filler *filler, const Node *parent, Scope *scope);

static bool place_divided(Filler *filler, const Node *node, Scope *outer) {
    size_t depth = outer ? outer->depth + 1 : 0;
    if (depth == filler->paid_by_depth.count)
        vec_push(&filler->paid_by_depth, xcalloc(filler->count, sizeof(bool)));
    Scope scope = {outer, node->cost, {0}, filler->paid_by_depth.at[depth], depth};
    bool placed = place_children(filler, node, &scope);
    vec_each (payer, &scope.payers)
        scope.has_paid[*payer] = false;
    vec_release(&scope.payers);
    return placed;
}

static bool place_children(Filler *filler, const Node *parent, Scope *scope) {
    const Node *nodes = filler->tree->nodes;
    for (uint32_t at = parent->first_child; at != NO_INDEX; at = nodes[at].next_sibling)
        if (!place_whole(filler, &nodes[at], scope) &&
            (at < filler->tree->test_count || !place_divided(filler, &nodes[at], scope)))
            return false;
    return true;
}

static void search_capacity(Packing *best, Filler *filler) {
    const Tree *tree = filler->tree;
    Nanos too_small = best->good_enough - best->good_enough / 100;
    /* The first try is the hopeful one, which most large suites meet. */
    filler->capacity = best->good_enough;
    while (best->heaviest > best->good_enough &&
           best->heaviest - too_small > best->heaviest / PRECISION + 1) {
        filler->loads = loads_make(best->count);
        filler->heaviest = 0;
        if (place_children(filler, &tree->nodes[tree->root], NULL)) {
            best->heaviest = filler->heaviest;
            memcpy(best->shard_of, filler->shard_of, tree->test_count * sizeof *best->shard_of);
        } else {
            too_small = filler->capacity;
        }
        loads_release(&filler->loads);
        filler->capacity = (too_small + best->heaviest) / 2;
    }
}

/* What goes first: the largest whole, or what is the hardest to divide. Neither always wins. */
static void arrange(Tree *tree, bool by_peak) {
    AUTO_FREE uint64_t *keys = xcalloc(tree->root, sizeof *keys);
    for (uint32_t i = 0; i < tree->root; i++)
        keys[i] = (uint64_t)(NANOS_LIMIT - (by_peak ? tree->nodes[i].peak : tree->nodes[i].total));
    tree_arrange(tree, keys);
}

void packing_fill(Packing *best, Tree *tree) {
    AUTO_FREE uint32_t *shard_of = xcalloc(tree->test_count, sizeof *shard_of);
    Filler filler = {.tree = tree, .count = best->count, .shard_of = shard_of};
    for (int by_peak = 0; by_peak <= 1 && best->heaviest > best->good_enough; by_peak++) {
        arrange(tree, by_peak);
        search_capacity(best, &filler);
    }
    vec_each (has_paid, &filler.paid_by_depth)
        free(*has_paid);
    vec_release(&filler.paid_by_depth);
}
