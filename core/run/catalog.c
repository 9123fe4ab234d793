#include "core/run/catalog.h"

#include "core/base/text.h"

static const struct {
    const char *name;
    double limit;
} sizes[] = {{"small", 60}, {"medium", 600}, {"large", 3600}};

static const char *keep(Catalog *catalog, Str text) {
    return names_keep(&catalog->strings, text);
}

static void add_class(Catalog *catalog, const Message *event) {
    TestClass added = {keep(catalog, event->text[0]), keep(catalog, event->text[1]),
                       keep(catalog, event->text[2]), event->value};
    catalog->has_ranks |= catalog->classes.count && vec_last(&catalog->classes)->rank != added.rank;
    catalog->class_flags = event->kind;
    vec_push(&catalog->classes, added);
}

static void add_entry(Catalog *catalog, const Message *event) {
    if (!catalog->classes.count || event->kind & ENTRY_STUB)
        add_class(catalog, &(Message){ON_CLASS});
    uint32_t index = (uint32_t)catalog->entries.count;
    Entry entry = {.id = names_add(&catalog->ids, event->text[0]),
                   .next_alike = NO_INDEX,
                   .test_class = (uint32_t)catalog->classes.count - 1,
                   .marks = NO_INDEX,
                   .flags = event->kind | catalog->class_flags};
    if (entry.id == catalog->bearers.count) {
        vec_push(&catalog->bearers, (Bearers){index, index});
    } else {
        Bearers *bearers = &catalog->bearers.at[entry.id];
        entry.occurrence = catalog->entries.at[bearers->last].occurrence + 1;
        catalog->entries.at[bearers->last].next_alike = index;
        bearers->last = index;
    }
    vec_push(&catalog->entries, entry);
    if (entry.flags & ENTRY_BROKEN)
        vec_push(&catalog->broken,
                 (Named){catalog_id(catalog, &entry), keep(catalog, event->text[1])});
}

static void add_marks(Catalog *catalog, const Message *event) {
    Needs needs = {MAX(event->index, 1), (uint64_t)event->value, event->kind};
    catalog->has_needs |= needs.cores > 1 || needs.bytes || needs.alone;
    vec_last(&catalog->entries)->marks = (uint32_t)catalog->marks.count;
    vec_push(&catalog->marks,
             (Marks){keep(catalog, event->text[0]), keep(catalog, event->text[1]), needs});
}

void catalog_take(Catalog *catalog, const Message *event) {
    if (event->type == ON_TEST)
        add_entry(catalog, event);
    else if (event->type == ON_CLASS)
        add_class(catalog, event);
    else if (event->type == ON_MARKS && catalog->entries.count)
        add_marks(catalog, event);
    else if (event->type == ON_MODULE)
        vec_push(&catalog->modules,
                 (Named){keep(catalog, event->text[0]), keep(catalog, event->text[1])});
    else if (event->type == ON_EMPTY)
        vec_push(&catalog->empty_targets, keep(catalog, event->text[0]));
}

void catalog_release(Catalog *catalog) {
    vec_release(&catalog->entries);
    vec_release(&catalog->bearers);
    vec_release(&catalog->classes);
    vec_release(&catalog->marks);
    vec_release(&catalog->modules);
    vec_release(&catalog->broken);
    vec_release(&catalog->empty_targets);
    names_release(&catalog->ids);
    names_release(&catalog->strings);
    *catalog = (Catalog){0};
}

const Entry *catalog_find(const Catalog *catalog, const char *id) {
    uint32_t number = names_find(&catalog->ids, str(id));
    return number == NO_INDEX ? NULL : &catalog->entries.at[catalog->bearers.at[number].first];
}

const char *catalog_id(const Catalog *catalog, const Entry *entry) {
    return catalog->ids.at[entry->id].at;
}

const TestClass *catalog_class(const Catalog *catalog, const Entry *entry) {
    return &catalog->classes.at[entry->test_class];
}

bool catalog_share_fixture(const Catalog *catalog, const Entry *entry, const Entry *other) {
    if (!other)
        return false;
    const TestClass *a = catalog_class(catalog, entry), *b = catalog_class(catalog, other);
    return (entry->flags & ENTRY_CLASS_FIXTURE && a->name == b->name) ||
           (entry->flags & ENTRY_MODULE_FIXTURE && a->module == b->module);
}

static Marks marks_of(const Catalog *catalog, const Entry *entry) {
    return entry && entry->marks != NO_INDEX ? catalog->marks.at[entry->marks]
                                             : (Marks){"", "", {.cores = 1}};
}

Needs catalog_needs(const Catalog *catalog, const Entry *entry) {
    return marks_of(catalog, entry).needs;
}

static double limit_of_size(const char *size) {
    for (size_t i = 0; *size && i < COUNT_OF(sizes); i++)
        if (strcmp(size, sizes[i].name) == 0)
            return sizes[i].limit;
    return 0;
}

double catalog_size_limit(const Catalog *catalog, const Entry *entry) {
    return limit_of_size(marks_of(catalog, entry).size);
}

const char *catalog_nearest(const Catalog *catalog, const char *id) {
    Nearest nearest = {.word = id};
    vec_each (known, &catalog->ids)
        nearest_offer(&nearest, known->at);
    return nearest.best;
}

bool selection_check(Selection selection, Error *error) {
    vec_each (size, selection.sizes)
        if (!limit_of_size(*size))
            return error_set(error, "--size must be small, medium or large, not '%s'", *size);
    return true;
}

static bool has_tag(Marks marks, const char *tag) {
    Str rest = str(marks.tags);
    for (Str line; str_next(&rest, '\n', &line);)
        if (str_equal(line, str(tag)))
            return true;
    return false;
}

static bool is_selected(Marks marks, Selection selection) {
    bool sized = !selection.sizes->count, asked = false, tagged = false;
    vec_each (size, selection.sizes)
        sized |= strcmp(*size, *marks.size ? marks.size : sizes[0].name) == 0;
    vec_each (tag, selection.tags) {
        if (**tag == '-' && has_tag(marks, *tag + 1))
            return false;
        asked |= **tag != '-';
        tagged |= has_tag(marks, *tag);
    }
    return sized && (tagged || !asked);
}

Strings catalog_select(const Catalog *catalog, Selection selection) {
    Strings ids = {0};
    /* A module that failed to import may hold any kind of test. */
    vec_each (entry, &catalog->entries)
        if (!entry->occurrence &&
            (entry->flags & ENTRY_STUB || is_selected(marks_of(catalog, entry), selection)))
            vec_push(&ids, catalog_id(catalog, entry));
    return ids;
}

typedef struct {
    int64_t rank;
    size_t place;
    const char *id;
} Ranked;

static int by_rank(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->place, b->place);
}

void catalog_sort_by_rank(const Catalog *catalog, Strings *ids) {
    AUTO_VEC VEC(Ranked) ranked = {0};
    for (size_t i = 0; catalog->has_ranks && i < ids->count; i++) {
        const Entry *entry = catalog_find(catalog, ids->at[i]);
        vec_push(&ranked, (Ranked){entry ? catalog_class(catalog, entry)->rank : 0, i, ids->at[i]});
    }
    vec_sort(&ranked, by_rank);
    for (size_t i = 0; i < ranked.count; i++)
        ids->at[i] = ranked.at[i].id;
}
