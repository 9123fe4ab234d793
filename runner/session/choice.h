/* Which tests a command works on, and in what order: --list, --id, --failed, --report, --shard,
 * --order and the options of a split. A zeroed Choice is empty, and it owns all that it holds. */
#pragma once

#include "core/ids/list.h"
#include "core/junit/stamp.h"
#include "runner/session/session.h"

typedef enum {
    ORDER_GIVEN,
    ORDER_REVERSE,
    ORDER_SHUFFLE,
    ORDER_FAST_FIRST,
} OrderKind;

typedef struct {
    bool is_listed; /* the user named the ids */
    bool has_gaps;  /* --failed was given the reports of only some shards */
    bool is_sharded;
    uint32_t shard;
    SplitRule rule;
    Timings *timings;
    OrderKind order;
    uint64_t seed;

    Strings ids;    /* named by the user at first; after choice_make, what is to run */
    bool has_tests; /* the targets have some, or the user named the ids */
    Stamp stamp;    /* if sharded */

    IdList list;
    Results report;
} Choice;

#define AUTO_CHOICE AUTO(choice_release)

/* Reads every input that the options name. Starts no Python. From a --report, it takes the
 * process that ran the test `about`, unless that is NULL. */
bool choice_read(Choice *choice, const Options *options, const char *about, Error *error);
/* Settles `ids`, once the session has discovered its tests. */
void choice_make(Choice *choice, const Session *session);
/* Splits the sorted `ids` by the choice's rule into `count` shards, each in the order to run it. */
Split choice_split(const Choice *choice, const Session *session, const Strings *ids,
                   uint32_t count);
/* Whether `ids` are the session's own, in unittest's order. */
bool choice_is_natural(const Choice *choice, const Session *session);
void choice_release(Choice *choice);

/* Reads a seed, or makes one up if `text` is NULL. */
bool parse_seed(const char *text, uint64_t *seed, Error *error);
