/* Test ids. Everywhere in ostraka an id is held in its list spelling, in which a newline is \n
 * and a backslash is \\; only reports hold the plain form. */
#pragma once

#include "core/base/buf.h"

enum {
    ID_MAX_LENGTH = 64 * 1024
};

/* Appends the list spelling of `plain`. What a list or XML could not carry (control characters,
 * bytes that are not UTF-8, blanks at either end) first becomes a Python escape such as \x1b. */
void id_spell(Buf *out, Str plain);
/* Appends the plain form of `id`. */
void id_unspell(Buf *out, Str id);
/* `id` up to its last dot; all of it when there is none. */
Str id_parent(Str id);
