#include "core/junit/verdict.h"
#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/files/printer.h"
#include "runner/process/pool.h"
#include "runner/session/shards.h"

enum {
    MOVED_SHOWN = 50
};

typedef struct {
    Outcome outcome;
    uint32_t shard;
} Fate;

/* One gate: its verdict, and the fate of each of the catalog's ids. */
typedef struct {
    uint32_t count;
    Verdict verdict;
    Fate *fates;
} Round;

typedef VEC(Round) Rounds;

static void release_rounds(Rounds *rounds) {
    vec_each (round, rounds)
        free(round->fates);
    vec_release(rounds);
}

static bool parse_counts(const char *text, Rounds *rounds, Error *error) {
    Str rest = str(text);
    for (Str field; str_next(&rest, ',', &field);) {
        AUTO_FREE char *number = str_copy(str_trim(field));
        long long count;
        if (!parse_count(number, "each of COUNTS", 1, SHARD_COUNT_LIMIT, &count, error))
            return false;
        vec_push(rounds, (Round){(uint32_t)count});
    }
    return rounds->count || error_set(error, "COUNTS must be shard counts, such as 1,2,3");
}

static bool play(Round *round, Session *session, const Choice *choice, Error *error) {
    const Catalog *catalog = &session->origin.catalog;
    AUTO(shards_release) Shards shards = {0};
    AUTO_RESULTS Results whole = {0};
    Showing showing = session->options->verbose ? SHOW_FAILURES : SHOW_NOTHING;
    AUTO_FREE char *suffix = xformat("~%u-shards", round->count);
    session->folder_suffix = suffix;
    bool has_run = shards_run(&shards, round->count, session, choice, showing, error);
    session->folder_suffix = NULL;
    if (!has_run)
        return false;
    round->fates = xcalloc(catalog->ids.count, sizeof(Fate));
    for (uint32_t shard = 0; shard < shards.count; shard++)
        vec_each (test, &shards.jobs[shard].plan.results.cases)
            round->fates[catalog_find(catalog, test->id)->id] = (Fate){test->outcome, shard};
    shards_merge(&shards, &whole);
    round->verdict = verdict_of(results_count(&whole), round->count);
    verdict_print(stdout, round->verdict);
    printer_flush();
    return true;
}

static bool fails_alone(Session *session, const char *id) {
    AUTO(job_release) Job job = session_job(session);
    plan_add_id(&job.plan, id);
    schedule_run(&(Schedule){.parallel = 1}, &job, 1);
    return outcome_is_bad(job.plan.results.cases.at[0].outcome);
}

/* The order to examine is one in which the test does not fare as it does alone. */
static void explain(Session *session, const Rounds *rounds, uint32_t id) {
    static const char *const words[OUTCOME_COUNT] = {"is missing", "passes", "is skipped", "fails",
                                                     "has an error"};
    const char *name = session->origin.catalog.ids.at[id].at;
    bool is_bad_alone = fails_alone(session, name);
    const Round *telling = NULL;
    say_label(STYLE_BAD, "MOVED");
    say_part(STYLE_BOLD, "%s", name);
    vec_each (round, rounds) {
        Outcome outcome = round->fates[id].outcome;
        say_part(STYLE_PLAIN, "%s %s with %u", round == rounds->at ? "" : ",", words[outcome],
                 round->count);
        telling = !telling && outcome_is_bad(outcome) != is_bad_alone ? round : telling;
    }
    say_end();
    telling = telling ? telling : rounds->at;
    AUTO_BUF Buf command = {0};
    session_quote(session, "blame", name, &command);
    buf_format(&command, " --shard %u/%u", telling->fates[id].shard, telling->count);
    options_quote(session->options, OPTIONS_SPLIT, &command);
    say_label(STYLE_PLAIN, "");
    say_part(STYLE_PLAIN, "%s", buf_text(&command));
    say_end();
}

static void name_moved_tests(Session *session, const Rounds *rounds) {
    size_t moved = 0;
    for (uint32_t id = 0; id < session->origin.catalog.ids.count; id++) {
        bool has_moved = false;
        vec_each (round, rounds)
            has_moved |= round->fates[id].outcome != rounds->at[0].fates[id].outcome;
        if (has_moved && (moved++ < MOVED_SHOWN || session->options->verbose))
            explain(session, rounds, id);
    }
    if (moved > MOVED_SHOWN && !session->options->verbose)
        say("%zu more tests moved, which -v shows", moved - MOVED_SHOWN);
}

static bool agree(Verdict a, Verdict b) {
    return a.passed == b.passed && a.cases == b.cases && a.failures == b.failures &&
           a.errors == b.errors;
}

static Status run(const Options *options, Error *error) {
    AUTO(release_rounds) Rounds rounds = {0};
    AUTO_CHOICE Choice choice = {0};
    AUTO_SESSION Session session = {0};
    if (!parse_counts(options->arguments.at[0], &rounds, error) ||
        !choice_read(&choice, options, NULL, error) || !session_open(&session, options, 1, error) ||
        !shards_discover(&session, &choice, error))
        return STATUS_UNUSABLE;
    bool holds = choice.has_tests;
    vec_each (round, &rounds) {
        if (!play(round, &session, &choice, error))
            return STATUS_UNUSABLE;
        if (pool_interrupts())
            return STATUS_FAILED;
        holds &= agree(round->verdict, rounds.at[0].verdict);
    }
    if (!execution_combine_coverage(&session, NULL, error))
        return STATUS_UNUSABLE;
    name_moved_tests(&session, &rounds);
    return holds ? STATUS_PASSED : STATUS_FAILED;
}

const Command invariant_command = {
    .name = "invariant",
    .arguments = "COUNTS [TARGET...]",
    .least = 1,
    .most = ANY_NUMBER,
    .groups = OPTIONS_DISCOVER | OPTIONS_EXECUTE | OPTIONS_SPLIT,
    .summary = "check that the shard count does not change the verdict",
    .description = "Runs gate for each of COUNTS and prints its line. The status is 1 if the lines "
                   "disagree; each test whose outcome moved is named, with the blame command that "
                   "examines it.",
    .example = "ostraka invariant 1,2,3,4,5 tests",
    .run = run,
};
