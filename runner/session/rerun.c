#include "runner/session/rerun.h"

#include "core/base/file.h"
#include "core/ids/id.h"
#include "core/junit/junit.h"
#include "core/run/arrange.h"
#include "runner/console/say.h"

static bool needs_rerun(const Case *test) {
    return outcome_is_bad(test->outcome) || case_has_type(test, TYPE_NOT_RUN);
}

static bool stamps_show_gaps(const Results *reports) {
    unsigned long count = 0, present = 0;
    vec_each (property, &reports->properties) {
        present += strcmp(property->name, stamp_properties[STAMP_INDEX]) == 0;
        if (strcmp(property->name, stamp_properties[STAMP_COUNT]) == 0)
            count = MAX(count, strtoul(property->value, NULL, 10));
    }
    return present && present < count;
}

bool rerun_read(Choice *choice, const char *path, Error *error) {
    if (!junit_load(path, &choice->report, error))
        return false;
    /* One shard's own report stands for that shard alone. */
    choice->has_gaps = file_is_folder(path) && stamps_show_gaps(&choice->report);
    AUTO_NAMES Names seen = {0};
    vec_each (test, &choice->report.cases) {
        if (strcmp(test->id, MERGE_CASE_ID) == 0)
            choice->has_gaps = true;
        else if (needs_rerun(test) && names_add(&seen, str(test->id)) == choice->ids.count)
            vec_push(&choice->ids, test->id);
    }
    if (choice->has_gaps)
        say("%s is not a whole run, so every test that it lacks runs too", path);
    else if (!choice->ids.count)
        say("nothing failed in %s", path);
    return true;
}

/* Whether `name`, or a name that it lies under, is one of `names`. */
static bool lies_under(const Names *names, Str name) {
    while (names_find(names, name) == NO_INDEX) {
        if (id_parent(name).length == name.length)
            return false;
        name = id_parent(name);
    }
    return true;
}

/* A module that failed to import is one case of the report, and a dead shard is none. */
static void add_unreported(Choice *choice, const Catalog *catalog, const Strings *selected) {
    AUTO_NAMES Names reported = {0}, modules = {0};
    vec_each (test, &choice->report.cases)
        names_add(&reported, str(test->id));
    vec_each (id, &choice->ids)
        if (!catalog_find(catalog, *id))
            names_add(&modules, str(*id));
    vec_each (id, selected) {
        const char *home = catalog_class(catalog, catalog_find(catalog, *id))->home;
        if (names_find(&reported, str(*id)) == NO_INDEX &&
            (choice->has_gaps || lies_under(&modules, str(home)) || lies_under(&modules, str(*id))))
            vec_push(&choice->ids, *id);
    }
}

bool rerun_choose(Choice *choice, const Session *session) {
    const Options *options = session->options;
    AUTO_VEC Strings selected = session_ids(session);
    add_unreported(choice, &session->origin.catalog, &selected);
    if (choice->has_gaps && !session_has_tests(session, selected.count))
        return false;
    /* A setting must not drop a failure unseen. */
    if (!choice->ids.count ||
        !(options_were_given(options, "match") || options_were_given(options, "tag") ||
          options_were_given(options, "size")))
        return true;
    arrange_keep_only(&choice->ids, &selected);
    return session_has_tests(session, choice->ids.count);
}
