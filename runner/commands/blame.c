#include <stdio.h>

#include "runner/console/findings.h"
#include "runner/console/say.h"
#include "runner/trials/inquiry.h"
#include "runner/trials/outcome.h"

/* Outside a list, each test that bears the id runs in its own place, so the last one follows tests
 * that the id's case precedes. */
static void add_tests_between_namesakes(const Lab *lab, const char *id, Strings *before,
                                        const Strings *after) {
    const Catalog *catalog = lab_catalog(lab);
    const Options *options = lab->session.options;
    const Entry *first = options->list || options->shard ? NULL : catalog_find(catalog, id);
    const Entry *last = first ? &catalog->entries.at[catalog->bearers.at[first->id].last] : NULL;
    for (size_t i = 0; first != last && i < after->count; i++) {
        const Entry *other = catalog_find(catalog, after->at[i]);
        if (other && other > first && other < last)
            vec_push(before, after->at[i]);
    }
}

/* `after` borrows from the order. An id that discovery did not yield may still be loaded by name,
 * if a list names it. */
static bool divide_order(const Lab *lab, const char *id, Strings *before, Strings *after,
                         Error *error) {
    const Strings *order = &lab->choice.ids;
    size_t place = order->count;
    for (size_t i = 0; i < order->count; i++)
        place = strcmp(order->at[i], id) == 0 ? i : place;
    if (!catalog_find(lab_catalog(lab), id) && place == order->count) {
        const char *nearest = catalog_nearest(lab_catalog(lab), id);
        return nearest ? error_set(error, "there is no test %s; did you mean %s?", id, nearest)
                       : error_set(error, "there is no test %s; 'ostraka list' names them all", id);
    }
    if (place == order->count)
        say("%s is not in that order, so it is taken to come last", id);
    else
        *after = (Strings){order->at + place + 1, order->count - place - 1};
    for (size_t i = 0; i < place; i++)
        vec_push(before, order->at[i]);
    add_tests_between_namesakes(lab, id, before, after);
    return true;
}

static Conclusion inquire(Lab *lab, const char *id, const Strings *before, const Strings *after) {
    lab_begin_stage(lab, lab_keep(lab, "%s after the %zu tests before it", id, before->count), 0);
    Conclusion conclusion = inquire_order(lab, id, before, after);
    if (conclusion == CONCLUSION_FAILS && lab_abandon_forks(lab, &(Strings){&id, 1}))
        conclusion = inquire_order(lab, id, before, after);
    if (conclusion != CONCLUSION_PASSES && conclusion != CONCLUSION_FAILS)
        return conclusion;
    lab_begin_stage(lab, "it with only its own module imported", 0);
    Conclusion of_imports = inquire_imports(lab, id);
    return of_imports == CONCLUSION_PASSES ? conclusion : of_imports;
}

static Status run(const Options *options, Error *error) {
    static const char *const endings[] = {
        [CONCLUSION_PASSES] = "passes both alone and in this order; 'ostraka hunt' tries others",
        [CONCLUSION_FAILS] = "always fails, alone and in this order alike: order is not the cause",
        [CONCLUSION_NONE] = "was not examined to the end",
    };
    const char *id = options->arguments.at[0];
    AUTO_LAB Lab lab = {0};
    AUTO_VEC Strings before = {0};
    Strings after = {0};
    if (!lab_open(&lab, options, 1, id, error) || !divide_order(&lab, id, &before, &after, error))
        return STATUS_UNUSABLE;
    Conclusion conclusion = inquire(&lab, id, &before, &after);
    lab.findings.complete = conclusion != CONCLUSION_NONE;
    lab_close(&lab);
    findings_show(&lab.findings);
    if (endings[conclusion])
        say("%s %s", id, endings[conclusion]);
    if (conclusion == CONCLUSION_DEPENDS) {
        vec_each (cause, &lab.findings.all.at->causes)
            puts(cause->name);
        puts(id);
    }
    return search_publish(&lab, id, error);
}

const Command blame_command = {
    .name = "blame",
    .arguments = "ID [TARGET...]",
    .least = 1,
    .most = ANY_NUMBER,
    .groups = OPTIONS_DISCOVER | OPTIONS_EXECUTE | OPTIONS_SEARCH | OPTIONS_LIST | OPTIONS_REPORT |
              OPTIONS_SHARD | OPTIONS_SPLIT,
    .summary = "explain why a test's outcome depends on order",
    .description =
        "Finds the fewest tests, fixtures or imports that change ID's outcome, and the "
        "state that they leak. It examines unittest's order, or that of --list, --report "
        "or --shard. Standard output is the smallest list that shows the dependence, "
        "and the status is 1 if there is one.",
    .example = "ostraka blame test_profile.Profile.test_default tests --report report.xml",
    .run = run,
};
