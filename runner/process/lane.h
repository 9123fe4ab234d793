/* A lane: one worker's share of a job, through however many processes that takes. */
#pragma once

#include "core/run/ledger.h"
#include "runner/process/schedule.h"

struct Lane {
    Schedule *schedule;
    Job *job;
    uint32_t number; /* of the worker, in the report */
    uint32_t serial; /* among all lanes of this process */
    Ledger ledger;
    Worker *worker; /* or NULL */
    Needs needs;    /* of the batch that is running */
    bool is_running, is_finishing, may_hand_back;
    bool holds_machine; /* its job runs alone, and has begun */
    bool has_crashed, has_databases, owes_cleanup;
    unsigned failed_starts, interrupts_seen;
    int64_t batch_sent;
    size_t batch_limit;             /* steps sent at once */
    size_t share_limit, last_share; /* steps taken from the queue at once */
};

Lane *lane_new(Schedule *schedule, Job *job);
/* Does what can be done without waiting. False once the lane has no more to do. */
bool lane_advance(Lane *lane);
/* The test that is running, or NULL. */
const char *lane_running_test(const Lane *lane);
void lane_free(Lane *lane);
