/* Many lines for standard output, written in large blocks. `main` reports a failed write. */
#pragma once

#include "core/base/buf.h"

/* Flushes and frees the buffer at the end of the scope. */
#define AUTO_PRINTER AUTO(printer_finish)

/* Ends the line that was added to `printer`. */
void printer_end_line(Buf *printer);
void printer_finish(Buf *printer);
/* Flushes standard output. False if any write to it has failed, with errno set to the first cause.
 */
bool printer_flush(void);
