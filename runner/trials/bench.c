#include "runner/trials/bench.h"

#include "core/base/clock.h"
#include "runner/console/progress.h"
#include "runner/console/say.h"

enum {
    ROUND_LIMIT = 128, /* trials that run, and may have to be repeated, together */
    SECONDS_FOR_UNKNOWN = 60,
    SECONDS_OF_SLACK = 3,
    SLOWDOWN_ALLOWED = 10,
};

static const double worth_a_checkpoint = 0.02;

/* Trials with their jobs, index by index. */
typedef struct {
    Lab *lab;
    Trial **trials;
    Job *jobs;
    size_t count;
} Round;

void bench_add_settings(const Lab *lab, Source source, Buf *settings) {
    buf_add_str(settings, buf_str(&lab->workspace.settings));
    if (source == SOURCE_FRESH)
        message_encode(settings,
                       &(Message){DO_SET, SET_FLAGS,
                                  .value = session_flags(&lab->session) | WORKER_LOCATIONS});
}

static void take_touch(Lab *lab, Trial *trial, const Step *step, const Message *event) {
    Record *record = step ? lab_record(lab, step->name) : NULL;
    trial->has_touched = true;
    if (!record)
        return;
    record->runs_alone = true;
    if (event->kind == TOUCH_SHARED && !record->shares)
        record->shares = names_keep(&lab->findings.strings, event->text[0]);
}

static void on_event(void *context, Job *job, const Step *step, const Message *event) {
    Round *round = context;
    Trial *trial = round->trials[job - round->jobs];
    Names *strings = &round->lab->findings.strings;
    if (event->type == ON_TOUCH)
        take_touch(round->lab, trial, step, event);
    else if (event->type == ON_CHANGE)
        vec_push(&trial->changes,
                 (Change){names_keep(strings, event->text[0]), names_keep(strings, event->text[1]),
                          names_keep(strings, event->text[2]), event->kind});
}

/* A hang is an outcome, so every test has a limit: many times what it has been seen to take. */
static double limit_of(void *context, const Step *step, Activity activity) {
    const Lab *lab = ((Round *)context)->lab;
    const Options *options = lab->session.options;
    if (options->timeout || options->no_timeout || activity < ACTIVITY_LOAD ||
        activity > ACTIVITY_MODULE_TEARDOWN)
        return 0;
    const Record *record = step && activity == ACTIVITY_TEST ? lab_record(lab, step->name) : NULL;
    if (record && record->is_timed)
        return SECONDS_OF_SLACK + SLOWDOWN_ALLOWED * record->seconds;
    return MAX(SECONDS_FOR_UNKNOWN,
               catalog_size_limit(lab_catalog(lab), step ? step->entry : NULL));
}

static void on_tick(void *context, UNUSED const Strings *running) {
    const Round *round = context;
    const Lab *lab = round->lab;
    if (lab->session.options->quiet || !lab->stage)
        return;
    size_t done = 0;
    for (size_t i = 0; i < round->count; i++)
        done += round->jobs[i].is_done;
    say_label(STYLE_GOOD, "Trying");
    say_part(STYLE_PLAIN, "[%8.0fs] ", clock_between(lab->schedule.began, clock_now()));
    if (lab->stage_total)
        progress_add_bar(lab->stage_done + done, lab->stage_total);
    else
        say_part(STYLE_PLAIN, "%zu trials", lab->stage_done + done);
    say_part(STYLE_PLAIN, ": %s", lab->stage);
    say_end_as_status();
}

/* Adds a move to the job, and returns roughly how many seconds it takes. */
static double add_move(Lab *lab, Job *job, Source source, Move move) {
    if (move.action != ACTION_RUN) {
        plan_add_action(&job->plan, move.action, move.name);
        return move.action == ACTION_SNAPSHOT ? worth_a_checkpoint : 0;
    }
    const Entry *entry = catalog_find(lab_catalog(lab), move.name);
    if (source_is_bare(source))
        plan_add_unloaded(&job->plan, move.name,
                          entry ? catalog_class(lab_catalog(lab), entry)->home : NULL);
    else
        plan_add_id(&job->plan, move.name);
    job->runs_alone |= entry && (lab->records[entry->id].runs_alone ||
                                 catalog_needs(lab_catalog(lab), entry).alone);
    return entry ? lab->records[entry->id].seconds : worth_a_checkpoint;
}

static bool has_action(const Trial *trial, Action action) {
    vec_each (move, &trial->moves)
        if (move->action == action)
            return true;
    return false;
}

static Job job_for(Lab *lab, const Trial *trial) {
    Job job = session_job(&lab->session);
    job.is_trial = true;
    job.is_fresh = trial->source == SOURCE_FRESH || trial->source == SOURCE_BARE_FRESH;
    if (source_is_bare(trial->source))
        job.origin = &lab->bare;
    /* A checkpoint inside a user namespace could not be forked, so one that needs no view of the
     * files stays outside. */
    if (has_action(trial, ACTION_RUN))
        bench_add_settings(lab, trial->source, &job.settings);
    if (trial->jitter)
        message_encode(&job.settings, &(Message){DO_SET, SET_JITTER, .value = trial->jitter});
    if (trial->source == SOURCE_FRESH && lab->spare && !lab->spare->has_ended) {
        job.spare = lab->spare;
        lab->spare = NULL;
    }
    const Checkpoint *start = trial->shared ? checkpoints_find(&lab->checkpoints, trial) : NULL;
    job.ancestor = start ? start->worker : NULL;
    double seconds = 0;
    for (size_t i = start ? start->moves.count : 0; i < trial->moves.count; i++) {
        if (i == trial->shared && seconds >= worth_a_checkpoint)
            job.checkpoint_after = job.plan.steps.count;
        seconds += add_move(lab, &job, trial->source, trial->moves.at[i]);
    }
    return job;
}

/* At once, so that a hang in another trial of the round is not waited for as an unknown test. */
static void on_settled(void *context, const Case *test, UNUSED const Clip *errors) {
    Record *record = lab_record(((Round *)context)->lab, test->id);
    if (!record || !test->seconds)
        return;
    record->is_timed = true;
    if (!case_has_type(test, TYPE_TIMEOUT))
        record->seconds = MAX(record->seconds, test->seconds);
}

static void collect(Lab *lab, Trial *trial, Job *job) {
    /* A checkpoint that has died is no reason to give up: the trial can start from scratch. */
    if (job->failure && job->ancestor)
        trial->shared = 0;
    else if (job->failure && !lab->error.message)
        error_set(&lab->error, "%s", job->failure);
    trial->is_done = !job->failure && !job->was_interrupted;
    results_release(&trial->results);
    trial->results = job->plan.results;
    job->plan.results = (Results){0};
    checkpoints_add(&lab->checkpoints, job->checkpoint, trial);
    job_release(job);
}

/* Runs the trials at once. Returns how many touched something without running alone. */
static size_t run_together(Lab *lab, Trial **trials, size_t count) {
    AUTO_FREE Job *jobs = xcalloc(count, sizeof *jobs);
    Round round = {lab, trials, jobs, count};
    for (size_t i = 0; i < count; i++) {
        trials[i]->changes.count = 0;
        trials[i]->has_touched = false;
        jobs[i] = job_for(lab, trials[i]);
    }
    lab->schedule.observer = (Observer){.settled = on_settled,
                                        .event = on_event,
                                        .limit = limit_of,
                                        .tick = on_tick,
                                        .context = &round};
    schedule_run(&lab->schedule, jobs, count);
    size_t careless = 0;
    for (size_t i = 0; i < count; i++) {
        careless += trials[i]->has_touched && !jobs[i].runs_alone;
        collect(lab, trials[i], &jobs[i]);
    }
    return careless;
}

static void run_alone(Lab *lab, Trial *trial) {
    run_together(lab, &trial, 1);
    AUTO(restored_files_release) RestoredFiles changed = {0};
    if (trial->has_touched)
        workspace_restore(&lab->workspace, &changed, &lab->error);
    lab->is_serial |= changed.count;
    for (size_t i = 0; i < changed.count && has_action(trial, ACTION_DIFF); i++)
        vec_push(&trial->changes, (Change){lab_keep(lab, "file %s", changed.at[i].name),
                                           file_state_before(changed.at[i].change),
                                           file_state_after(changed.at[i].change)});
}

static bool is_cut_short(const Lab *lab) {
    return lab->error.message || schedule_interrupts(&lab->schedule);
}

static void finish_singly(Lab *lab, Trial **trials, size_t count) {
    for (size_t i = 0; i < count; i++)
        while (!trials[i]->is_done && !is_cut_short(lab))
            run_alone(lab, trials[i]);
}

/* Trials run at once until that proves careless. Then those that may have been disturbed run again,
 * one at a time. */
static void run_round(Lab *lab, Trial **trials, size_t count) {
    if (!lab->is_serial && count > 1) {
        size_t careless = run_together(lab, trials, count), touching = 0;
        for (size_t i = 0; i < count; i++)
            touching += trials[i]->has_touched;
        AUTO(restored_files_release) RestoredFiles changed = {0};
        if (touching)
            workspace_restore(&lab->workspace, &changed, &lab->error);
        lab->is_serial |= changed.count;
        /* Without an overlay, one trial may have cleared away what another left. */
        bool overlapped = (careless > 1 && lab->schedule.parallel > 1) ||
                          (touching > 1 && lab->workspace.isolation != ISOLATION_OVERLAY);
        for (size_t i = 0; overlapped && !lab->is_serial && i < count; i++)
            trials[i]->is_done &= !trials[i]->has_touched;
        if (!lab->is_serial)
            finish_singly(lab, trials, count);
        for (size_t i = 0; lab->is_serial && i < count; i++)
            trials[i]->is_done = false;
    }
    finish_singly(lab, trials, count);
}

bool lab_run(Lab *lab, Trials *trials) {
    size_t done = 0;
    for (size_t first = 0; first < trials->count && !is_cut_short(lab); first += ROUND_LIMIT) {
        Trial *round[ROUND_LIMIT];
        size_t count = MIN(trials->count - first, ROUND_LIMIT);
        for (size_t i = 0; i < count; i++)
            round[i] = &trials->at[first + i];
        run_round(lab, round, count);
        for (size_t i = 0; i < count; i++)
            done += round[i]->is_done;
        lab->trials_run += count;
        lab->stage_done += count;
    }
    return done == trials->count && !lab->error.message;
}
