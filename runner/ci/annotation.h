/* One annotation, as a workflow command of GitHub Actions. */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"

enum {
    ANNOTATION_LIMIT = 10 /* that GitHub shows for a step, of each level */
};

typedef struct {
    const char *level; /* "error" or "warning" */
    Str file;          /* relative to the working directory, absolute, or empty */
    uint32_t line;     /* or 0 */
    Str title, message;
} Annotation;

void annotation_print(Annotation annotation);
