/* Sections that show cases: cards for those that failed, and listings for the rest. */
#include "core/html/sections.h"

enum {
    CARD_LIMIT = 200,
    CARD_BUDGET = 4 * 1024 * 1024, /* bytes of the page, past which no card starts */
    OPEN_CARDS = 5,
    TEXT_LIMIT = 32 * 1024,
    LINE_LIMIT = 200,
    FOLD_ROWS = 2000,
    LISTING_BUDGET = 24 * 1024 * 1024, /* bytes of the page, past which no fold starts */
};

/* Cases that failed with the very same text, as all those under a broken fixture do. */
typedef struct {
    const Case *first;
    Indexes others;
} Card;

static void add_message(Buf *out, const Trouble *trouble) {
    Str message = str_trim(str(trouble->message));
    markup_line(out, (Str){message.at, MIN(message.length, strcspn(message.at, "\n"))}, LINE_LIMIT);
}

static void add_row(Buf *out, const Case *test) {
    markup_line(out, str(test->id), TEXT_LIMIT);
    buf_add_text(out, "  (");
    markup_seconds(out, test->seconds);
    buf_add_char(out, ')');
    if (test->detail && test->detail->trouble.message) {
        buf_add_text(out, "  ");
        add_message(out, &test->detail->trouble);
    }
    buf_add_char(out, '\n');
}

static void open_fold(Buf *out, const char *label, size_t count) {
    buf_format(out, "<details class=fold><summary>%s <span class=count>", label);
    markup_count(out, count);
    buf_add_text(out, "</span></summary>");
}

/* Lists cases as plain text in closed folds, which a browser searches but does not lay out. */
static void add_listing(Buf *out, const char *label, const Results *results, const Indexes *cases) {
    if (!cases->count)
        return;
    open_fold(out, label, cases->count);
    bool nested = cases->count > FOLD_ROWS;
    size_t row = 0;
    while (row < cases->count && out->length < LISTING_BUDGET) {
        size_t end = MIN(row + FOLD_ROWS, cases->count);
        if (nested) {
            AUTO_BUF Buf from = {0};
            buf_add_text(&from, "from ");
            markup_id(&from, results->cases.at[cases->at[row]].id);
            open_fold(out, buf_text(&from), end - row);
        }
        buf_add_text(out, "<pre class=rows>");
        for (; row < end; row++)
            add_row(out, &results->cases.at[cases->at[row]]);
        buf_add_text(out, nested ? "</pre></details>\n" : "</pre>");
    }
    if (row < cases->count)
        buf_format(out, "<p class=note>%zu more are left to the JUnit report.</p>",
                   cases->count - row);
    buf_add_text(out, "</details>\n");
}

static void add_clip(Buf *out, const char *heading, const Clip *clip) {
    if (!clip->total)
        return;
    AUTO_BUF Buf text = {0};
    clip_write(clip, &text);
    while (str_ends_with(buf_str(&text), "\n"))
        text.length--;
    if (heading)
        buf_format(out, "<h3>%s</h3>", heading);
    /* A parser drops the newline that follows <pre>, so the text's own first one is kept. */
    buf_add_text(out, "<pre>\n");
    markup_text(out, buf_str(&text), TEXT_LIMIT);
    buf_add_text(out, "</pre>");
}

static void add_place(Buf *out, const Detail *detail) {
    const char *file = detail->failure_file ? detail->failure_file : detail->file;
    if (!file)
        return;
    markup_line(out, str(file), LINE_LIMIT);
    buf_format(out, ":%u · ", detail->failure_file ? detail->failure_line : detail->line);
}

/* Leaves the card's element open. */
static void open_card(Buf *out, const Case *test, bool open) {
    const Detail *detail = test->detail;
    bool flaky = case_is_flaky(test);
    const Trouble *trouble = flaky ? &detail->attempts.at[0] : &detail->trouble;
    const char *label = test->outcome == OUTCOME_ERROR ? "error" : "failure";
    buf_format(out, "<details class=\"card %s\"%s><summary><span class=tag>%s</span>",
               flaky ? "warn" : "bad", open ? " open" : "", flaky ? "flaky" : label);
    markup_id(out, test->id);
    buf_add_text(out, "<span class=aside>");
    add_place(out, detail);
    markup_seconds(out, test->seconds);
    buf_add_text(out, "</span><span class=message>");
    add_message(out, trouble);
    buf_add_text(out, "</span></summary>");
    add_clip(out, NULL, &trouble->text);
    add_clip(out, "Standard output", &detail->out);
    add_clip(out, "Standard error", &detail->err);
    if (detail->folder) {
        buf_add_text(out, "<h3>Files</h3><pre>");
        markup_line(out, str(detail->folder), TEXT_LIMIT);
        buf_add_text(out, "</pre>");
    }
}

/* The case's card, made while there is room for one; else NO_INDEX. */
static uint32_t card_of(Names *texts, const Case *test) {
    const Detail *detail = test->detail;
    if (!detail)
        return NO_INDEX;
    AUTO_BUF Buf key = {0};
    buf_format(&key, "%d %s\n", test->outcome, str(detail->trouble.message).at);
    buf_add_str(&key, buf_str(&detail->trouble.text.kept));
    buf_add_str(&key, buf_str(&detail->out.kept));
    buf_add_str(&key, buf_str(&detail->err.kept));
    if (texts->count < CARD_LIMIT)
        return names_add(texts, buf_str(&key));
    return names_find(texts, buf_str(&key));
}

static size_t deal_cards(const Results *results, Card *cards, Indexes *rest) {
    AUTO_NAMES Names texts = {0};
    for (uint32_t i = 0; i < results->cases.count; i++) {
        const Case *test = &results->cases.at[i];
        if (!outcome_is_bad(test->outcome))
            continue;
        uint32_t card = card_of(&texts, test);
        if (card == NO_INDEX)
            vec_push(rest, i);
        else if (cards[card].first)
            vec_push(&cards[card].others, i);
        else
            cards[card].first = test;
    }
    return texts.count;
}

void html_add_failures(Buf *out, const Results *results) {
    Card cards[CARD_LIMIT] = {0};
    AUTO_VEC Indexes rest = {0};
    size_t count = deal_cards(results, cards, &rest);
    if (!count && !rest.count)
        return;
    buf_add_text(out, "<section id=failures><h2>Failures</h2>\n");
    for (Card *card = cards; card < cards + count; card++) {
        if (out->length < CARD_BUDGET) {
            open_card(out, card->first, card - cards < OPEN_CARDS);
            add_listing(out, "Others that failed in the same way", results, &card->others);
            buf_add_text(out, "</details>\n");
        } else {
            vec_push(&rest, (uint32_t)(card->first - results->cases.at));
            vec_each (other, &card->others)
                vec_push(&rest, *other);
        }
        vec_release(&card->others);
    }
    add_listing(out, "More failures, whose tracebacks are in the JUnit report", results, &rest);
    buf_add_text(out, "</section>\n");
}

void html_add_flaky(Buf *out, const Results *results) {
    if (!results_count(results).flaky)
        return;
    buf_add_text(out, "<section id=flaky><h2>Passed only when retried</h2>\n");
    AUTO_VEC Indexes rest = {0};
    size_t shown = 0, start = out->length;
    for (uint32_t i = 0; i < results->cases.count; i++) {
        if (!case_is_flaky(&results->cases.at[i]))
            continue;
        if (shown++ < CARD_LIMIT && out->length - start < CARD_BUDGET) {
            open_card(out, &results->cases.at[i], false);
            buf_add_text(out, "</details>\n");
        } else {
            vec_push(&rest, i);
        }
    }
    add_listing(out, "More", results, &rest);
    buf_add_text(out, "</section>\n");
}

void html_add_other_cases(Buf *out, const Results *results) {
    AUTO_VEC Indexes skipped = {0};
    AUTO_VEC Indexes passed = {0};
    for (uint32_t i = 0; i < results->cases.count; i++) {
        if (results->cases.at[i].outcome == OUTCOME_SKIPPED)
            vec_push(&skipped, i);
        else if (results->cases.at[i].outcome == OUTCOME_PASSED)
            vec_push(&passed, i);
    }
    if (!skipped.count && !passed.count)
        return;
    buf_add_text(out, "<section id=cases><h2>Other tests</h2>\n");
    add_listing(out, "Skipped", results, &skipped);
    add_listing(out, "Passed", results, &passed);
    buf_add_text(out, "</section>\n");
}
