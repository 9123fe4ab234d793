/* Turns one worker's events into the outcomes of a plan's cases, and decides what a crash costs
 * and what is still to run after it. It trusts no event: a step that reports nothing is an error.
 * Start with {.plan, .settled, .context}; one ledger serves a worker and its replacements. */
#pragma once

#include "core/protocol/channel.h"
#include "core/run/plan.h"

typedef struct {
    Plan *plan;
    /* Called whenever a case's outcome is known or has got worse. */
    void (*settled)(void *context, Case *test);
    void *context;

    Steps pending; /* not yet sent; the next is last */
    Steps sent;    /* to the present process; a step's position is its index */
    size_t batch;  /* the position at which the last batch began */
    uint32_t process;
    uint32_t last_test; /* the case that the present process reached last, or NO_INDEX */

    Activity activity;
    uint32_t position;
    int64_t since;
    Buf subject;
    Trouble trouble;
    VEC(Trouble) attempts;
    bool keeps_output;

    Indexes in_class, in_module;           /* cases that ran under the open fixtures */
    Trouble class_trouble, module_trouble; /* of their set-up */
} Ledger;

/* A new process takes over. `started` counts from the start of the run. */
void ledger_open(Ledger *ledger, uint32_t worker, double started);
/* Moves the next pending step to `sent`, and returns it. */
const Step *ledger_send(Ledger *ledger);
/* The step at a position that an event names, or NULL. */
Step *ledger_step(const Ledger *ledger, uint32_t position);
/* That step's case, or NULL. */
Case *ledger_case(const Ledger *ledger, uint32_t position);

/* `output` is what the worker has captured since it was last cleared; the ledger clears it. */
void ledger_take(Ledger *ledger, const Message *event, Clip output[CAPTURED_STREAMS]);
/* The worker is idle, and has left the steps from `position` on undone. They are pending again,
 * as are, if it was `stopped`, any others that it did not reach. */
void ledger_idle(Ledger *ledger, uint32_t position, bool stopped);
/* Adds `problem` to whatever answers for the present activity. */
void ledger_blame(Ledger *ledger, Problem problem);
/* The process ended at `now` for that reason. What it did not reach is pending again. */
void ledger_crash(Ledger *ledger, Problem problem, int64_t now, Clip output[CAPTURED_STREAMS]);
/* Makes the units that begin after `position` pending again, while the worker still runs. */
void ledger_recall_units(Ledger *ledger, uint32_t position);
/* Makes every step that was sent and not reached pending again. */
void ledger_recall(Ledger *ledger);
/* Gives `problem` to the case of every pending step, and drops them. */
void ledger_abandon(Ledger *ledger, Problem problem);
void ledger_release(Ledger *ledger);
