#include "runner/process/lane.h"

#include <unistd.h>

#include "core/base/clock.h"
#include "runner/console/notices.h"
#include "runner/console/say.h"
#include "runner/process/batch.h"
#include "runner/process/pool.h"
#include "runner/process/time_limits.h"

enum {
    START_ATTEMPTS = 3,
    BATCH_AFTER_CRASH = 16, /* and doubling, so that many crashes do not resend the whole plan */
    SECONDS_TO_WIND_UP = 2,
    FIRST_SHARE = 8,
};

static const Options *options_of(const Lane *lane) {
    return lane->job->origin->options;
}

static void on_settled(void *context, Case *test) {
    Lane *lane = context;
    const Observer *observer = &lane->schedule->observer;
    lane->job->is_stopped |= options_of(lane)->failfast && outcome_is_bad(test->outcome);
    if (observer->settled)
        observer->settled(observer->context, test,
                          lane->worker ? &lane->worker->output[STREAM_ERR] : NULL);
}

static void set_limit(Lane *lane) {
    Worker *worker = lane->worker;
    const Observer *observer = &lane->schedule->observer;
    const Step *step = ledger_step(&lane->ledger, lane->ledger.position);
    double size_limit = catalog_size_limit(lane->job->plan.catalog, step ? step->entry : NULL);
    double chosen =
        observer->limit ? observer->limit(observer->context, step, worker->activity) : 0;
    worker->limit = chosen ? chosen : limit_for(options_of(lane), worker->activity, size_limit);
    if (lane->interrupts_seen && worker->activity != ACTIVITY_DATABASES)
        worker->limit = SECONDS_TO_WIND_UP;
}

static void on_begin(Lane *lane, const Message *event) {
    Worker *worker = lane->worker;
    const Observer *observer = &lane->schedule->observer;
    const Step *step = ledger_step(&lane->ledger, event->index);
    set_limit(lane);
    worker->test_id = step ? step->name : NULL;
    lane->has_databases |= worker->activity == ACTIVITY_DATABASES;
    const Case *test = ledger_case(&lane->ledger, event->index);
    if (test && worker->activity == ACTIVITY_TEST && observer->began)
        observer->began(observer->context, test);
}

static bool is_stopping(const Lane *lane) {
    return lane->job->is_stopped || lane->job->failure || lane->interrupts_seen;
}

static void on_event(void *context, UNUSED Worker *worker, const Message *event) {
    Lane *lane = context;
    const Observer *observer = &lane->schedule->observer;
    const Step *step = ledger_step(&lane->ledger, event->index);
    ledger_take(&lane->ledger, event, lane->worker->output);
    if (event->type == ON_BEGIN) {
        on_begin(lane, event);
    } else if (event->type == ON_IDLE) {
        ledger_idle(&lane->ledger, event->index, is_stopping(lane));
        batch_end(lane);
        lane->batch_limit += MIN(lane->batch_limit, SIZE_MAX - lane->batch_limit);
    } else if (event->type == ON_NOTICE) {
        if (event->kind == NOTICE_URGENT)
            say("%.*s", STR_ARGS(event->text[0]));
        else if (!lane->job->is_trial)
            notices_add("%s%s%.*s", step ? step->name : "", step ? ": " : "",
                        STR_ARGS(event->text[0]));
    } else if (event->type >= ON_FOLDER && observer->event) {
        observer->event(observer->context, lane->job, step, event);
    }
}

static void on_output(void *context, Str bytes) {
    const Observer *observer = &((Lane *)context)->schedule->observer;
    if (observer->output)
        observer->output(observer->context, bytes);
}

Lane *lane_new(Schedule *schedule, Job *job) {
    static uint32_t lanes_made;
    Lane *lane = xcalloc(1, sizeof *lane);
    *lane = (Lane){schedule,
                   job,
                   job->number + job->lanes_started++,
                   lanes_made++,
                   .ledger = {&job->plan, on_settled, lane},
                   .batch_limit = SIZE_MAX,
                   .share_limit = FIRST_SHARE};
    job->lanes_running++;
    return lane;
}

static Worker *acquire(Lane *lane, Error *error) {
    Job *job = lane->job;
    Origin *origin = job->origin;
    Str settings = buf_str(&job->settings);
    Worker *worker = job->spare;
    job->spare = NULL;
    if (worker)
        return worker;
    if (job->is_fresh)
        return origin_spawn_fresh(origin, settings, error);
    if (job->ancestor && !lane->has_crashed)
        worker = worker_fork(job->ancestor, false, error);
    else if (!job->is_trial && origin->hazard > HAZARD_NONE)
        worker = origin_take(origin);
    if (worker)
        buf_add_str(&worker->outbox, settings);
    if (worker || error->message)
        return worker;
    /* A trial has its own files, so only resources stand in the way of forking one. */
    return origin_provide(origin, job->is_trial ? HAZARD_NAMES : HAZARD_NONE, settings, error);
}

/* A job whose processes cannot start is given up after a few attempts. */
static void fail_to_start(Lane *lane, Problem problem, bool is_final) {
    if ((++lane->failed_starts < START_ATTEMPTS && !is_final) || lane->job->failure)
        return;
    lane->job->failure = str_copy(problem.message);
    batch_take_all(lane);
    ledger_abandon(&lane->ledger, problem);
}

static void start_worker(Lane *lane) {
    AUTO_ERROR Error error = {0};
    Worker *worker = lane->worker = acquire(lane, &error);
    if (error.message)
        fail_to_start(lane, (Problem){OUTCOME_ERROR, str("SetupError"), str(error.message)}, true);
    if (!worker)
        return;
    worker->listener = (Listener){on_event, on_output, lane};
    worker->is_trial = lane->job->is_trial;
    ledger_open(&lane->ledger, lane->number, clock_between(lane->schedule->began, worker->born));
    if (worker->version)
        vec_last(&lane->job->plan.results.processes)->import_seconds =
            clock_between(worker->born, clock_now());
    AUTO_FREE char *suffix = xformat("%d_%u", getpid(), lane->serial);
    worker_set(worker, SET_SUFFIX, suffix);
}

static void show_last_words(const Lane *lane) {
    for (Stream stream = 0; stream < CAPTURED_STREAMS && !lane->job->is_trial; stream++) {
        AUTO_BUF Buf text = {0};
        clip_write(&lane->worker->output[stream], &text);
        say_block("  at exit | ", buf_str(&text));
    }
}

static bool has_work(const Lane *lane) {
    return !is_stopping(lane) && (lane->ledger.pending.count || lane->job->queue.count);
}

static void handle_crash(Lane *lane) {
    Worker *worker = lane->worker;
    Ledger *ledger = &lane->ledger;
    bool was_starting = worker->activity < ACTIVITY_LOAD && ledger->last_test == NO_INDEX;
    if (was_starting && origin_learn_from(lane->job->origin, worker)) {
        ledger_recall(ledger);
        return;
    }
    AUTO_BUF Buf storage = {0};
    Problem problem = worker_describe_end(worker, &storage);
    if (was_starting || worker->failure) {
        clip_write(&worker->output[STREAM_ERR], &storage);
        problem.message.at = storage.at;
        problem.text = buf_str(&storage);
        ledger_recall(ledger);
        fail_to_start(lane, problem, worker->traceback || worker->kill_reason);
        return;
    }
    if (!lane->is_finishing && !lane->interrupts_seen)
        buf_add_text(&storage, "Any remaining tests run in a fresh interpreter.\n");
    problem.message.at = storage.at;
    problem.text = buf_str(&storage);
    ledger_crash(ledger, problem, clock_now(), worker->output);
    lane->owes_cleanup = lane->has_databases && !lane->is_finishing;
    lane->has_crashed = true;
    lane->batch_limit = BATCH_AFTER_CRASH;
    lane->failed_starts = 0;
}

static void handle_end(Lane *lane) {
    Worker *worker = lane->worker;
    bool is_orderly = lane->is_finishing && worker->activity == ACTIVITY_SHUTDOWN &&
                      worker->wait_status == 0 && !worker->kill_reason;
    if (is_orderly) {
        show_last_words(lane);
        ledger_take(&lane->ledger, &(Message){ON_END, .value = clock_now()}, worker->output);
    } else {
        handle_crash(lane);
    }
    lane->job->plan.results.processes.at[lane->ledger.process].seconds =
        clock_between(worker->born, clock_now());
    batch_end(lane);
    worker_free(worker);
    lane->worker = NULL;
    lane->is_finishing = false;
}

/* The first signal lets the worker wind up as it would after Ctrl-C; a second one kills it. */
static void handle_interrupt(Lane *lane) {
    Worker *worker = lane->worker;
    bool is_first = !lane->interrupts_seen;
    lane->interrupts_seen = schedule_interrupts(lane->schedule);
    lane->job->was_interrupted = true;
    if (!worker || !worker->pid || worker->has_ended)
        return;
    if (is_first && lane->ledger.activity >= ACTIVITY_LOAD)
        ledger_blame(&lane->ledger,
                     (Problem){OUTCOME_ERROR, str("Interrupted"), str(pool_interruption())});
    worker->channel->stop = true;
    worker->since = clock_now();
    worker->limit = SECONDS_TO_WIND_UP;
    if (lane->interrupts_seen > 1 || worker->activity == ACTIVITY_IMPORT)
        worker_kill(worker, xstrdup(pool_interruption()));
    else if (lane->is_running && worker->activity != ACTIVITY_NONE)
        kill(worker->pid, SIGINT);
}

static void finish_worker(Lane *lane) {
    if (!schedule_admits(lane->schedule, lane, (Needs){1, 0, lane->job->runs_alone}))
        return;
    /* Running nothing opens the databases that a crashed process left, so that they are dropped. */
    if (lane->owes_cleanup && !lane->ledger.sent.count)
        worker_send(lane->worker, &(Message){DO_RUN});
    worker_send(lane->worker, &(Message){DO_FINISH, lane->job->is_trial});
    worker_flush(lane->worker);
    lane->is_running = lane->is_finishing = true;
    lane->owes_cleanup = false;
}

static void abandon_rest(Lane *lane) {
    batch_take_all(lane);
    Problem stopped = {OUTCOME_SKIPPED, str(TYPE_NOT_RUN), str("not run, since a test failed")};
    const char *cause = lane->interrupts_seen ? pool_interruption() : lane->job->failure;
    Problem prevented = {OUTCOME_ERROR, str(TYPE_NOT_RUN), str(cause)};
    ledger_abandon(&lane->ledger, cause ? prevented : stopped);
}

bool lane_advance(Lane *lane) {
    if (lane->interrupts_seen != schedule_interrupts(lane->schedule))
        handle_interrupt(lane);
    if (lane->worker && lane->worker->has_ended)
        handle_end(lane);
    if (has_work(lane))
        batch_take(lane);
    bool needs_worker =
        has_work(lane) || (lane->owes_cleanup && !lane->job->failure && lane->interrupts_seen < 2);
    if (!lane->worker && needs_worker)
        start_worker(lane);
    if (!lane->worker) {
        if (!needs_worker || lane->job->failure)
            abandon_rest(lane);
        return needs_worker && !lane->job->failure;
    }
    if (lane->schedule->observer.limit && lane->worker->activity == ACTIVITY_TEST)
        set_limit(lane);
    if (is_stopping(lane))
        lane->worker->channel->stop = true;
    if (lane->is_running || lane->is_finishing)
        return true;
    if (has_work(lane))
        batch_send(lane);
    else if (is_stopping(lane) || !lane->job->batches_out)
        finish_worker(lane);
    return true;
}

const char *lane_running_test(const Lane *lane) {
    return lane->worker && lane->worker->activity == ACTIVITY_TEST ? lane->worker->test_id : NULL;
}

void lane_free(Lane *lane) {
    lane->job->lanes_running--;
    worker_free(lane->worker);
    ledger_release(&lane->ledger);
    free(lane);
}
