/* What a run came to: the one model behind the console, JUnit, HTML and the verdict.
 * Text is raw, as the tests made it; whoever shows it cleans it. A zeroed Results is empty. */
#pragma once

#include "core/base/clip.h"
#include "core/base/names.h"

/* In rising severity: a case takes the worst outcome that it meets. */
typedef enum {
    OUTCOME_NONE, /* no result yet */
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILURE,
    OUTCOME_ERROR,
    OUTCOME_COUNT,
} Outcome;

/* The `type` of a skipped case that a stop at the first failure left out. */
#define TYPE_NOT_RUN "not-run"
/* The `type` of a case that ostraka ended. */
#define TYPE_TIMEOUT "Timeout"

/* One thing that went wrong, or the reason for a skip. It borrows its strings. */
typedef struct {
    Outcome outcome;
    Str type, message, text;
} Problem;

/* Problems folded into one: the worst gives the type and message, and all add their text. */
typedef struct {
    Outcome outcome;
    char *type, *message;
    Clip text;
} Trouble;

/* What only some cases have. */
typedef struct {
    Trouble trouble;
    VEC(Trouble) attempts; /* flaky attempts if the case passed, else the reruns that failed too */
    Clip out, err;
    char *file; /* where the test is defined, or NULL; relative where it is under the project */
    uint32_t line;
    char *failure_file; /* where it first failed, or NULL */
    uint32_t failure_line;
    char *folder; /* files that the test left, to attach; or NULL */
} Detail;

typedef struct {
    const char *id; /* borrowed: from Results.strings, or from something that outlives it */
    double seconds;
    Outcome outcome;
    uint32_t process;      /* index in Results.processes, or NO_INDEX */
    Detail *detail;        /* owned, or NULL */
    uint32_t class_length; /* bytes of `id` that are the class; 0: up to its last dot */
} Case;

typedef enum {
    COST_IMPORT, /* discovering a module: every shard pays it */
    COST_LOAD,   /* importing a module that only a list named: its own tests pay it */
    COST_MODULE, /* setUpModule, tearDownModule and module cleanups */
    COST_CLASS,  /* setUpClass, tearDownClass and class cleanups */
    COST_KIND_COUNT,
} CostKind;

/* Time spent outside tests. `name` is the module's or the class's, spelt as an id is. */
typedef struct {
    CostKind kind;
    const char *name; /* in Results.strings */
    double seconds;   /* in all */
    uint32_t times;   /* how often it was paid */
} Cost;

/* One interpreter's part in the run. A worker has several when tests crash. */
typedef struct {
    uint32_t worker;         /* from 0: the -j worker, or the shard */
    double started, seconds; /* `started` counts from the start of the run */
    double fixture_seconds;  /* of `seconds`, in fixtures */
    double import_seconds;   /* of `seconds`, in imports */
} Process;

typedef struct {
    const char *name, *value; /* in Results.strings */
} Property;

typedef struct {
    VEC(Case) cases; /* each process's cases are together, in the order run */
    VEC(Process) processes;
    VEC(Cost) costs;
    VEC(Property) properties;
    double seconds;
    Names strings;
    Names cost_keys; /* parallel to `costs` */
} Results;

#define AUTO_RESULTS AUTO(results_release)

/* Cases by outcome. */
typedef struct {
    size_t of[OUTCOME_COUNT];
    size_t flaky; /* of those that passed */
} Counts;

static inline bool outcome_is_bad(Outcome outcome) {
    return outcome >= OUTCOME_FAILURE;
}

void trouble_add(Trouble *trouble, Problem problem);
void trouble_release(Trouble *trouble);

/* The case's detail, made if it has none. */
Detail *case_detail(Case *test);
void case_add_problem(Case *test, Problem problem);
/* Whether its problem is of that type. */
bool case_has_type(const Case *test, const char *type);
bool case_is_flaky(const Case *test);
void case_release(Case *test);

/* Adds `seconds` and `times` to the cost of that kind and name. */
void results_add_cost(Results *results, CostKind kind, Str name, double seconds, uint32_t times);
/* What paying that cost once took; 0 if it was never paid. */
double results_cost(const Results *results, CostKind kind, const char *name);
void results_add_property(Results *results, const char *name, const char *value);
Counts results_count(const Results *results);
/* Moves the cases, processes and costs of `part` to the end of `whole`, and releases `part`. */
void results_absorb(Results *whole, Results *part);
void results_release(Results *results);
