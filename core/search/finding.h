/* What `blame` and `hunt` found. A Findings owns every string in it; a zeroed one is empty. */
#pragma once

#include "core/base/names.h"

typedef enum {
    FINDING_VICTIM,  /* passes alone, fails after its causes */
    FINDING_BRITTLE, /* fails alone, passes after its causes */
    FINDING_FLAKY,   /* changes outcome in one and the same order */
} FindingKind;

typedef struct {
    const char *name;  /* a test's id, or the name of a module whose import is the cause */
    const char *where; /* "file:line", or NULL */
    const char *via;   /* "import", "class fixture" or "module fixture"; NULL for the test itself */
} Cause;

typedef struct {
    const char *path, *before, *after;
    bool confirmed; /* putting it back restores the outcome that the test has alone */
} Leak;

typedef struct {
    FindingKind kind;
    const char *test;
    VEC(Cause) causes;
    VEC(Leak) state;     /* confirmed ones first */
    bool is_joint;       /* the confirmed ones were put back together, and none suffices */
    const char *failure; /* how the test fails, or NULL */
    const char *repeat;  /* a shell command that shows it, or NULL */
    Strings notes;       /* sentences, such as what stayed shared between trials */
} Finding;

typedef struct {
    VEC(Finding) all; /* those with the same causes are neighbours */
    bool complete;
    Strings covered;        /* sentences on what was tried */
    Strings always_failing; /* tests that passed in no trial; borrowed */
    uint64_t seed;
    Names strings;
} Findings;

const char *finding_kind_name(FindingKind kind);
bool finding_same_causes(const Finding *a, const Finding *b);
void finding_release(Finding *finding);

/* Moves `finding` in, beside any with the same causes. */
void findings_add(Findings *findings, Finding *finding);
/* How many findings are victims or brittle. */
size_t findings_dependent(const Findings *findings);
/* On failure errno says why. */
bool findings_write_json(int fd, const Findings *findings);
/* Forgets what was found, and keeps the strings. */
void findings_clear(Findings *findings);
void findings_release(Findings *findings);
