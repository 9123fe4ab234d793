/* Notices, through Python's audit events, when a trial writes files or uses a service, so that
 * ostraka can keep trials that share something from running at once. */
#pragma once

#include <stdbool.h>

void touches_start(void);
/* Whether this process has touched anything that an overlay does not show. */
bool touches_any(void);
/* For a write to a private file that no audit event shows. */
void touches_note_write(void);
