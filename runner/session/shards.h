/* Running a whole suite as shards, each in a process of its own. */
#pragma once

#include "runner/session/choice.h"
#include "runner/session/execution.h"

typedef struct {
    Job *jobs; /* one for each shard, with its results */
    uint32_t count;
} Shards;

/* Discovers the session's tests, and leaves them sorted in the choice. */
bool shards_discover(Session *session, Choice *choice, Error *error);
/* Splits, runs and stamps. Release `shards` whatever this returns. */
bool shards_run(Shards *shards, uint32_t count, Session *session, const Choice *choice,
                Showing showing, Error *error);
/* Moves all the shards' cases into `whole`, in the order of the shards. */
void shards_merge(Shards *shards, Results *whole);
void shards_release(Shards *shards);
