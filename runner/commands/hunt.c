#include "runner/trials/hunt.h"

#include "core/base/clock.h"
#include "runner/console/findings.h"
#include "runner/console/notices.h"
#include "runner/console/say.h"
#include "runner/process/pool.h"
#include "runner/trials/outcome.h"

/* The tests to hunt through, each once. */
static bool choose_tests(Lab *lab, Strings *ids, Error *error) {
    AUTO_NAMES Names seen = {0};
    vec_each (id, &lab->choice.ids) {
        const Entry *entry = catalog_find(lab_catalog(lab), *id);
        if (!entry)
            return error_set(error, "there is no test %s in the targets", *id);
        if (entry->flags & ENTRY_BROKEN)
            notices_add(
                "%s failed to import, so its tests were not tried; 'ostraka list' shows why", *id);
        if (!(entry->flags & ENTRY_STUB) && names_add(&seen, str(*id)) == ids->count)
            vec_push(ids, *id);
    }
    return ids->count || !lab->session.origin.is_ready ||
           error_set(error, "there are no tests to hunt through");
}

static const char *sum_up(Lab *lab, const Hunt *hunt) {
    size_t dependent = findings_dependent(&lab->findings);
    return lab_keep(
        lab, "%zu test%s: %zu order-dependent, %zu flaky, %zu always failing; %zu trials%s",
        hunt->ids->count, hunt->ids->count == 1 ? "" : "s", dependent,
        lab->findings.all.count - dependent, lab->findings.always_failing.count, lab->trials_run,
        lab->findings.complete ? ""
        : pool_interrupts()    ? "; cut short by a signal"
        : lab->error.message   ? "; cut short by an error"
                               : "; cut short by --budget");
}

static void show_notices(const Lab *lab) {
    vec_each (id, &lab->findings.always_failing)
        notices_add("%s failed in every trial", *id);
    vec_each (id, &lab_catalog(lab)->ids) {
        const char *shared = lab_record(lab, id->at)->shares;
        if (shared)
            notices_add("%s uses %s, which all trials share", id->at, shared);
    }
    notices_show(lab->session.options->verbose);
}

static void show(const Lab *lab, const char *line) {
    say_to(stdout);
    findings_show(&lab->findings);
    say_to(stderr);
    show_notices(lab);
    vec_each (sentence, &lab->findings.covered) {
        say_label(STYLE_BOLD, sentence == lab->findings.covered.at ? "Covered" : "");
        say_part(STYLE_PLAIN, "%s", *sentence);
        say_end();
    }
    bool is_clean = !findings_dependent(&lab->findings);
    say_label(!is_clean ? STYLE_BAD : lab->findings.complete ? STYLE_GOOD : STYLE_WARN, "Summary");
    say_part(STYLE_PLAIN, "[%8.3fs] %s", clock_between(lab->schedule.began, clock_now()), line);
    say_end();
}

static Status run(const Options *options, Error *error) {
    AUTO_LAB Lab lab = {0};
    AUTO_VEC Strings ids = {0};
    AUTO(hunt_release) Hunt hunt = {&lab, &ids};
    if (!lab_open(&lab, options, 0, NULL, error) || !choose_tests(&lab, &ids, error))
        return lab.records && !lab.choice.has_tests ? STATUS_FAILED : STATUS_UNUSABLE;
    lab.findings.complete = ids.count && hunt_run(&hunt);
    lab.findings.always_failing = hunt_always_failing(&hunt);
    lab_close(&lab);
    const char *line = sum_up(&lab, &hunt);
    show(&lab, line);
    return search_publish(&lab, line, error);
}

const Command hunt_command = {
    .name = "hunt",
    .arguments = "[TARGET...]",
    .most = ANY_NUMBER,
    .groups = OPTIONS_DISCOVER | OPTIONS_EXECUTE | OPTIONS_SEARCH | OPTIONS_LIST | OPTIONS_BUDGET |
              OPTIONS_HTML,
    .summary = "find the order-dependent tests, and blame each",
    .description =
        "Tries the given order, its reverse, each test alone, seeded shuffles, the tests "
        "that change state directly before the others, and modules before the others "
        "are imported. The status is 1 if any test is order-dependent.",
    .example = "ostraka hunt tests --budget 300 --json findings.json",
    .run = run,
};
