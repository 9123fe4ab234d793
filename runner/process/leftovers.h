/* Processes that tests started and did not end. They are named and killed. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Remembers the children that this process was born with, which are none of our business. */
void leftovers_note_bystanders(void);
/* Ends what remains of a worker's process group, after a short `grace` if asked. */
void leftovers_end_session(pid_t worker, bool grace, bool quietly);
/* Ends every adopted orphan and its descendants, daemons included. No worker may be running. */
void leftovers_end_orphans(bool quietly);
