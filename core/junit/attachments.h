/* The [[ATTACHMENT|path]] lines by which GitLab and Jenkins find a test's files. */
#pragma once

#include "core/base/buf.h"

/* Appends captured output, with a backslash in whatever would pass for such a marker. */
void attachments_defuse(Buf *out, Str output);
/* Appends a line for each file under `folder`, up to a limit. */
void attachments_list(Buf *out, const char *folder);
/* Removes the lines that end `output`. Returns the folder that holds their files, which the caller
 * frees, or NULL if there are none. */
char *attachments_take(Buf *output);
