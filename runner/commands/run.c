#include <inttypes.h>

#include "core/run/arrange.h"
#include "runner/ci/bazel.h"
#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/process/pool.h"
#include "runner/session/choice.h"
#include "runner/session/execution.h"
#include "runner/session/hash_seed.h"
#include "runner/session/publish.h"

#define RUN_OPTIONS                                                                                \
    (OPTIONS_DISCOVER | OPTIONS_EXECUTE | OPTIONS_VERDICT | OPTIONS_HTML | OPTIONS_SPLIT)

static void make_plan(Job *job, const Choice *choice, const Session *session) {
    if (job->is_shared)
        arrange_in_units(&job->plan, &choice->ids, choice->timings);
    else if (choice_is_natural(choice, session))
        plan_add_in_place(&job->plan, &choice->ids);
    else
        plan_add_ids(&job->plan, &choice->ids);
    if (choice->is_sharded)
        stamp_apply(&choice->stamp, choice->shard, &job->plan.results);
    if (choice->order != ORDER_SHUFFLE)
        return;
    AUTO_FREE char *seed = xformat("%" PRIu64, choice->seed);
    results_add_property(&job->plan.results, "ostraka.seed", seed);
    say_label(STYLE_GOOD, "Shuffled");
    say_part(STYLE_PLAIN, "--order shuffle:%s repeats this order", seed);
    say_end();
}

static Status conclude(Session *session, const Choice *choice, const Job *job, Error *error) {
    const Results *results = &job->plan.results;
    Counts counts = results_count(results);
    bool passed = choice->has_tests && !job->failure && !pool_interrupts() &&
                  !counts.of[OUTCOME_FAILURE] && !counts.of[OUTCOME_ERROR];
    AUTO_FREE char *verdict =
        xformat("%s cases=%zu failures=%zu errors=%zu skipped=%zu", passed ? "PASS" : "FAIL",
                results->cases.count, counts.of[OUTCOME_FAILURE], counts.of[OUTCOME_ERROR],
                counts.of[OUTCOME_SKIPPED]);
    AUTO_FREE char *suffix = choice->is_sharded ? xformat("shard-%u", choice->shard) : NULL;
    bool has_coverage = execution_combine_coverage(session, suffix, error);
    if (!publish(session, results, passed, verdict, error) || !has_coverage)
        return STATUS_UNUSABLE;
    publish_verdict(session->options, verdict);
    return passed ? STATUS_PASSED : STATUS_FAILED;
}

static Status run_tests(const Options *options, Error *error) {
    AUTO_CHOICE Choice choice = {0};
    AUTO_SESSION Session session = {0};
    Schedule schedule = {0};
    if (!schedule_set_jobs(&schedule, options->no_capture ? NULL : options->jobs, 1, error) ||
        !choice_read(&choice, options, NULL, error) || !session_open(&session, options, 0, error)) {
        publish_withdraw(options);
        return STATUS_UNUSABLE;
    }
    AUTO(job_release) Job job = session_job(&session);
    job.is_shared = schedule.parallel > 1 || schedule.grows;
    /* A run that is no part of a larger one is free to vary, as under unittest. */
    if (!choice.is_listed && !choice.is_sharded)
        hash_seed_use(choice.seed);
    bool has_work = !choice.is_listed || choice.ids.count || choice.has_gaps;
    if (!publish_prepare(options, error) ||
        (has_work && !session_discover(&session, job.is_shared, error)))
        return STATUS_UNUSABLE;
    choice_make(&choice, &session);
    make_plan(&job, &choice, &session);
    if (!execution_run(&session, &schedule, &job, 1, execution_showing(options), error))
        return STATUS_UNUSABLE;
    return conclude(&session, &choice, &job, error);
}

static Status run(const Options *options, Error *error) {
    AUTO(options_release) Options own = options_copy(options);
    if (!bazel_begin(&own, error))
        return STATUS_UNUSABLE;
    Status status = run_tests(&own, error);
    bazel_end();
    return status;
}

static Status run_list(const Options *options, Error *error) {
    AUTO(options_release) Options own = options_copy(options);
    own.list = own.arguments.at[1];
    own.junit = own.arguments.at[2];
    own.name = own.arguments.at[3];
    own.arguments.count = 1;
    if (!options_were_given(options, "jobs"))
        own.jobs = NULL;
    return run_tests(&own, error);
}

const Command run_command = {
    .name = "run",
    .arguments = "[TARGET...]",
    .most = ANY_NUMBER,
    .groups = RUN_OPTIONS | OPTIONS_RUN | OPTIONS_LIST | OPTIONS_SHARD | OPTIONS_JUNIT,
    .summary = "run tests and write a report",
    .description = "Runs tests in one process, in unittest's order or exactly the order of a list. "
                   "A TARGET is a folder, a .py file or a dotted name; the default is the working "
                   "directory, or tests if that is a folder and not a package.",
    .example = "ostraka run tests --junit report.xml",
    .run = run,
};

const Command run_list_command = {
    .name = "run-list",
    .arguments = "DIR LIST REPORT NAME",
    .least = 4,
    .most = 4,
    .groups = RUN_OPTIONS,
    .summary = "run a list, taking the arguments of a runner.py",
    .description = "The same as: ostraka run DIR --list LIST --junit REPORT --name NAME",
    .example = "ostraka run-list tests shard-0.txt reports/shard-0.xml unit",
    .run = run_list,
};
