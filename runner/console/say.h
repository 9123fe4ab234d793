/* Lines on standard error. Everything is cleaned, so that users' text cannot move the cursor or
 * act as a CI system's command, and a status line at the foot of a terminal is kept out of the
 * way. */
#pragma once

#include <stdio.h>

#include "core/base/buf.h"

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARN,
} Style;

/* Prints "ostraka: " and a line. */
PRINTF(1, 2) void say(const char *format, ...);
/* Adds to the line being built; a newline in the text is shown as \n. */
PRINTF(2, 3) void say_part(Style style, const char *format, ...);
/* Starts a line with a word in the left-hand column. */
void say_label(Style style, const char *label);
/* Ends and prints the line being built. */
void say_end(void);
/* Prints each line of `text` after `margin`. */
void say_block(const char *margin, Str text);

/* Sends the lines that follow to standard output, or back to standard error. */
void say_to(FILE *stream);
/* Whether standard error is a terminal that can show a status line. */
bool say_has_terminal(void);
/* Makes the line being built the status line, cut to fit; an empty one removes it. */
void say_end_as_status(void);
