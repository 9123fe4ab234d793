/* The section on order dependence. */
#include "core/html/sections.h"

enum {
    CARD_LIMIT = 500,
    OPEN_CARDS = 10,
    ROW_LIMIT = 30,
    LINE_LIMIT = 1000,
    TEXT_LIMIT = 16 * 1024,
};

static void add_wrapped(Buf *out, const char *before, const char *text, const char *after) {
    if (!text)
        return;
    buf_add_text(out, before);
    markup_text(out, str(text), TEXT_LIMIT);
    buf_add_text(out, after);
}

static void add_causes(Buf *out, const Finding *finding) {
    buf_format(out, "<h3>It %s</h3><ul class=causes>", markup_finding_phrase(finding->kind));
    for (size_t i = 0; i < MIN(finding->causes.count, ROW_LIMIT); i++) {
        const Cause *cause = &finding->causes.at[i];
        buf_add_text(out, "<li>");
        markup_id(out, cause->name);
        add_wrapped(out, " <span class=aside>through its ", cause->via, "</span>");
        add_wrapped(out, " <span class=aside>", cause->where, "</span>");
    }
    if (finding->causes.count > ROW_LIMIT)
        buf_format(out, "<li>and %zu more", finding->causes.count - ROW_LIMIT);
    buf_add_text(out, "</ul>");
}

static void add_state(Buf *out, const Finding *finding) {
    if (!finding->state.count)
        return;
    buf_add_text(out, "<table class=state><tr><th>State<th>Before<th>After<th>");
    for (size_t i = 0; i < MIN(finding->state.count, ROW_LIMIT); i++) {
        const Leak *leak = &finding->state.at[i];
        const char *cells[] = {leak->path, leak->before, leak->after};
        buf_add_text(out, "<tr>");
        for (size_t cell = 0; cell < COUNT_OF(cells); cell++) {
            buf_add_text(out, "<td><code>");
            markup_line(out, str(cells[cell]), LINE_LIMIT);
            buf_add_text(out, "</code>");
        }
        buf_add_text(out,
                     leak->confirmed ? "<td class=good>confirmed" : "<td class=none>suspected");
    }
    buf_add_text(out, "</table>");
}

static void add_card(Buf *out, const Finding *finding, bool open) {
    buf_format(out, "<details class=\"card %s\"%s><summary><span class=tag>%s</span>",
               finding->kind == FINDING_FLAKY ? "warn" : "bad", open ? " open" : "",
               finding_kind_name(finding->kind));
    markup_id(out, finding->test);
    buf_add_text(out, "</summary>");
    add_causes(out, finding);
    add_state(out, finding);
    add_wrapped(out, "<h3>Failure</h3><pre>", finding->failure, "</pre>");
    add_wrapped(out, "<h3>Repeat it</h3><pre>", finding->repeat, "</pre>");
    vec_each (note, &finding->notes)
        add_wrapped(out, "<p class=note>", *note, "</p>");
    buf_add_text(out, "</details>\n");
}

void html_add_findings(Buf *out, const Findings *findings) {
    size_t count = findings->all.count;
    buf_add_text(out, "<section id=findings><h2>Order dependence</h2>\n");
    if (!findings->complete)
        buf_add_text(out, "<p class=warn>The search was cut short, so there may be more.</p>\n");
    if (!count)
        buf_add_text(out, "<p>No test was found to depend on order.</p>\n");
    for (size_t i = 0; i < MIN(count, CARD_LIMIT); i++)
        add_card(out, &findings->all.at[i], i < OPEN_CARDS);
    if (count > CARD_LIMIT)
        buf_format(out, "<p class=note>%zu more are left to the JSON.</p>\n", count - CARD_LIMIT);
    vec_each (sentence, &findings->covered)
        add_wrapped(out, "<p class=note>", *sentence, "</p>\n");
    buf_add_text(out, "</section>\n");
}
