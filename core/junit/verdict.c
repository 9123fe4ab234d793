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

char *verdict_text(Verdict verdict) {
    return xformat("%s cases=%zu failures=%zu errors=%zu shards=%zu",
                   verdict.passed ? "PASS" : "FAIL", verdict.cases, verdict.failures,
                   verdict.errors, verdict.shards);
}

void verdict_print(FILE *out, Verdict verdict) {
    AUTO_FREE char *text = verdict_text(verdict);
    fprintf(out, "%s\n", text);
}
