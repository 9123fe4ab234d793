/* Making one folder the same as another, for machines that cannot mount an overlay. */
#pragma once

#include "core/base/error.h"
#include "core/base/names.h"

typedef struct {
    const char *skip; /* a folder to leave out, or NULL */
    Names *changed;   /* if not NULL, gets each path under `to` that had to be put right */
} MirrorRule;

/* Whether a copy of `folder` would be of a size worth making. */
bool mirror_is_affordable(const char *folder);
/* Changes only `to`, which must exist. Version control and installed packages are linked rather
 * than copied. */
bool mirror(const char *from, const char *to, MirrorRule rule, Error *error);
