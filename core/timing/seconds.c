#include "core/timing/seconds.h"

#include <math.h>

enum {
    LONGEST_NUMBER = 64,
    MOST_SECONDS = 100000000,
};

static const char not_a_number[] = "is not a number of seconds";

Nanos nanos_from_seconds(double seconds) {
    double time = seconds * (double)NANOS_PER_SECOND;
    return time >= (double)NANOS_LIMIT ? NANOS_LIMIT : time > 0 ? llround(time) : 0;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* The usual form, digits around one decimal mark, read without the cost of strtod. */
static bool parse_plain(Str text, Nanos *time) {
    size_t i = 0;
    Nanos whole = 0, fraction = 0, unit = NANOS_PER_SECOND;
    for (; i < text.length && is_digit(text.at[i]) && whole < MOST_SECONDS; i++)
        whole = whole * 10 + text.at[i] - '0';
    if (i == 0 || whole >= MOST_SECONDS)
        return false;
    if (i < text.length && (text.at[i] == '.' || text.at[i] == ','))
        i++;
    for (; i < text.length && is_digit(text.at[i]); i++, unit /= 10)
        fraction += unit == 1 ? text.at[i] >= '5' : unit / 10 * (text.at[i] - '0');
    *time = whole * NANOS_PER_SECOND + fraction;
    return i == text.length;
}

/* The last of two kinds of mark is the decimal one; a lone kind is unless it is repeated. */
static const char *decimal_mark(Str text) {
    const char *last = NULL;
    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] == '.' || text.at[i] == ',')
            last = text.at + i;
    return last && memchr(text.at, *last, text.length) == last ? last : NULL;
}

static bool groups_thousands(Str text, size_t at) {
    size_t digits = 0;
    while (at + 1 + digits < text.length && is_digit(text.at[at + 1 + digits]))
        digits++;
    return at > 0 && is_digit(text.at[at - 1]) && digits == 3;
}

/* Copies `text` in the form that strtod reads, less the words and hexadecimals that it would. */
static bool normalise(Str text, char *number) {
    const char *decimal = decimal_mark(text);
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.at[i];
        if (text.at + i == decimal)
            *number++ = '.';
        else if (is_digit(byte) || (byte && strchr("+-eE", byte)))
            *number++ = byte;
        else if ((byte != '.' && byte != ',') || !groups_thousands(text, i))
            return false;
    }
    *number = '\0';
    return true;
}

const char *seconds_parse(Str text, Nanos *time) {
    if (parse_plain(text, time))
        return NULL;
    char number[LONGEST_NUMBER + 1], *end;
    if (text.length > LONGEST_NUMBER || !normalise(text, number))
        return not_a_number;
    double seconds = strtod(number, &end);
    if (end == number || *end)
        return not_a_number;
    if (seconds < 0)
        return "is a negative time";
    if (seconds >= MOST_SECONDS)
        return "is past the limit of 100000000 seconds";
    *time = nanos_from_seconds(seconds);
    return NULL;
}

void seconds_write(Buf *out, Nanos time) {
    char digits[32], *end = digits + sizeof digits, *start = end;
    for (Nanos micros = (time + 500) / 1000; micros || end - start < 8; micros /= 10) {
        if (end - start == 6)
            *--start = '.';
        *--start = (char)('0' + micros % 10);
    }
    buf_add(out, start, (size_t)(end - start));
}
