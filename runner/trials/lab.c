#include "runner/trials/lab.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/clock.h"
#include "runner/console/say.h"
#include "runner/files/output.h"
#include "runner/session/hash_seed.h"
#include "runner/trials/bench.h"

const Catalog *lab_catalog(const Lab *lab) {
    return &lab->session.origin.catalog;
}

Record *lab_record(const Lab *lab, const char *id) {
    const Entry *entry = id ? catalog_find(lab_catalog(lab), id) : NULL;
    return entry ? &lab->records[entry->id] : NULL;
}

const char *lab_keep(Lab *lab, const char *format, ...) {
    va_list args;
    va_start(args, format);
    AUTO_FREE char *text = NULL;
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    va_end(args);
    return names_keep(&lab->findings.strings, str(text));
}

static bool read_options(Lab *lab, const Options *options, const char *about, Error *error) {
    lab->schedule.began = clock_now();
    if (options->budget)
        lab->schedule.deadline = lab->schedule.began + (int64_t)(options->budget * (double)SECOND);
    if (!schedule_set_jobs(&lab->schedule, options->jobs, 0, error) ||
        !parse_seed(options->seed ? options->seed : "0", &lab->findings.seed, error) ||
        !choice_read(&lab->choice, options, about, error))
        return false;
    if (options->seed || !(lab->choice.is_listed || lab->choice.is_sharded))
        hash_seed_use(lab->findings.seed);
    return output_prepare(options->json, OUTPUT_JSON, error) &&
           output_prepare(options->html, OUTPUT_HTML, error);
}

/* The interpreter that will confirm a finding imports while the first one does, unless their
 * imports could collide. */
static bool start_spare(Lab *lab, Error *error) {
    if (lab->schedule.parallel < 2 || lab->session.options->setup ||
        lab->workspace.isolation == ISOLATION_TMPDIR)
        return true;
    AUTO_BUF Buf settings = {0};
    bench_add_settings(lab, SOURCE_FRESH, &settings);
    lab->spare = origin_spawn_fresh(&lab->session.origin, buf_str(&settings), error);
    if (lab->spare)
        lab->spare->is_trial = true;
    return lab->spare;
}

bool lab_open(Lab *lab, const Options *options, size_t first_target, const char *about,
              Error *error) {
    Session *session = &lab->session;
    session->is_searching = true;
    if (!read_options(lab, options, about, error) ||
        !session_open(session, options, first_target, error) ||
        !workspace_open(&lab->workspace, session, error))
        return false;
    session->origin.deadline = lab->schedule.deadline;
    if (!session_start(session, true, error) || (about && !start_spare(lab, error)) ||
        !session_await(session, error) || !workspace_freeze(&lab->workspace, error))
        return false;
    const Origin *origin = &session->origin;
    lab->bare = (Origin){origin->interpreter, options, origin->settings, DISCOVER_TO_FORK};
    lab->records = xcalloc(origin->catalog.ids.count, sizeof(Record));
    if (origin->hazard == HAZARD_RESOURCES && !options->quiet)
        say("each trial imports anew, since %s", origin->hazard_cause);
    choice_make(&lab->choice, session);
    return true;
}

bool lab_abandon_forks(Lab *lab, const Strings *failing) {
    Origin *origin = &lab->session.origin;
    if (!failing->count || origin->hazard != HAZARD_NAMES)
        return false;
    AUTO_TRIALS Trials trials = {0};
    trial_add_runs(trials_add(&trials, SOURCE_FORK), failing);
    trial_add_runs(trials_add(&trials, SOURCE_FRESH), failing);
    if (!lab_run(lab, &trials) || results_count(&trials.at[1].results).of[OUTCOME_PASSED] <=
                                      results_count(&trials.at[0].results).of[OUTCOME_PASSED])
        return false;
    origin->hazard = HAZARD_RESOURCES;
    checkpoints_release(&lab->checkpoints);
    if (!lab->session.options->quiet)
        say("each trial imports anew, since some tests fail in a fork: %s", origin->hazard_cause);
    return true;
}

void lab_begin_stage(Lab *lab, const char *stage, size_t total) {
    lab->stage = stage;
    lab->stage_done = 0;
    lab->stage_total = total;
    if (say_has_terminal() || lab->session.options->quiet)
        return;
    say_label(STYLE_GOOD, "Trying");
    say_part(STYLE_PLAIN, "%s", stage);
    say_end();
}

void lab_close(Lab *lab) {
    say_end_as_status();
    checkpoints_release(&lab->checkpoints);
    worker_free(lab->spare);
    lab->spare = NULL;
    origin_release(&lab->bare);
    /* Its imports may have made things outside our scratch space, which it would clean up. */
    if (lab->session.origin.hazard != HAZARD_NONE)
        origin_retire(&lab->session.origin);
    session_end_processes(&lab->session);
    workspace_close(&lab->workspace);
}

void lab_release(Lab *lab) {
    lab_close(lab);
    session_close(&lab->session);
    choice_release(&lab->choice);
    findings_release(&lab->findings);
    error_release(&lab->error);
    free(lab->records);
}
