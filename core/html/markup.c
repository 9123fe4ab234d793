#include "core/html/markup.h"

#include "core/base/text.h"

enum {
    ID_LIMIT = 500
};

static const char *entity_of(char byte) {
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    default:
        return "&quot;";
    }
}

static void add_escaped(Buf *out, Str raw, void (*clean)(Buf *, Str)) {
    AUTO_BUF Buf cleaned = {0};
    clean(&cleaned, raw);
    for (const char *rest = buf_text(&cleaned); *rest;) {
        size_t plain = strcspn(rest, "&<>\"");
        buf_add(out, rest, plain);
        rest += plain;
        if (*rest)
            buf_add_text(out, entity_of(*rest++));
    }
}

void markup_text(Buf *out, Str raw, size_t limit) {
    if (raw.length > limit) {
        Str head = text_head(raw, limit / 2);
        size_t tail = text_head(raw, raw.length - limit / 2).length;
        add_escaped(out, head, text_clean);
        buf_add_text(out, "\n[... cut ...]\n");
        raw = (Str){raw.at + tail, raw.length - tail};
    }
    add_escaped(out, raw, text_clean);
}

void markup_line(Buf *out, Str raw, size_t limit) {
    add_escaped(out, text_head(raw, limit), text_clean_line);
    if (raw.length > limit)
        buf_add_text(out, "…");
}

void markup_id(Buf *out, const char *id) {
    const char *dot = strrchr(id, '.'), *last = dot ? dot + 1 : id;
    buf_add_text(out, "<code class=id>");
    markup_line(out, (Str){id, (size_t)(last - id)}, ID_LIMIT);
    buf_add_text(out, "<wbr><b>");
    markup_line(out, str(last), ID_LIMIT);
    buf_add_text(out, "</b></code>");
}

void markup_count(Buf *out, size_t count) {
    size_t unit = 1;
    while (count / unit >= 1000)
        unit *= 1000;
    buf_format(out, "%zu", count / unit);
    while ((unit /= 1000))
        buf_format(out, ",%03zu", count / unit % 1000);
}

void markup_seconds(Buf *out, double seconds) {
    if (seconds >= 120)
        buf_format(out, "%.1f min", seconds / 60);
    else if (seconds >= 1)
        buf_format(out, "%.2f s", seconds);
    else
        buf_format(out, "%.*f ms", seconds > 0 && seconds < 0.01 ? 2 : 0, seconds * 1000);
}

const char *markup_finding_phrase(FindingKind kind) {
    static const char *const phrases[] = {
        [FINDING_VICTIM] = "passes alone, and fails after",
        [FINDING_BRITTLE] = "fails alone, and passes only after",
        [FINDING_FLAKY] = "changes outcome in one and the same order",
    };
    return phrases[kind];
}
