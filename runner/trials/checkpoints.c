#include "runner/trials/checkpoints.h"

enum {
    CHECKPOINT_LIMIT = 12
};

static bool leads_to(const Checkpoint *checkpoint, const Trial *trial) {
    if (checkpoint->source != trial->source || checkpoint->moves.count > trial->shared ||
        checkpoint->worker->has_ended)
        return false;
    for (size_t i = 0; i < checkpoint->moves.count; i++) {
        Move ours = checkpoint->moves.at[i], theirs = trial->moves.at[i];
        if (ours.action != theirs.action || !str_equal(str(ours.name), str(theirs.name)))
            return false;
    }
    return true;
}

const Checkpoint *checkpoints_find(Checkpoints *checkpoints, const Trial *trial) {
    Checkpoint *best = NULL;
    vec_each (checkpoint, &checkpoints->all)
        if ((!best || checkpoint->moves.count > best->moves.count) && leads_to(checkpoint, trial))
            best = checkpoint;
    if (best)
        best->last_used = ++checkpoints->clock;
    return best;
}

static void release(Checkpoint *checkpoint) {
    worker_free(checkpoint->worker);
    vec_release(&checkpoint->moves);
}

void checkpoints_add(Checkpoints *checkpoints, Worker *worker, const Trial *trial) {
    const Checkpoint *known = worker ? checkpoints_find(checkpoints, trial) : NULL;
    if (!worker || worker->has_ended || (known && known->moves.count == trial->shared)) {
        worker_free(worker);
        return;
    }
    Checkpoint added = {worker, trial->source, .last_used = ++checkpoints->clock};
    for (size_t i = 0; i < trial->shared; i++)
        vec_push(&added.moves, trial->moves.at[i]);
    if (checkpoints->all.count < CHECKPOINT_LIMIT) {
        vec_push(&checkpoints->all, added);
        return;
    }
    Checkpoint *oldest = checkpoints->all.at;
    vec_each (checkpoint, &checkpoints->all)
        oldest = checkpoint->last_used < oldest->last_used ? checkpoint : oldest;
    release(oldest);
    *oldest = added;
}

void checkpoints_release(Checkpoints *checkpoints) {
    vec_each (checkpoint, &checkpoints->all)
        release(checkpoint);
    vec_release(&checkpoints->all);
}
