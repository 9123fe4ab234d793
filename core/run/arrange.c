#include "core/run/arrange.h"

#include "core/base/random.h"

enum {
    OUTER,
    INNER,
    LEVELS
};

/* An id with the groups that it belongs to, each known by the place of its first member. */
typedef struct {
    const char *id;
    const Entry *entry;
    uint32_t place, group[LEVELS];
    int64_t key[LEVELS + 1]; /* sorted by, in turn: the outer group's, the inner's, its own */
    int64_t rank;
} Member;

typedef VEC(Member) Members;

void arrange_reversed(Strings *ids) {
    for (size_t i = 0; i < ids->count / 2; i++) {
        const char *swapped = ids->at[i];
        ids->at[i] = ids->at[ids->count - 1 - i];
        ids->at[ids->count - 1 - i] = swapped;
    }
}

void arrange_keep_only(Strings *ids, const Strings *selected) {
    AUTO_NAMES Names wanted = {0};
    vec_each (id, selected)
        names_add(&wanted, str(*id));
    size_t kept = 0;
    vec_each (id, ids)
        if (names_find(&wanted, str(*id)) != NO_INDEX)
            ids->at[kept++] = *id;
    ids->count = kept;
}

static const char *group_name(const Catalog *catalog, const Member *member, int level) {
    if (!member->entry)
        return member->id;
    unsigned flags = member->entry->flags;
    const TestClass *test_class = catalog_class(catalog, member->entry);
    if (level == OUTER && flags & (ENTRY_WRAPPED | ENTRY_MODULE_FIXTURE))
        return flags & ENTRY_WRAPPED ? test_class->home : test_class->module;
    return flags & ENTRY_CLASS_FIXTURE ? test_class->name : member->id;
}

static Members members_of(const Strings *ids, const Catalog *catalog) {
    Members members = {0};
    AUTO_NAMES Names groups = {0};
    AUTO_VEC Indexes first_places = {0};
    for (uint32_t place = 0; place < ids->count; place++) {
        Member member = {ids->at[place], catalog_find(catalog, ids->at[place]), place};
        for (int level = 0; level < LEVELS; level++) {
            uint32_t group = names_add(&groups, str(group_name(catalog, &member, level)));
            if (group >= first_places.count)
                vec_push(&first_places, place);
            member.group[level] = first_places.at[group];
        }
        vec_push(&members, member);
    }
    return members;
}

static int by_keys(const void *left, const void *right) {
    const Member *a = left, *b = right;
    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    for (int level = 0; level <= LEVELS; level++) {
        if (a->key[level] != b->key[level])
            return COMPARE(a->key[level], b->key[level]);
        if (level == OUTER && a->group[level] != b->group[level])
            return COMPARE(a->group[level], b->group[level]);
    }
    return COMPARE(a->place, b->place);
}

void arrange_shuffled(Strings *ids, const Catalog *catalog, uint64_t seed) {
    AUTO_VEC Members members = members_of(ids, catalog);
    Random random = {seed};
    vec_each (member, &members) {
        for (int level = 0; level <= LEVELS; level++)
            member->key[level] = (int64_t)(random_next(&random) >> 1);
        for (int level = 0; level < LEVELS; level++)
            member->key[level] = members.at[member->group[level]].key[level];
    }
    vec_sort(&members, by_keys);
    for (size_t i = 0; i < members.count; i++)
        ids->at[i] = members.at[i].id;
}

static int64_t microseconds_of(const Member *member, const Catalog *catalog,
                               const Timings *timings) {
    double seconds = timings_estimate(timings, member->id);
    const TestClass *test_class = member->entry ? catalog_class(catalog, member->entry) : NULL;
    if (test_class && member->group[OUTER] == member->place)
        seconds += timings_cost(timings, COST_MODULE, test_class->module);
    if (test_class && member->group[INNER] == member->place)
        seconds += timings_cost(timings, COST_CLASS, test_class->name);
    return (int64_t)(MIN(seconds, 1e6) * 1e6);
}

void arrange_in_units(Plan *plan, const Strings *ids, const Timings *timings) {
    const Catalog *catalog = plan->catalog;
    AUTO_VEC Members members = members_of(ids, catalog);
    vec_each (member, &members) {
        member->rank = member->entry ? catalog_class(catalog, member->entry)->rank : 0;
        if (timings)
            members.at[member->group[OUTER]].key[OUTER] -=
                microseconds_of(member, catalog, timings);
    }
    vec_each (member, &members)
        member->key[OUTER] = members.at[member->group[OUTER]].key[OUTER];
    vec_sort(&members, by_keys);
    vec_each (member, &members) {
        size_t first = plan->steps.count;
        plan_add_id(plan, member->id);
        if (member == members.at || member[-1].group[OUTER] != member->group[OUTER] ||
            member[-1].rank != member->rank)
            plan->steps.at[first].kind |= STEP_UNIT;
    }
}
