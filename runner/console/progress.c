#include "runner/console/progress.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "runner/console/say.h"

enum {
    BAR_WIDTH = 24,
    BLOCK_HALF = 8 * 1024, /* of a traceback or an output; the report keeps more */
};

void progress_add_case(const Case *test) {
    static const struct {
        const char *word;
        Style style;
    } labels[OUTCOME_COUNT] = {{"ERROR", STYLE_BAD},
                               {"PASS", STYLE_GOOD},
                               {"SKIP", STYLE_WARN},
                               {"FAIL", STYLE_BAD},
                               {"ERROR", STYLE_BAD}};
    if (case_is_flaky(test))
        say_label(STYLE_WARN, "FLAKY");
    else
        say_label(labels[test->outcome].style, labels[test->outcome].word);
    say_part(STYLE_PLAIN, "[%8.3fs] ", test->seconds);
    say_part(STYLE_BOLD, "%s", test->id);
}

static void show_block(const char *margin, Str text, bool whole) {
    if (whole || text.length <= 2 * BLOCK_HALF) {
        say_block(margin, text);
        return;
    }
    say_block(margin, text_head(text, BLOCK_HALF));
    say_block(margin, str("[... cut; -v and the report show more ...]"));
    size_t start = text_head(text, text.length - BLOCK_HALF).length;
    say_block(margin, (Str){text.at + start, text.length - start});
}

static void show_details(Progress *progress, const Detail *detail) {
    bool whole = progress->showing == SHOW_ALL;
    AUTO_BUF Buf text = {0}, out = {0}, err = {0};
    clip_write(&detail->trouble.text, &text);
    clip_write(&detail->out, &out);
    clip_write(&detail->err, &err);
    bool is_new = !str_equal(buf_str(&text), buf_str(&progress->last_text));
    if (outcome_is_bad(detail->trouble.outcome))
        show_block("         | ", is_new ? buf_str(&text) : str("as above"), whole);
    show_block("  stdout | ", buf_str(&out), whole);
    show_block("  stderr | ", buf_str(&err), whole);
    buf_clear(&progress->last_text);
    buf_add_str(&progress->last_text, buf_str(&text));
}

void progress_settled(Progress *progress, const Case *test) {
    bool is_bad = outcome_is_bad(test->outcome);
    bool is_again = test == progress->last_case;
    progress->done += !is_again;
    progress->failed += is_bad && !(is_again && outcome_is_bad(progress->last_outcome));
    progress->last_case = test;
    progress->last_outcome = test->outcome;
    const Detail *detail = test->detail;
    bool is_notable = is_bad || (detail && (detail->err.total || detail->attempts.count));
    if (progress->showing < (is_notable ? SHOW_FAILURES : SHOW_ALL))
        return;
    progress_add_case(test);
    if (test->outcome == OUTCOME_SKIPPED && detail)
        say_part(STYLE_DIM, " (%s)", detail->trouble.message);
    say_end();
    if (is_notable && detail)
        show_details(progress, detail);
}

void progress_add_bar(size_t done, size_t total) {
    int full = (int)(MIN(done, total) * BAR_WIDTH / MAX(total, 1));
    say_part(STYLE_PLAIN, "[");
    say_part(STYLE_GOOD, "%.*s%s", full,
             "================================", full < BAR_WIDTH ? ">" : "");
    say_part(STYLE_PLAIN, "%*s] %zu/%zu", MAX(BAR_WIDTH - full - 1, 0), "", MIN(done, total),
             total);
}

void progress_tick(Progress *progress, const Strings *running) {
    if (!progress->has_bar || !say_has_terminal())
        return;
    unsigned seconds = (unsigned)clock_between(progress->began, clock_now());
    say_label(STYLE_GOOD, "Running");
    say_part(STYLE_PLAIN, "[%3u:%02u:%02u] ", seconds / 3600, seconds / 60 % 60, seconds % 60);
    progress_add_bar(progress->done, progress->total);
    if (progress->failed)
        say_part(STYLE_BAD, ", %zu failed", progress->failed);
    vec_each (id, running)
        say_part(STYLE_DIM, "%s%s", id == running->at ? ": " : ", ", *id);
    say_end_as_status();
}

void progress_finish(Progress *progress) {
    say_end_as_status();
    buf_release(&progress->last_text);
}
