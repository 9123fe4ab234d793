#include "core/junit/verdict.h"
#include "runner/cli/command.h"
#include "runner/files/output.h"
#include "runner/process/pool.h"
#include "runner/session/publish.h"
#include "runner/session/shards.h"

static bool write_reports(const Shards *shards, const Options *options, Error *error) {
    for (uint32_t i = 0; options->reports && i < shards->count; i++) {
        AUTO_FREE char *path = output_report_path(options->reports, i);
        if (!publish_junit(path, &shards->jobs[i].plan.results, options, error))
            return false;
    }
    return true;
}

static Status conclude(Session *session, const Choice *choice, Shards *shards, Error *error) {
    bool is_written = write_reports(shards, session->options, error) &&
                      execution_combine_coverage(session, NULL, error);
    AUTO_RESULTS Results whole = {0};
    shards_merge(shards, &whole);
    Verdict verdict = verdict_of(results_count(&whole), shards->count);
    verdict.passed &= choice->has_tests && !pool_interrupts();
    AUTO_FREE char *line = verdict_text(verdict);
    if (!publish(session, &whole, verdict.passed && is_written, line, error) || !is_written)
        return STATUS_UNUSABLE;
    publish_verdict(session->options, line);
    return verdict.passed ? STATUS_PASSED : STATUS_FAILED;
}

static Status run(const Options *options, Error *error) {
    AUTO_CHOICE Choice choice = {0};
    AUTO_SESSION Session session = {0};
    AUTO(shards_release) Shards shards = {0};
    long long count;
    if (!parse_count(options->arguments.at[0], "COUNT", 1, SHARD_COUNT_LIMIT, &count, error) ||
        !choice_read(&choice, options, NULL, error) || !session_open(&session, options, 1, error)) {
        publish_withdraw(options);
        return STATUS_UNUSABLE;
    }
    if ((options->reports && !output_prepare_reports(options->reports, error)) ||
        !publish_prepare(options, error) || !shards_discover(&session, &choice, error) ||
        !shards_run(&shards, (uint32_t)count, &session, &choice, execution_showing(options), error))
        return STATUS_UNUSABLE;
    return conclude(&session, &choice, &shards, error);
}

const Command gate_command = {
    .name = "gate",
    .arguments = "COUNT [TARGET...]",
    .least = 1,
    .most = ANY_NUMBER,
    .groups = OPTIONS_DISCOVER | OPTIONS_EXECUTE | OPTIONS_VERDICT | OPTIONS_SPLIT | OPTIONS_JUNIT |
              OPTIONS_HTML | OPTIONS_REPORTS,
    .summary = "list, shard, run and merge on this machine",
    .description = "Splits the tests into COUNT shards, runs each in its own process, as many at a "
                   "time as there are usable cores, and prints the line that merge would.",
    .example = "ostraka gate 4 tests --balance --timings reports --reports reports",
    .run = run,
};
