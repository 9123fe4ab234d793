#include "core/junit/verdict.h"

Verdict verdict_of(Counts counts, size_t shards) {
    Verdict verdict = {
        .failures = counts.of[OUTCOME_FAILURE],
        .errors = counts.of[OUTCOME_ERROR] + counts.of[OUTCOME_NONE],
        .shards = shards,
    };
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        verdict.cases += counts.of[outcome];
    verdict.passed = verdict.cases && !verdict.failures && !verdict.errors;
    return verdict;
}

void verdict_print(FILE *out, Verdict verdict) {
    fprintf(out, "%s cases=%zu failures=%zu errors=%zu shards=%zu\n",
            verdict.passed ? "PASS" : "FAIL", verdict.cases, verdict.failures, verdict.errors,
            verdict.shards);
}
