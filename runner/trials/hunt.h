/* The hunt: trying orders, cheapest first, and inquiring into each test whose outcome moves.
 * Start with the first two fields. */
#pragma once

#include "runner/trials/lab.h"

/* A place in an order that was tried. */
typedef struct {
    uint32_t order, place; /* order 0 is none */
} Sighting;

typedef struct {
    Sighting seen[2]; /* where it first passed, and first failed */
    bool is_settled, had_imports_tried;
    bool is_known_alone, is_bad_alone;
    bool imports_modules; /* of the project, that discovery did not */
    bool has_hung;
    const char *changes; /* a summary of the state that it changes when alone, or NULL */
} Suspect;

typedef struct {
    Strings ids;
    Names recurring; /* those that run more than once */
} Order;

typedef struct {
    Lab *lab;
    const Strings *ids;

    Suspect *suspects; /* parallel to the catalog's ids */
    VEC(Order) orders;
    double run_seconds; /* of the given order, without the import */
    Results fixtures;   /* only the costs, of the given order */
} Hunt;

/* Runs every stage. False if it was cut short. */
bool hunt_run(Hunt *hunt);
/* The tests that never passed. The caller releases the vector. */
Strings hunt_always_failing(const Hunt *hunt);
void hunt_release(Hunt *hunt);

/* For the stages. `id` must be in the catalog. */
Suspect *hunt_suspect(const Hunt *hunt, const char *id);
/* Tries `count` orders, which it takes over, and inquires into what they show. */
bool hunt_try_orders(Hunt *hunt, Order *orders, size_t count);
/* Records that a stage is complete. */
void hunt_covered(Hunt *hunt, const char *sentence);
/* Runs a test alone, unless its outcome then is known. */
bool hunt_learn_alone(Hunt *hunt, const char *id);
/* Inquires into each test that has been seen to fare otherwise than alone. */
bool hunt_examine_all(Hunt *hunt);
bool hunt_alone(Hunt *hunt);
bool hunt_pairs(Hunt *hunt);
bool hunt_imports(Hunt *hunt);
