#include "core/html/page.h"

#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <stdio.h>

#include "core/html/sections.h"

enum {
    LINE_LIMIT = 1000,
    REASON_LIMIT = 50,
};

/* The policy admits our style sheet by its digest, and nothing else at all. */
static void add_policy(Buf *out) {
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char encoded[BASE64_ENCODE_RAW_LENGTH(SHA256_DIGEST_SIZE) + 1] = "";
    sha256_init(&hash);
    sha256_update(&hash, strlen(html_style), (const uint8_t *)html_style);
    sha256_digest(&hash, sizeof digest, digest);
    base64_encode_raw(encoded, sizeof digest, digest);
    buf_format(out,
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src 'sha256-%s'; base-uri 'none'; form-action 'none'\">\n",
               encoded);
}

static const char *verdict_word(const Page *page) {
    return page->passed ? "PASS" : "FAIL";
}

static void add_head(Buf *out, const Page *page) {
    buf_add_text(out, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n");
    add_policy(out);
    buf_format(out,
               "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
               "<title>%s · ",
               verdict_word(page));
    markup_line(out, str(page->title), LINE_LIMIT);
    buf_format(out, "</title>\n<style>%s</style>\n</head>\n<body>\n", html_style);
}

static void add_figure(Buf *out, const char *label, size_t count, const char *tone) {
    buf_format(out, "<div class=%s><dt>%s</dt><dd>", count ? tone : "none", label);
    markup_count(out, count);
    buf_add_text(out, "</dd></div>");
}

static void add_figures(Buf *out, const Results *results) {
    Counts counts = results_count(results);
    buf_add_text(out, "<dl class=figures>");
    add_figure(out, "tests", results->cases.count, "plain");
    add_figure(out, "passed", counts.of[OUTCOME_PASSED], "good");
    add_figure(out, "failures", counts.of[OUTCOME_FAILURE], "bad");
    add_figure(out, "errors", counts.of[OUTCOME_ERROR], "bad");
    add_figure(out, "skipped", counts.of[OUTCOME_SKIPPED], "plain");
    add_figure(out, "flaky", counts.flaky, "warn");
    buf_add_text(out, "<div class=plain><dt>time</dt><dd>");
    markup_seconds(out, results->seconds);
    buf_add_text(out, "</dd></div></dl>\n");
}

static void add_reasons(Buf *out, const Strings *reasons) {
    if (!reasons->count)
        return;
    buf_add_text(out, "<ul class=reasons>");
    for (size_t i = 0; i < MIN(reasons->count, REASON_LIMIT); i++) {
        buf_add_text(out, "<li>");
        markup_line(out, str(reasons->at[i]), LINE_LIMIT);
    }
    if (reasons->count > REASON_LIMIT)
        buf_format(out, "<li>and %zu more", reasons->count - REASON_LIMIT);
    buf_add_text(out, "</ul>\n");
}

static void add_header(Buf *out, const Page *page) {
    buf_format(out, "<header class=%s><h1><span class=verdict>%s</span> ",
               page->passed ? "good" : "bad", verdict_word(page));
    markup_line(out, str(page->title), LINE_LIMIT);
    buf_add_text(out, "</h1>\n<p class=line>");
    markup_line(out, str(page->verdict), LINE_LIMIT);
    buf_add_text(out, "</p>\n");
    add_reasons(out, &page->reasons);
    if (page->results)
        add_figures(out, page->results);
    buf_add_text(out, "</header>\n");
}

bool html_write(int fd, const void *content) {
    const Page *page = content;
    const Results *results = page->results ? page->results : &(Results){0};
    AUTO_BUF Buf out = {0};
    add_head(&out, page);
    add_header(&out, page);
    buf_add_text(&out, "<main>\n");
    html_add_failures(&out, results);
    if (page->findings)
        html_add_findings(&out, page->findings);
    html_add_flaky(&out, results);
    html_add_timeline(&out, results);
    html_add_slowest(&out, results);
    html_add_other_cases(&out, results);
    buf_add_text(&out, "</main>\n<footer>" PACKAGE_STRING "</footer>\n</body>\n</html>\n");
    return dprintf(fd, "%s", buf_text(&out)) >= 0;
}
