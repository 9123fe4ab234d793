#include "runner/session/hash_seed.h"

#include <inttypes.h>

#include "core/base/text.h"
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

bool hash_seed_use_option(const char *text, Error *error) {
    long long number;
    if (!text)
        return true;
    is_ours = true;
    setenv(VARIABLE, text, 1);
    return parse_count(text, "--hash-seed", 0, UINT32_MAX, &number, error);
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

void hash_seed_quote(const Options *options, Buf *command) {
    if (!is_ours || options_were_given(options, "hash-seed") || strcmp(hash_seed(), "1") == 0)
        return;
    buf_add_text(command, " --hash-seed ");
    text_shell_quote(command, hash_seed());
}
