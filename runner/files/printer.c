#include "runner/files/printer.h"

#include <errno.h>
#include <stdio.h>

enum {
    BLOCK_SIZE = 64 * 1024
};

bool printer_flush(void) {
    static int cause;
    if ((fflush(stdout) != 0 || ferror(stdout)) && !cause)
        cause = errno ? errno : EIO;
    if (cause)
        errno = cause;
    return !cause;
}

static void flush(Buf *printer) {
    if (!ferror(stdout))
        fwrite(buf_text(printer), 1, printer->length, stdout);
    printer_flush();
    buf_clear(printer);
}

void printer_end_line(Buf *printer) {
    buf_add_char(printer, '\n');
    if (printer->length >= BLOCK_SIZE)
        flush(printer);
}

void printer_finish(Buf *printer) {
    flush(printer);
    buf_release(printer);
}
