#include "runner/console/notices.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/names.h"
#include "core/base/text.h"
#include "runner/console/say.h"

enum {
    LINE_LIMIT = 400,
    SHOWN_BY_DEFAULT = 20,
    WARNINGS_KEPT = 10000,
};

typedef struct {
    const char *label;
    Names lines;
    size_t shown;
} Board;

static Board notes = {"NOTE"}, warnings = {"WARNING"};

void notices_add(const char *format, ...) {
    char line[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    names_add(&notes.lines, str(line));
}

void notices_scan_for_warnings(const Clip *errors) {
    static const char mark[] = "Warning: ";
    Str rest = buf_str(&errors->kept);
    for (Str line; warnings.lines.count < WARNINGS_KEPT && str_next(&rest, '\n', &line);) {
        const char *found = memmem(line.at, line.length, mark, strlen(mark));
        if (found && memmem(line.at, (size_t)(found - line.at), ".py:", 4))
            names_add(&warnings.lines, text_head(line, LINE_LIMIT));
    }
}

static void show(Board *board, size_t limit) {
    size_t count = board->lines.count - board->shown;
    for (size_t i = 0; i < MIN(count, limit); i++) {
        say_label(STYLE_WARN, board->label);
        say_part(STYLE_PLAIN, "%s", board->lines.at[board->shown + i].at);
        say_end();
    }
    if (count > limit) {
        say_label(STYLE_WARN, board->label);
        say_part(STYLE_PLAIN, "and %zu more, which -v shows", count - limit);
        say_end();
    }
    board->shown = board->lines.count;
}

void notices_show(bool all) {
    show(&warnings, all ? SIZE_MAX : SHOWN_BY_DEFAULT / 2);
    show(&notes, all ? SIZE_MAX : SHOWN_BY_DEFAULT);
}
