/* The tests that discovery yielded, as a worker described them. A zeroed Catalog is empty, and it
 * owns every string in it. */
#pragma once

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/protocol/message.h"

/* What a test must have to itself while it runs. */
typedef struct {
    uint32_t cores;
    uint64_t bytes;
    bool alone;
} Needs;

typedef struct {
    const char *size; /* "" if it has none */
    const char *tags; /* one a line */
    Needs needs;
} Marks;

/* Equal names have equal addresses. */
typedef struct {
    const char *name, *module;
    const char *home; /* the test module that yielded its tests; "" if unknown */
    int64_t rank;     /* Django runs lower ranks first */
} TestClass;

/* One test object. Several may bear the same id. */
typedef struct {
    uint32_t id;         /* in Catalog.ids */
    uint32_t occurrence; /* among those with that id, from 0 */
    uint32_t next_alike; /* or NO_INDEX */
    uint32_t test_class; /* in Catalog.classes */
    uint32_t marks;      /* in Catalog.marks, or NO_INDEX */
    uint32_t flags;      /* EntryFlags */
} Entry;

typedef struct {
    uint32_t first, last; /* entries */
} Bearers;

typedef struct {
    const char *name, *detail;
} Named;

typedef struct {
    VEC(Entry) entries; /* in unittest's order */
    Names ids;
    VEC(Bearers) bearers; /* parallel to `ids` */
    VEC(TestClass) classes;
    VEC(Marks) marks;
    VEC(Named) modules; /* with their files, in the order loaded */
    VEC(Named) broken;  /* modules that failed to import, with the traceback */
    Strings empty_targets;
    bool has_ranks, has_needs;
    uint32_t class_flags; /* of the last class */
    Names strings;
} Catalog;

/* --size and --tag. */
typedef struct {
    const Strings *sizes, *tags;
} Selection;

/* Records an event of discovery, and ignores any other. */
void catalog_take(Catalog *catalog, const Message *event);
void catalog_release(Catalog *catalog);

/* The first entry with that id, or NULL. */
const Entry *catalog_find(const Catalog *catalog, const char *id);
const char *catalog_id(const Catalog *catalog, const Entry *entry);
const TestClass *catalog_class(const Catalog *catalog, const Entry *entry);
/* Whether both run under one fixture that the user wrote. `other` may be NULL. */
bool catalog_share_fixture(const Catalog *catalog, const Entry *entry, const Entry *other);
/* `entry` may be NULL in these two. */
Needs catalog_needs(const Catalog *catalog, const Entry *entry);
/* The seconds that the test's size allows, or 0 if it has none. */
double catalog_size_limit(const Catalog *catalog, const Entry *entry);
/* The id that `id` is most likely a mistyping of, or NULL. */
const char *catalog_nearest(const Catalog *catalog, const char *id);

bool selection_check(Selection selection, Error *error);
/* The selected ids, each once, in unittest's order. The caller releases the vector. */
Strings catalog_select(const Catalog *catalog, Selection selection);
/* Sorts `ids` into Django's order of classes, and otherwise keeps their order. */
void catalog_sort_by_rank(const Catalog *catalog, Strings *ids);
