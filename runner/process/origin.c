#include "runner/process/origin.h"

#include "core/base/clock.h"
#include "core/ids/id.h"
#include "runner/console/notices.h"
#include "runner/process/pool.h"
#include "runner/process/time_limits.h"

enum {
    POISON_LIMIT = 1000 /* so that a crash which poison does not prevent cannot loop for ever */
};

static void record_import(Origin *origin, const Worker *worker, const Message *event) {
    AUTO_BUF Buf name = {0};
    id_spell(&name, buf_str(&worker->subject));
    results_add_cost(&origin->imports, COST_IMPORT, buf_str(&name),
                     clock_between(origin->import_began, event->value), 1);
    origin->import_began = 0;
}

static void become_ready(Origin *origin, const Worker *worker, const Message *event) {
    origin->is_ready = true;
    origin->knows_hazard = origin->discover & DISCOVER_TO_FORK;
    origin->hazard = event->kind;
    origin->discover &= ~(unsigned)DISCOVER_DESCRIBE;
    str_replace(&origin->hazard_cause, event->text[0]);
    str_replace(&origin->version, str(worker->version));
}

static void on_event(void *context, Worker *worker, const Message *event) {
    Origin *origin = context;
    bool describes = origin->discover & DISCOVER_DESCRIBE;
    if (event->type == ON_BEGIN) {
        worker->limit = limit_for(origin->options, worker->activity, 0);
        origin->import_began = worker->activity == ACTIVITY_IMPORT && describes ? event->value : 0;
    } else if (event->type == ON_END) {
        if (origin->import_began)
            record_import(origin, worker, event);
        notices_scan_for_warnings(&worker->output[STREAM_ERR]);
        for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++)
            clip_clear(&worker->output[stream]);
    } else if (event->type == ON_NOTICE) {
        notices_add("%.*s", STR_ARGS(event->text[0]));
    } else if (event->type == ON_READY) {
        become_ready(origin, worker, event);
    } else if (describes) {
        catalog_take(&origin->catalog, event);
    }
}

static Worker *spawn(const Origin *origin, unsigned discover, Str extra, Error *error) {
    Worker *worker = worker_spawn(origin->interpreter, origin->options, error);
    if (!worker)
        return NULL;
    buf_add_str(&worker->outbox, origin->settings);
    buf_add_str(&worker->outbox, buf_str(&origin->poison));
    buf_add_str(&worker->outbox, extra);
    worker_send(worker, &(Message){DO_DISCOVER, (uint8_t)discover});
    worker_flush(worker);
    worker->limit = limit_for(origin->options, ACTIVITY_IMPORT, 0);
    return worker;
}

bool origin_start(Origin *origin, Error *error) {
    if (origin->pristine)
        return true;
    if (origin->discover & DISCOVER_DESCRIBE) {
        catalog_release(&origin->catalog);
        results_release(&origin->imports);
    }
    origin->is_ready = false;
    if (!(origin->pristine = spawn(origin, origin->discover, str(""), error)))
        return false;
    origin->pristine->listener = (Listener){on_event, .context = origin};
    return true;
}

bool origin_learn_from(Origin *origin, Worker *worker) {
    if (worker->activity != ACTIVITY_IMPORT || worker->failure)
        return false;
    AUTO_BUF Buf why = {0};
    worker_describe_end(worker, &why);
    clip_write(&worker->output[STREAM_ERR], &why);
    Message poison = {DO_SET, SET_POISON, .text = {buf_str(&worker->subject), buf_str(&why)}};
    message_encode(&origin->poison, &poison);
    return ++origin->poisonings <= POISON_LIMIT;
}

/* Notices that the pristine interpreter has ended, and starts another if there is none. */
static bool keep_pristine(Origin *origin, Error *error) {
    Worker *worker = origin->pristine;
    if (worker && worker->has_ended) {
        if (!origin->is_ready && !origin_learn_from(origin, worker))
            return worker_explain_start(worker, origin->interpreter, error);
        worker_free(worker);
        origin->pristine = NULL;
    }
    return origin_start(origin, error);
}

bool origin_await(Origin *origin, Error *error) {
    while (keep_pristine(origin, error)) {
        if (origin->is_ready || pool_interrupts() ||
            (origin->deadline && clock_now() > origin->deadline))
            return true;
        pool_wait();
    }
    return false;
}

Worker *origin_take(Origin *origin) {
    Worker *worker = origin->pristine;
    if (!worker || !origin->is_ready || worker->has_ended)
        return NULL;
    origin->pristine = NULL;
    return worker;
}

Worker *origin_spawn_fresh(Origin *origin, Str extra, Error *error) {
    return spawn(origin, origin->discover & DISCOVER_TESTS, extra, error);
}

Worker *origin_provide(Origin *origin, Hazard tolerated, Str extra, Error *error) {
    if (origin->knows_hazard && origin->hazard > tolerated)
        return origin_spawn_fresh(origin, extra, error);
    origin->discover |= DISCOVER_TO_FORK;
    if (!keep_pristine(origin, error) || !origin->is_ready)
        return NULL;
    Worker *worker = origin->hazard > tolerated ? origin_spawn_fresh(origin, extra, error)
                                                : worker_fork(origin->pristine, false, error);
    if (worker && worker->parent)
        buf_add_str(&worker->outbox, extra);
    return worker;
}

void origin_retire(Origin *origin) {
    Worker *worker = origin_take(origin);
    if (!worker)
        return;
    worker->listener = (Listener){0};
    worker->is_trial = true;
    worker->limit = limit_for(origin->options, ACTIVITY_SHUTDOWN, 0);
    worker_send(worker, &(Message){DO_FINISH});
    worker_flush(worker);
    for (unsigned before = pool_interrupts(); !worker->has_ended && pool_interrupts() == before;)
        pool_wait();
    worker_free(worker);
}

void origin_release(Origin *origin) {
    worker_free(origin->pristine);
    catalog_release(&origin->catalog);
    results_release(&origin->imports);
    buf_release(&origin->poison);
    free(origin->version);
    free(origin->hazard_cause);
    *origin = (Origin){0};
}
