/* A trial: one experiment in a process of its own. A zeroed Trial is an empty one, in a fork. */
#pragma once

#include "core/run/plan.h"

typedef enum {
    SOURCE_FORK,       /* of an interpreter that has imported every test */
    SOURCE_FRESH,      /* a new interpreter that imports them all */
    SOURCE_BARE,       /* a fork of one that has imported none */
    SOURCE_BARE_FRESH, /* a new one that imports none */
} Source;

/* Its strings are borrowed, and must outlive the search. */
typedef struct {
    Action action;
    const char *name; /* an id, a module to import, or a path to undo */
} Move;

typedef VEC(Move) Moves;

typedef struct {
    const char *path, *before, *after; /* kept by the laboratory */
    unsigned flags;                    /* ChangeFlags */
} Change;

typedef struct {
    Source source;
    Moves moves;
    size_t shared;   /* how many of the first moves other trials may start with too */
    uint32_t jitter; /* seeds a shift of its objects' addresses, unless 0 */

    bool is_done;
    Results results;
    VEC(Change) changes;
    bool has_touched; /* something that other trials can see */
} Trial;

typedef VEC(Trial) Trials;

#define AUTO_TRIALS AUTO(trials_release)

/* Adds an empty trial, and returns it; the pointer lasts until the next is added. */
Trial *trials_add(Trials *trials, Source source);
/* Adds a trial that runs `before`, which may be NULL, and then `id`. */
Trial *trials_add_order(Trials *trials, Source source, const Strings *before, const char *id);
void trials_release(Trials *trials);

void trial_add(Trial *trial, Action action, const char *name);
void trial_add_runs(Trial *trial, const Strings *names);
/* The case of a finished trial's last test. A module that imported well has none, so it passed. */
const Case *trial_subject(const Trial *trial);
bool trial_is_bad(const Trial *trial);
bool source_is_bare(Source source);
/* The module whose entry in sys.modules has changed; empty for any other change. */
Str change_module(const Change *change);
