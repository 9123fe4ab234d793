/* Making one folder the same as another, for machines that cannot mount an overlay. */
#pragma once

#include "core/base/error.h"
#include "core/base/names.h"
#include "platform/overlay.h"

typedef struct {
    const char *skip;           /* a folder to leave out, or NULL */
    const char *project, *copy; /* links into the first are to lead into the second; or NULL */
    /* If not NULL, hears of each path under `to` that had to be put right. */
    void (*note)(const char *path, FileChange change, void *context);
    void *context;
} MirrorRule;

/* Whether a copy of `folder` would be of a size worth making. */
bool mirror_is_affordable(const char *folder);
/* Changes only `to`, which must exist. Version control and installed packages are linked rather
 * than copied. */
bool mirror(const char *from, const char *to, MirrorRule rule, Error *error);
/* Gives `to` a link to each entry of `from` that it lacks, as far as it can. */
void mirror_link_neighbours(const char *from, const char *to);
