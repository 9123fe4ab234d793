/* An inquiry into one test: whether its outcome depends on what precedes it, and on what. */
#pragma once

#include "runner/trials/lab.h"

typedef enum {
    CONCLUSION_DEPENDS, /* a finding was added */
    CONCLUSION_FLAKY,   /* likewise */
    CONCLUSION_PASSES,  /* alone and in the order alike */
    CONCLUSION_FAILS,
    CONCLUSION_NONE, /* the trials were cut short */
} Conclusion;

/* What one dependence looks like, while it is being pinned down. */
typedef struct {
    Lab *lab;
    const char *id;
    Source source;    /* SOURCE_BARE when the causes are imports */
    const char *home; /* then, the test's own module */
    Strings causes;   /* borrowed ids, or names of modules */

    bool is_bad_alone;
    const char *failure; /* how it fails, without the message, which may hold a secret */
    double seconds_a_trial;
} Inquiry;

/* Examines `id` between the tests in `before` and those in `after`, which matter only through the
 * teardown of a fixture that they share with it. */
Conclusion inquire_order(Lab *lab, const char *id, const Strings *before, const Strings *after);
/* Examines whether `id` depends on the import of other test modules; if not, the conclusion is
 * CONCLUSION_PASSES whatever its outcome. */
Conclusion inquire_imports(Lab *lab, const char *id);
/* Records that `id` was seen both to pass and to fail in one and the same order. */
Conclusion inquiry_find_flaky(Lab *lab, const char *id);

/* Whether the causes are imports, and discovery imports the test's own module before this one. */
bool inquiry_home_precedes(const Inquiry *inquiry, const char *module);
/* Adds the moves that bring `causes` about. */
void inquiry_add_causes(const Inquiry *inquiry, const Strings *causes, Trial *trial);
/* Whether the test fared in a finished trial otherwise than it does alone. */
bool inquiry_shows(const Inquiry *inquiry, const Trial *trial);
/* Describes how a case failed, as Inquiry.failure does. */
const char *inquiry_failure_of(Lab *lab, const Case *test);
