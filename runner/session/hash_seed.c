#include "runner/session/hash_seed.h"

#include <inttypes.h>

#include "runner/ci/system.h"

#define VARIABLE "PYTHONHASHSEED"

static bool is_ours;

const char *hash_seed(void) {
    const char *seed = ci_variable(VARIABLE);
    return seed && strcmp(seed, "random") != 0 ? seed : NULL;
}

static void set_once(const char *seed) {
    if (hash_seed())
        return;
    is_ours = true;
    setenv(VARIABLE, seed, 1);
}

void hash_seed_use(uint64_t number) {
    /* 0 would turn randomization off, which tests can see. */
    AUTO_FREE char *seed = xformat("%" PRIu64, number % UINT32_MAX + 1);
    set_once(seed);
}

void hash_seed_use_recorded(const Results *report) {
    vec_each (property, &report->properties)
        if (strcmp(property->name, PROPERTY_HASH_SEED) == 0)
            set_once(property->value);
}

void hash_seed_use_shared(void) {
    AUTO_FREE char *start = xformat("%.7s", str(ci_run_id()).at);
    hash_seed_use(strtoull(start, NULL, 16));
}

bool hash_seed_is_ours(void) {
    return is_ours;
}
