/* What a test leaves behind in its process: a snapshot, its differences from the present, and
 * undoing them. Taking and comparing run none of the user's code. A process holds one snapshot,
 * which its forks inherit. No function here leaves a Python exception set. */
#pragma once

#include "python/worker/py.h"

#include "core/base/vec.h"

typedef struct {
    char *path;           /* such as sampleapp.SETTINGS['debug']; the same in every process */
    char *before, *after; /* shortened, and withheld where they may be secret */
    bool undoable;
    bool harmless; /* a cache or bookkeeping: shown only if undoing it proves otherwise */
} StateChange;

/* Replaces the snapshot. It keeps alive what it refers to. */
void state_snapshot(void);
/* The changes since the snapshot, likeliest causes first, with unique paths. They belong to this
 * module, and last until the next call. */
const StateChange *state_diff(size_t *count);
/* Undoes a change that the last state_diff listed; false if that failed. */
bool state_undo(Str path);
/* Drops the snapshot, before the interpreter shuts down. */
void state_release(void);
