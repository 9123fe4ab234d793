#include "runner/process/batch.h"

#include "core/base/clock.h"

/* Long enough to hide the cost of asking for more work, short enough to keep workers even. */
#define SHARE_AFTER (15 * MILLISECOND)

enum {
    SHARE_LIMIT = 2048,    /* steps; more than a worker gets through before it hands back */
    BATCH_WITH_NEEDS = 16, /* so that a test which waits for the others does not wait long */
};

/* Moves the next `count` steps from one stack to the top of another, keeping their order. */
static void move_steps(Steps *from, Steps *to, size_t count) {
    from->count -= count;
    for (size_t i = 0; i < count; i++)
        vec_push(to, from->at[from->count + i]);
}

void batch_take_all(Lane *lane) {
    move_steps(&lane->job->queue, &lane->ledger.pending, lane->job->queue.count);
}

void batch_take(Lane *lane) {
    Job *job = lane->job;
    Steps *queue = &job->queue;
    if (lane->ledger.pending.count || lane->is_running || lane->is_finishing || !queue->count)
        return;
    /* Handing back could give a worker Django's classes out of order. */
    size_t share = job->plan.catalog->has_ranks ? 0 : queue->count / (4 * lane->schedule->parallel);
    size_t count =
        job->is_shared ? MAX(MIN(MIN(share, SHARE_LIMIT), lane->share_limit), 1) : queue->count;
    while (count < queue->count && !(queue->at[queue->count - 1 - count].kind & STEP_UNIT))
        count++;
    move_steps(queue, &lane->ledger.pending, count);
}

static void hand_back(Lane *lane) {
    Steps *pending = &lane->ledger.pending;
    bool hands_back = pending->count && vec_last(pending)->kind & STEP_UNIT;
    /* Aim at twice what the worker got through, so that little is sent in vain. */
    size_t done = lane->last_share - MIN(lane->last_share, pending->count);
    lane->last_share = 0;
    lane->share_limit = hands_back ? 2 * done : MAX(lane->share_limit, 2 * done);
    if (hands_back)
        move_steps(pending, &lane->job->queue, pending->count);
    lane->job->batches_out -= lane->may_hand_back;
    lane->may_hand_back = false;
}

void batch_share_if_slow(Lane *lane) {
    if (!lane->may_hand_back || clock_now() < lane->batch_sent + SHARE_AFTER)
        return;
    ledger_recall_units(&lane->ledger, channel_close_claims(lane->worker->channel));
    hand_back(lane);
}

void batch_end(Lane *lane) {
    hand_back(lane);
    lane->is_running = false;
}

static Needs needs_of(const Lane *lane, const Step *step) {
    Needs needs = catalog_needs(lane->job->plan.catalog, step->entry);
    needs.alone |= lane->job->runs_alone;
    return needs;
}

static bool is_wrapped(const Step *step) {
    return step->entry && step->entry->flags & ENTRY_WRAPPED;
}

/* Whether the last step sent has needs, and a class fixture that may be what uses them. Its batch
 * then lasts until the class is torn down, since needs are held only while a batch runs. */
static bool fixture_has_needs(const Lane *lane) {
    const Step *last = vec_last(&lane->ledger.sent);
    return lane->schedule->parallel > 1 && !lane->job->is_trial && last->entry &&
           step_action(last) == ACTION_RUN && !is_wrapped(last) &&
           last->entry->flags & ENTRY_CLASS_FIXTURE &&
           (lane->needs.cores > 1 || lane->needs.bytes || lane->needs.alone);
}

static bool stays_in_class(const Lane *lane) {
    const Ledger *ledger = &lane->ledger;
    const Entry *next = ledger->pending.count ? vec_last(&ledger->pending)->entry : NULL;
    return next && next->test_class == vec_last(&ledger->sent)->entry->test_class;
}

/* Whether the next pending step belongs in the batch, which has `count` steps so far. */
static bool extends_batch(const Lane *lane, size_t count) {
    const Ledger *ledger = &lane->ledger;
    const Job *job = lane->job;
    if (!ledger->pending.count || ledger->sent.count == job->checkpoint_after)
        return false;
    const Step *next = vec_last(&ledger->pending);
    bool has_needs = job->plan.catalog->has_needs && lane->schedule->parallel > 1;
    Needs needs = has_needs ? needs_of(lane, next) : lane->needs;
    if (needs.cores != lane->needs.cores || needs.bytes != lane->needs.bytes ||
        needs.alone != lane->needs.alone)
        return false;
    if (fixture_has_needs(lane))
        return stays_in_class(lane);
    size_t limit = has_needs ? MIN(lane->batch_limit, BATCH_WITH_NEEDS) : lane->batch_limit;
    return count < limit || (is_wrapped(next) && is_wrapped(vec_last(&ledger->sent)));
}

static void fork_checkpoint(Lane *lane) {
    Job *job = lane->job;
    if (!job->checkpoint_after || lane->ledger.sent.count != job->checkpoint_after ||
        job->plan.results.processes.count != 1)
        return;
    AUTO_ERROR Error error = {0};
    job->checkpoint = worker_fork(lane->worker, true, &error);
    if (job->checkpoint)
        job->checkpoint->is_trial = true;
    job->checkpoint_after = 0;
}

static const Step *send_step(Lane *lane) {
    const Step *step = ledger_send(&lane->ledger);
    worker_send(lane->worker, &(Message){DO_STEP,
                                         step->kind,
                                         (uint32_t)lane->ledger.sent.count - 1,
                                         step->entry ? (int64_t)step->entry->occurrence : -1,
                                         {str(step->name), str(step->home)}});
    return step;
}

void batch_send(Lane *lane) {
    Ledger *ledger = &lane->ledger;
    if (!ledger->pending.count ||
        !schedule_admits(lane->schedule, lane, needs_of(lane, vec_last(&ledger->pending))))
        return;
    fork_checkpoint(lane);
    lane->last_share = ledger->pending.count;
    lane->batch_sent = clock_now();
    lane->worker->channel->claimed = ledger->sent.count;
    size_t count = 0;
    do {
        const Step *step = send_step(lane);
        lane->may_hand_back |= count && step->kind & STEP_UNIT;
    } while (extends_batch(lane, ++count));
    if (fixture_has_needs(lane) && !stays_in_class(lane)) {
        vec_push(&ledger->pending, (Step){.test = NO_INDEX, .kind = ACTION_CLOSE_CLASS});
        send_step(lane);
    }
    worker_send(lane->worker, &(Message){DO_RUN});
    worker_flush(lane->worker);
    lane->job->batches_out += lane->may_hand_back;
    lane->is_running = true;
}
