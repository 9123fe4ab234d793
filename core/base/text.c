#include "core/base/text.h"

#include <stdint.h>

enum {
    LONGEST_COMPARED = 256
};

/* The length of the well-formed character at the start of `text`, or 0. */
static size_t decode(Str text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.at;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    if (*code < 0xc0 || *code > 0xf4 || length > text.length)
        return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static Str after(Str text, size_t length) {
    return (Str){text.at + length, text.length - length};
}

static size_t printable_ascii_span(Str text) {
    size_t length = 0;
    while (length < text.length && (unsigned char)(text.at[length] - ' ') < 0x7f - ' ')
        length++;
    return length;
}

/* Appends the first character of `raw`, which is not printable ASCII; returns its length. */
static size_t clean_character(Buf *out, Str raw, bool one_line) {
    uint32_t code;
    size_t length = decode(raw, &code);
    if (!length) {
        buf_format(out, "\\x%02x", (unsigned char)*raw.at);
        return 1;
    }
    if (code == '\r' && !one_line && str_starts_with(raw, "\r\n"))
        return 1;
    if (code == '\n')
        buf_add_text(out, one_line ? "\\n" : "\n");
    else if (code != '\t' && code < 0xa0)
        buf_format(out, "\\x%02x", code);
    else if (code == 0xfffe || code == 0xffff)
        buf_format(out, "\\u%04x", code);
    else
        buf_add(out, raw.at, length);
    return length;
}

static void clean(Buf *out, Str raw, bool one_line) {
    while (raw.length) {
        size_t plain = printable_ascii_span(raw);
        buf_add(out, raw.at, plain);
        raw = after(raw, plain);
        if (raw.length)
            raw = after(raw, clean_character(out, raw, one_line));
    }
}

void text_clean(Buf *out, Str raw) {
    clean(out, raw, false);
}

void text_clean_line(Buf *out, Str raw) {
    clean(out, raw, true);
}

bool text_is_utf8(Str raw) {
    while (raw.length) {
        uint64_t word = UINT64_MAX;
        if (raw.length >= sizeof word)
            memcpy(&word, raw.at, sizeof word);
        uint32_t code;
        size_t length = word & 0x8080808080808080U ? decode(raw, &code) : sizeof word;
        if (!length)
            return false;
        raw = after(raw, length);
    }
    return true;
}

Str text_head(Str text, size_t limit) {
    if (text.length <= limit)
        return text;
    while (limit && (text.at[limit] & 0xc0) == 0x80)
        limit--;
    return (Str){text.at, limit};
}

void text_shell_quote(Buf *out, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
    if (*word && !word[strspn(word, plain)]) {
        buf_add_text(out, word);
        return;
    }
    buf_add_char(out, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            buf_add_text(out, "'\\''");
        else
            buf_add_char(out, *word);
    }
    buf_add_char(out, '\'');
}

/* Edits needed to turn `a` into `b`, counting a swap of neighbours as one; SIZE_MAX as soon as
 * that must exceed `limit`. */
static size_t edit_distance(Str a, Str b, size_t limit) {
    size_t rows[3][LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            size_t replace = above[j - 1] + (a.at[i - 1] != b.at[j - 1]);
            row[j] = MIN(replace, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least > limit)
            return SIZE_MAX;
    }
    return rows[a.length % 3][b.length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    Str word = str(nearest->word), other = str(candidate);
    if (word.length > LONGEST_COMPARED || other.length > LONGEST_COMPARED)
        return;
    size_t limit = nearest->best ? nearest->distance : MIN(word.length / 3 + 1, 8);
    bool abbreviates = word.length >= 3 && (str_starts_with(other, nearest->word) ||
                                            str_ends_with(other, nearest->word));
    size_t distance = MIN(edit_distance(word, other, limit), abbreviates ? 2 : SIZE_MAX);
    if (distance < limit || (distance == limit && !nearest->best)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
