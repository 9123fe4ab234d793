/* The laboratory: runs trials on all cores, keeps them from disturbing each other, and gathers the
 * findings. Start zeroed; it must not move once opened. */
#pragma once

#include "core/search/finding.h"
#include "runner/session/choice.h"
#include "runner/trials/checkpoints.h"
#include "runner/trials/workspace.h"

/* What trials have shown of one id. */
typedef struct {
    bool is_timed;
    double seconds;     /* the longest that it took, hangs aside */
    const char *shares; /* a file or service that it uses and all trials see, or NULL */
    bool runs_alone;
} Record;

typedef struct {
    Session session;
    Choice choice;
    Workspace workspace;
    Origin bare;
    Schedule schedule;
    Worker *spare; /* a fresh interpreter that imported beside the first one */
    Checkpoints checkpoints;
    Record *records; /* parallel to the catalog's ids */
    bool is_serial;  /* trials write to the one copy of the project */
    Findings findings;
    Error error; /* why trials cannot run, if so */

    const char *stage; /* for the progress line */
    size_t trials_run, stage_done, stage_total;
} Lab;

#define AUTO_LAB AUTO(lab_release)

/* Reads the inputs and discovers the tests of the arguments from `first_target` on. `about` is as
 * for choice_read. */
bool lab_open(Lab *lab, const Options *options, size_t first_target, const char *about,
              Error *error);
/* False if some did not finish: the budget ran out, a signal came, or `error` is set. */
bool lab_run(Lab *lab, Trials *trials);
/* Takes tests that fail in forks. If the imports have bound something to their own process, and one
 * of these passes in a fresh interpreter, it returns true, and later trials import anew. */
bool lab_abandon_forks(Lab *lab, const Strings *failing);
/* Names what is being done; `total` trials are expected, or 0 if that is unknown. */
void lab_begin_stage(Lab *lab, const char *stage, size_t total);
/* Ends all processes and returns to the real working directory. The findings remain. */
void lab_close(Lab *lab);
void lab_release(Lab *lab);

const Catalog *lab_catalog(const Lab *lab);
/* NULL for an id that is not in the catalog. */
Record *lab_record(const Lab *lab, const char *id);
/* A copy that lasts as long as the findings. */
PRINTF(2, 3) const char *lab_keep(Lab *lab, const char *format, ...);
