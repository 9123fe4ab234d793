/* A plan: the cases that a run must report, and the steps that produce them. Every command that
 * runs tests makes one or more, and differs from the others only in how. */
#pragma once

#include "core/run/catalog.h"
#include "core/run/results.h"

typedef struct {
    const Entry *entry; /* NULL if the worker is to load `name` */
    const char *name;   /* borrowed: an id, or the path that ACTION_UNDO undoes */
    const char *home;   /* borrowed: a module to look for the id in first, or NULL */
    uint32_t test;      /* its case in the plan's results, or NO_INDEX */
    uint8_t kind;       /* Action | StepFlags */
    bool settled;       /* its case has heard from it */
} Step;

typedef VEC(Step) Steps;

/* Start with {.catalog = ...}. The catalog and all ids must outlive the plan's results. */
typedef struct {
    const Catalog *catalog;
    Results results; /* a case for each planned id, with OUTCOME_NONE until it has run */
    Steps steps;
    Indexes dropped; /* cases that turned out to be a module that imports well */
    Indexes turns;   /* cases in the order that they were first reached; repeats are possible */
} Plan;

static inline Action step_action(const Step *step) {
    return step->kind & ACTION_MASK;
}

/* Adds a case that runs every test with that id, one after another. */
void plan_add_id(Plan *plan, const char *id);
void plan_add_ids(Plan *plan, const Strings *ids);
/* Adds the same cases as plan_add_ids, for ids of the catalog in its order, but runs tests that
 * share an id each in its own place, as unittest does. */
void plan_add_in_place(Plan *plan, const Strings *ids);
/* Adds a case for a test that the worker is to load, from `home` if that is not NULL. */
void plan_add_unloaded(Plan *plan, const char *id, const char *home);
/* Adds a step that has no case. `name` is an id, a path or NULL, as the action asks. */
void plan_add_action(Plan *plan, Action action, const char *name);
/* Call it after the last step is added. */
void plan_seal(Plan *plan);

/* Once all has run: drops what yields no case, and puts each worker's cases together. */
void plan_conclude(Plan *plan);
void plan_release(Plan *plan);
