/* Files that imports opened for appending. A fork may share one, but a trial must write to its own
 * view of it, and not to the user's file. */
#pragma once

#include <stdbool.h>

/* Call it once the tests are imported. */
void logs_find(void);
/* Opens those in the private folders anew. Call it once a trial has entered its view. */
void logs_reopen(void);
/* Whether any has grown since. */
bool logs_have_grown(void);
