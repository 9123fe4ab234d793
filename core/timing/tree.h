/* A workload as a tree. Its nodes are the tests, then the fixtures, then one root. */
#pragma once

#include "core/timing/workload.h"

typedef struct {
    Nanos cost;  /* the test's time, or the fixture's cost */
    Nanos total; /* of the node and all under it, in one shard */
    Nanos peak;  /* the least that some shard must pay for it: its dearest path to a test */
    uint32_t parent, first_child, next_sibling; /* or NO_INDEX */
    uint32_t first, end;                        /* its tests' places in Tree.tests */
} Node;

typedef struct {
    Node *nodes;
    uint32_t test_count, root;
    uint32_t *tests; /* each node's tests are together, and siblings in their order */
} Tree;

#define AUTO_TREE AUTO(tree_release)

/* Call tree_arrange before using the children or the places. */
Tree tree_make(const Workload *workload);
/* Orders siblings by ascending key, then by number. There is a key for each node but the root. */
void tree_arrange(Tree *tree, const uint64_t *keys);
void tree_release(Tree *tree);
