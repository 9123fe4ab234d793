#include "core/junit/tags.h"

static const struct {
    const char *name;
    Outcome outcome;
} tags[] = {
    [TAG_TESTCASE] = {"testcase"},
    [TAG_TESTSUITE] = {"testsuite"},
    [TAG_TESTSUITES] = {"testsuites"},
    [TAG_PROPERTIES] = {"properties"},
    [TAG_PROPERTY] = {"property"},
    [TAG_SKIPPED] = {"skipped", OUTCOME_SKIPPED},
    [TAG_FAILURE] = {"failure", OUTCOME_FAILURE},
    [TAG_ERROR] = {"error", OUTCOME_ERROR},
    [TAG_FLAKY_FAILURE] = {"flakyFailure", OUTCOME_FAILURE},
    [TAG_FLAKY_ERROR] = {"flakyError", OUTCOME_ERROR},
    [TAG_RERUN_FAILURE] = {"rerunFailure", OUTCOME_FAILURE},
    [TAG_RERUN_ERROR] = {"rerunError", OUTCOME_ERROR},
    [TAG_SYSTEM_OUT] = {"system-out"},
    [TAG_SYSTEM_ERR] = {"system-err"},
    [TAG_STACK_TRACE] = {"stackTrace"},
    [TAG_OTHER] = {""},
};

const char *tag_name(Tag tag) {
    return tags[tag].name;
}

Tag tag_named(const char *name) {
    Tag tag = 0;
    while (tag < TAG_OTHER && strcmp(tags[tag].name, name) != 0)
        tag++;
    return tag;
}

Outcome tag_outcome(Tag tag) {
    return tags[tag].outcome;
}
