/* Text files of one record a line, as people save them: any line ending, byte order marks, blank
 * lines and blanks around a record make no difference. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

typedef struct {
    const char *name; /* of the file, for messages */
    Str whole, rest;
    Str line; /* the current one */
    bool has_returns;
} Lines;

/* "standard input" for "-", else `path`. */
const char *input_name(const char *path);
/* Appends all of `path`, or of standard input for "-". */
bool input_read(Buf *content, const char *path, Error *error);
/* `text` without blanks and byte order marks at its start. */
Str input_skip_blanks(Str text);

/* Starts before the first line. Refuses content that is not UTF-8 text. */
bool lines_open(Lines *lines, const char *name, Str content, Error *error);
/* Moves to the next line that is not blank, trimmed; false at the end. */
bool lines_next(Lines *lines);
/* Sets `error` to the file, the current line's number and `cause`, which it frees. Always false. */
bool lines_refuse(const Lines *lines, char *cause, Error *error);
/* Refuses an id on the current line that is past the limit. */
bool lines_check_id(const Lines *lines, Str id, Error *error);
