#include <stdio.h>

#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/session/choice.h"

static void print_ids(const Strings *ids) {
    vec_each (id, ids)
        puts(*id);
}

static Status run(const Options *options, Error *error) {
    AUTO_CHOICE Choice choice = {0};
    AUTO_SESSION Session session = {0};
    if (!choice_read(&choice, options, NULL, error))
        return STATUS_UNUSABLE;
    if (options->report) {
        print_ids(&choice.ids);
        return STATUS_PASSED;
    }
    if (!session_open(&session, options, 0, error) || !session_discover(&session, false, error))
        return STATUS_UNUSABLE;
    choice_make(&choice, &session);
    ids_sort(&choice.ids);
    print_ids(&choice.ids);
    const Catalog *catalog = &session.origin.catalog;
    vec_each (module, &catalog->broken) {
        say("%s failed to import:", module->name);
        say_block("  | ", str(module->detail));
    }
    origin_retire(&session.origin);
    return choice.has_tests && !catalog->broken.count ? STATUS_PASSED : STATUS_FAILED;
}

const Command list_command = {
    .name = "list",
    .arguments = "[TARGET...]",
    .most = ANY_NUMBER,
    .groups = OPTIONS_DISCOVER | OPTIONS_REPORT | OPTIONS_WORKER,
    .summary = "print every test's id, sorted",
    .description = "Prints the id of every test once, sorted. A module that fails to import is "
                   "listed by its name, and the status is 1. With --report, prints that report's "
                   "ids in the order in which they ran instead.",
    .example = "ostraka list tests > all.txt",
    .run = run,
};
