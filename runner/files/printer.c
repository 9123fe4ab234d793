#include "runner/files/printer.h"

#include <stdio.h>

enum {
    BLOCK_SIZE = 64 * 1024
};

static void flush(Buf *printer) {
    if (!ferror(stdout))
        fwrite(buf_text(printer), 1, printer->length, stdout);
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
