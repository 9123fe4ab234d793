#include "runner/session/execution.h"

#include "core/base/clock.h"
#include "runner/console/notices.h"
#include "runner/console/say.h"
#include "runner/session/errand.h"
#include "runner/session/hash_seed.h"
#include "runner/session/test_files.h"

enum {
    SUGGESTION_LIMIT = 10
};

typedef struct {
    Progress progress;
    TestFiles files;
} Watch;

static void on_began(void *context, const Case *test) {
    test_files_log_start(&((Watch *)context)->files, test);
}

static void on_settled(void *context, const Case *test, const Clip *errors) {
    Watch *watch = context;
    progress_settled(&watch->progress, test);
    test_files_log_end(&watch->files, test);
    if (errors && errors->total)
        notices_scan_for_warnings(errors);
}

static void on_output(void *context, Str bytes) {
    test_files_log_output(&((Watch *)context)->files, bytes);
}

static void on_event(void *context, UNUSED Job *job, const Step *step, const Message *event) {
    if (event->type == ON_FOLDER)
        test_files_add_folder(&((Watch *)context)->files, event->text[0],
                              step && !event->kind ? step->name : NULL);
}

static void on_tick(void *context, const Strings *running) {
    Watch *watch = context;
    progress_tick(&watch->progress, running);
    test_files_flush(&watch->files);
}

Showing execution_showing(const Options *options) {
    return options->verbose ? SHOW_ALL : SHOW_FAILURES;
}

static void announce(const Session *session, const Schedule *schedule, size_t tests, size_t jobs) {
    const Origin *origin = &session->origin;
    say_label(STYLE_GOOD, "Starting");
    say_part(STYLE_PLAIN, "%zu test%s", tests, tests == 1 ? "" : "s");
    if (jobs > 1)
        say_part(STYLE_PLAIN, " in %zu shards", jobs);
    if (schedule->parallel > 1)
        say_part(STYLE_PLAIN, ", %u%s at a time", schedule->parallel,
                 schedule->grows ? " or more" : "");
    if (origin->version)
        say_part(STYLE_DIM, " (Python %s)", origin->version);
    if (origin->knows_hazard && origin->hazard != HAZARD_NONE)
        say_part(STYLE_DIM, "; each process imports anew%s, since %s",
                 origin->hazard == HAZARD_FILES ? " and runs alone" : "", origin->hazard_cause);
    say_end();
}

static void add_provenance(const Session *session, Results *results) {
    const Origin *origin = &session->origin;
    results_add_property(results, "ostraka.python", origin->interpreter->executable);
    if (origin->version)
        results_add_property(results, "ostraka.python-version", origin->version);
    if (hash_seed())
        results_add_property(results, PROPERTY_HASH_SEED, hash_seed());
    for (size_t i = 0; results->cases.count && i < origin->imports.costs.count; i++) {
        const Cost *cost = &origin->imports.costs.at[i];
        results_add_cost(results, cost->kind, str(cost->name), cost->seconds, 1);
    }
}

static void suggest_ids(const Catalog *catalog, const Results *results, size_t *tried) {
    vec_each (test, &results->cases) {
        if (test->outcome != OUTCOME_ERROR || catalog_find(catalog, test->id) ||
            ++*tried > SUGGESTION_LIMIT)
            continue;
        const char *nearest = catalog_nearest(catalog, test->id);
        if (nearest)
            notices_add("there is no test %s; did you mean %s?", test->id, nearest);
    }
}

bool execution_run(Session *session, Schedule *schedule, Job *jobs, size_t count, Showing showing,
                   Error *error) {
    const Options *options = session->options;
    Watch watch = {{showing, 0, !options->no_capture && !options->quiet, clock_now()},
                   {session->output_dir, options->keep_temps, session->folder_suffix}};
    if (options->output_dir && !test_files_open_log(&watch.files, error))
        return false;
    for (size_t i = 0; i < count; i++)
        watch.progress.total += jobs[i].plan.results.cases.count;
    if (session->origin.hazard == HAZARD_FILES)
        *schedule = (Schedule){.parallel = 1};
    if (!options->quiet && showing != SHOW_NOTHING)
        announce(session, schedule, watch.progress.total, count);
    schedule->began = session->began;
    schedule->observer =
        (Observer){on_began, on_settled, on_output, on_event, NULL, on_tick, &watch};
    schedule_run(schedule, jobs, count);
    progress_finish(&watch.progress);

    AUTO_VEC VEC(Results *) runs = {0};
    size_t suggested = 0;
    for (Job *job = jobs; job < jobs + count; job++) {
        add_provenance(session, &job->plan.results);
        suggest_ids(job->plan.catalog, &job->plan.results, &suggested);
        if (job->failure)
            notices_add("%s", job->failure);
        vec_push(&runs, &job->plan.results);
    }
    test_files_settle(&watch.files, runs.at, runs.count);
    return true;
}

static void on_coverage(UNUSED void *context, UNUSED Worker *worker, const Message *event) {
    if (event->type == ON_NOTICE)
        notices_add("%.*s", STR_ARGS(event->text[0]));
}

bool execution_combine_coverage(const Session *session, const char *suffix, Error *error) {
    Message command = {DO_COMBINE, .text = {str(session->coverage_folder), str(suffix)}};
    return !session->coverage_folder ||
           errand_run(session->options, &command, (Listener){on_coverage}, error);
}
