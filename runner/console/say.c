#include "runner/console/say.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"
#include "runner/files/printer.h"

static Buf line;    /* being built */
static Buf pending; /* whole lines, to be written at once */
static bool status_shown, writes_results;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool is_terminal(FILE *stream) {
    static int known[2] = {-1, -1};
    int *answer = &known[stream == stdout];
    if (*answer < 0)
        *answer =
            isatty(fileno(stream)) && !str_equal(str(getenv("TERM")), str("dumb")) && !is_set("CI");
    return *answer;
}

bool say_has_terminal(void) {
    return is_terminal(stderr);
}

void say_to(FILE *stream) {
    printer_flush();
    writes_results = stream == stdout;
}

static FILE *destination(void) {
    return writes_results ? stdout : stderr;
}

static bool has_colour(void) {
    return !is_set("NO_COLOR") && (is_terminal(destination()) || is_set("FORCE_COLOR"));
}

/* Any character beyond ASCII may be one of Unicode's blanks. */
static bool looks_blank(Str text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] > ' ' && text.at[i] < 0x7f)
            return false;
    return true;
}

/* CI systems obey "##[" and "##vso[" anywhere in a line, and "::" after any indent. */
static void add_defused(Str text) {
    for (size_t i = 0; i < text.length; i++) {
        Str rest = {text.at + i, text.length - i};
        bool command =
            (*rest.at == '#' && (str_starts_with(rest, "##[") || str_starts_with(rest, "##vso[") ||
                                 str_starts_with(rest, "##teamcity["))) ||
            (*rest.at == ':' && str_starts_with(rest, "::") && looks_blank(buf_str(&line)));
        buf_add_char(&line, *rest.at);
        if (command)
            buf_add_char(&line, '\\');
    }
}

static void add_part(Style style, Str text) {
    static const char *const codes[] = {"", "1", "2", "1;32", "1;31", "1;33"};
    AUTO_BUF Buf clean = {0};
    text_clean_line(&clean, text);
    bool styled = style != STYLE_PLAIN && has_colour();
    if (styled)
        buf_format(&line, "\033[%sm", codes[style]);
    if (strpbrk(buf_text(&clean), "#:"))
        add_defused(buf_str(&clean));
    else
        buf_add_str(&line, buf_str(&clean));
    if (styled)
        buf_add_text(&line, "\033[0m");
}

PRINTF(2, 0) static void add_formatted(Style style, const char *format, va_list args) {
    AUTO_FREE char *text = NULL;
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    add_part(style, str(text));
}

static void end_line(void) {
    buf_add_str(&pending, buf_str(&line));
    buf_add_char(&pending, '\n');
    buf_clear(&line);
}

static void flush(void) {
    if (status_shown)
        fputs("\r\033[K", stderr);
    status_shown = false;
    fwrite(buf_text(&pending), 1, pending.length, destination());
    buf_clear(&pending);
}

void say(const char *format, ...) {
    add_part(STYLE_BOLD, str("ostraka: "));
    va_list args;
    va_start(args, format);
    add_formatted(STYLE_PLAIN, format, args);
    va_end(args);
    say_end();
}

void say_part(Style style, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_formatted(style, format, args);
    va_end(args);
}

void say_label(Style style, const char *label) {
    say_part(style, "%12s ", label);
}

void say_end(void) {
    end_line();
    flush();
}

void say_block(const char *margin, Str text) {
    for (Str row; str_next(&text, '\n', &row); end_line()) {
        if (str_ends_with(row, "\r"))
            row.length--;
        add_part(STYLE_DIM, str(margin));
        add_part(STYLE_PLAIN, row);
    }
    flush();
}

void say_end_as_status(void) {
    /* With wrapping off, the terminal itself cuts a line that is too long. */
    if (say_has_terminal() && (line.length || status_shown))
        fprintf(stderr, "\r\033[?7l%s\033[K\033[?7h", buf_text(&line));
    status_shown = say_has_terminal() && line.length;
    buf_clear(&line);
}
