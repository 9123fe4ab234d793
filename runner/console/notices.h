/* Things that the user should know and that change no verdict. Each is kept once, and they are
 * shown together near the end, where they will be read. */
#pragma once

#include "core/base/clip.h"

PRINTF(1, 2) void notices_add(const char *format, ...);
/* Keeps the Python warnings in what was printed to standard error. */
void notices_scan_for_warnings(const Clip *errors);
/* Shows those not yet shown: the first few, or `all`. */
void notices_show(bool all);
