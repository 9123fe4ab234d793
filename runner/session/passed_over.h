/* Files that look like tests and that discovery does not reach. A zeroed one is empty. */
#pragma once

#include "core/run/catalog.h"

typedef struct {
    VEC(Named) files; /* each with the reason */
    Names strings;
} PassedOver;

/* Looks through a folder that is to be discovered with `pattern` (NULL for the default). */
void passed_over_scan(PassedOver *passed, const char *folder, const char *pattern);
/* Looks at the files beside the folder that was chosen for want of a TARGET. */
void passed_over_scan_beside(PassedOver *passed, const char *pattern);
/* Makes a notice of each file that nothing loaded after all, and releases `passed`. */
void passed_over_tell(PassedOver *passed, const Catalog *catalog);
