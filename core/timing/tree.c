#include "core/timing/tree.h"

static uint32_t node_of_fixture(const Tree *tree, uint32_t fixture) {
    return fixture == NO_INDEX ? tree->root : tree->test_count + fixture;
}

static void add_to_parent(Tree *tree, uint32_t index) {
    const Node *node = &tree->nodes[index];
    Node *parent = &tree->nodes[node->parent];
    parent->total = nanos_add(parent->total, node->total);
    parent->peak = MAX(parent->peak, nanos_add(parent->cost, node->peak));
}

Tree tree_make(const Workload *workload) {
    uint32_t tests = (uint32_t)workload->count, root = tests + (uint32_t)workload->fixtures.count;
    Tree tree = {xcalloc(root + 1, sizeof(Node)), tests, root, xcalloc(tests, sizeof(uint32_t))};
    for (uint32_t i = 0; i < root; i++) {
        const Fixture *fixture = i < tests ? NULL : &workload->fixtures.at[i - tests];
        Nanos cost = fixture ? fixture->cost : workload->times[i];
        uint32_t around = fixture ? fixture->parent : workload->fixture_of[i];
        tree.nodes[i] = (Node){cost, cost, cost, node_of_fixture(&tree, around)};
    }
    tree.nodes[root].parent = NO_INDEX;
    for (uint32_t i = 0; i < tests; i++)
        add_to_parent(&tree, i);
    for (uint32_t i = root; i-- > tests;)
        add_to_parent(&tree, i);
    return tree;
}

/* Lists the node's tests from `place` on, and returns the next free place. */
static uint32_t lay_out(Tree *tree, uint32_t index, uint32_t place) {
    Node *node = &tree->nodes[index];
    node->first = place;
    if (index < tree->test_count)
        tree->tests[place++] = index;
    for (uint32_t child = node->first_child; child != NO_INDEX;
         child = tree->nodes[child].next_sibling)
        place = lay_out(tree, child, place);
    return node->end = place;
}

void tree_arrange(Tree *tree, const uint64_t *keys) {
    AUTO_FREE Keyed *order = xcalloc(tree->root, sizeof *order);
    for (uint32_t i = 0; i < tree->root; i++)
        order[i] = (Keyed){keys[i], i};
    keyed_sort(order, tree->root);
    for (uint32_t i = 0; i <= tree->root; i++)
        tree->nodes[i].first_child = NO_INDEX;
    for (uint32_t i = tree->root; i--;) {
        Node *node = &tree->nodes[order[i].index], *parent = &tree->nodes[node->parent];
        node->next_sibling = parent->first_child;
        parent->first_child = order[i].index;
    }
    lay_out(tree, tree->root, 0);
}

void tree_release(Tree *tree) {
    free(tree->nodes);
    free(tree->tests);
}
