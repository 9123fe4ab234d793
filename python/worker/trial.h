/* What a worker does besides running tests when it is a trial of `blame` or `hunt`. */
#pragma once

#include "core/protocol/message.h"

/* Obeys SET_TRIAL. */
void trial_enter(void);
void trial_leave(void);
/* Shifts where later objects lie. Forks agree on that, so a test that depends on it, through the
 * order of a set, would seem steady. */
void trial_jitter(int64_t seed);
/* Takes a snapshot, sends the changes since then, or undoes the change called `path`. */
void trial_act(Action action, uint32_t position, Str path);
/* Whether this trial has changed files, which a fork of it would not see. */
bool trial_wrote_files(void);
