#include "runner/ci/github.h"

#include <errno.h>
#include <stdio.h>

#include "core/base/text.h"
#include "core/html/markup.h"
#include "runner/ci/annotation.h"
#include "runner/ci/system.h"
#include "runner/console/say.h"

enum {
    /* GitHub drops a step's summary above 1 MiB, and a step may run ostraka several times. */
    SUMMARY_BUDGET = 128 * 1024,
    ENTRY_LIMIT = 50,
    NAME_LIMIT = 300,
    TEXT_LIMIT = 3000,
};

bool github_is_present(void) {
    return str_equal(str(getenv("GITHUB_ACTIONS")), str("true"));
}

static void append_summary(const Buf *summary) {
    const char *path = ci_variable("GITHUB_STEP_SUMMARY");
    if (!path)
        return;
    FILE *file = fopen(path, "ae");
    bool written = file && fprintf(file, "\n%s\n", buf_text(summary)) >= 0;
    if ((file && fclose(file) != 0) || !written)
        say("cannot write the job summary %s: %s", path, strerror(errno));
}

/* Users' text stands only in HTML blocks, where Markdown means nothing. A blank line would end
 * such a block, unless the block began with <pre>. */
static void add_entry(Buf *summary, const char *label, const char *id, Str text) {
    buf_format(summary, "<details><summary>%s <code>", label);
    markup_line(summary, str(id), NAME_LIMIT);
    buf_add_text(summary, "</code></summary>\n\n<pre>");
    markup_text(summary, text, TEXT_LIMIT);
    buf_add_text(summary, "</pre>\n\n</details>\n\n");
}

static bool has_room(const Buf *summary, size_t entries) {
    return entries < ENTRY_LIMIT && summary->length < SUMMARY_BUDGET;
}

static void add_omitted(Buf *summary, size_t count) {
    if (count)
        buf_format(summary, "%zu more are not shown here.\n\n", count);
}

static void describe_trouble(Buf *out, const Trouble *trouble) {
    AUTO_BUF Buf text = {0};
    clip_write(&trouble->text, &text);
    /* A traceback ends with its message, which a cut would lose. */
    if (text.length > TEXT_LIMIT / 2 || !strstr(buf_text(&text), str(trouble->message).at))
        buf_format(out, "%s\n\n", str(trouble->message).at);
    buf_add_str(out, buf_str(&text));
}

/* For a crash, a syntax error or a report without locations: the last line that a traceback gives
 * of the first file in it that is the user's. */
static void locate_in_traceback(Annotation *annotation) {
    static const char before_file[] = "File \"", before_line[] = "\", line ";
    for (Str rest = annotation->message, line; str_next(&rest, '\n', &line);) {
        line = str_trim(line);
        const char *end = memmem(line.at, line.length, before_line, strlen(before_line));
        if (!end || !str_starts_with(line, before_file) || end <= line.at + strlen(before_file))
            continue;
        Str file = {line.at + strlen(before_file), (size_t)(end - line.at) - strlen(before_file)};
        if (!annotation->file.length && *file.at != '<' &&
            !memmem(file.at, file.length, "/lib/python3", strlen("/lib/python3")))
            annotation->file = file;
        if (str_equal(file, annotation->file))
            annotation->line = (uint32_t)strtoul(end + strlen(before_line), NULL, 10);
    }
}

static void annotate_case(const Case *test, const char *level, Str message) {
    const Detail *detail = test->detail;
    Annotation annotation = {level, str(detail->failure_file), detail->failure_line, str(test->id),
                             message};
    if (!annotation.file.length)
        locate_in_traceback(&annotation);
    if (!annotation.file.length) {
        annotation.file = str(detail->file);
        annotation.line = detail->line;
    }
    annotation_print(annotation);
}

static void report_reasons(Buf *summary, const Page *page) {
    AUTO_BUF Buf text = {0};
    vec_each (reason, &page->reasons)
        buf_format(&text, "%s\n", *reason);
    if (!text.length)
        return;
    annotation_print((Annotation){"error", .title = str(page->title), .message = buf_str(&text)});
    buf_add_text(summary, "<pre>");
    markup_text(summary, buf_str(&text), TEXT_LIMIT);
    buf_add_text(summary, "</pre>\n\n");
}

/* Reports the failed cases, or else the flaky ones. */
static void report_cases(Buf *summary, const Results *results, bool flaky) {
    size_t shown = 0, omitted = 0;
    vec_each (test, &results->cases) {
        if (!test->detail || !(flaky ? case_is_flaky(test) : outcome_is_bad(test->outcome)))
            continue;
        if (shown >= ANNOTATION_LIMIT && !has_room(summary, shown)) {
            omitted++;
            continue;
        }
        AUTO_BUF Buf text = {0};
        buf_add_text(&text, flaky ? "Passed only when retried.\n\n" : "");
        describe_trouble(&text, flaky ? &test->detail->attempts.at[0] : &test->detail->trouble);
        if (shown++ < ANNOTATION_LIMIT)
            annotate_case(test, flaky ? "warning" : "error", buf_str(&text));
        const char *label = test->outcome == OUTCOME_ERROR ? "Error" : "Failure";
        add_entry(summary, flaky ? "Flaky" : label, test->id, buf_str(&text));
    }
    add_omitted(summary, omitted);
}

void github_report(const Page *page) {
    if (!github_is_present())
        return;
    const Results *results = page->results;
    Counts counts = results_count(results);
    AUTO_BUF Buf summary = {0};
    buf_format(&summary, "<h3>%s: ", page->passed ? "✅ PASS" : "❌ FAIL");
    markup_line(&summary, str(page->title), NAME_LIMIT);
    buf_format(&summary,
               "</h3>\n\n| Tests | Passed | Failures | Errors | Skipped | Flaky | Seconds |\n"
               "|--:|--:|--:|--:|--:|--:|--:|\n| %zu | %zu | %zu | %zu | %zu | %zu | %.2f |\n\n",
               results->cases.count, counts.of[OUTCOME_PASSED], counts.of[OUTCOME_FAILURE],
               counts.of[OUTCOME_ERROR], counts.of[OUTCOME_SKIPPED], counts.flaky,
               results->seconds);
    report_reasons(&summary, page);
    report_cases(&summary, results, false);
    report_cases(&summary, results, true);
    append_summary(&summary);
}

static void describe_finding(Buf *out, const Finding *finding) {
    buf_format(out, "%s %s", finding->test, markup_finding_phrase(finding->kind));
    vec_each (cause, &finding->causes)
        buf_format(out, "\n  %s", cause->name);
    vec_each (leak, &finding->state)
        buf_format(out, "\n%s: %s was %s, and became %s", leak->confirmed ? "State" : "Suspect",
                   leak->path, str(leak->before).at, str(leak->after).at);
    if (finding->repeat)
        buf_format(out, "\nRepeat: %s", finding->repeat);
}

/* The annotation stands at the first cause, since that is where a fix belongs. */
static void annotate_finding(const Finding *finding, Str message) {
    const char *where = finding->causes.count ? finding->causes.at[0].where : NULL;
    const char *colon = where ? strrchr(where, ':') : NULL;
    Annotation annotation = {finding->kind == FINDING_FLAKY ? "warning" : "error",
                             .title = str(finding->test), .message = message};
    if (colon) {
        annotation.file = (Str){where, (size_t)(colon - where)};
        annotation.line = (uint32_t)strtoul(colon + 1, NULL, 10);
    }
    annotation_print(annotation);
}

void github_report_findings(const Findings *findings) {
    if (!github_is_present())
        return;
    size_t dependent = findings_dependent(findings), shown = 0;
    AUTO_BUF Buf summary = {0};
    buf_format(&summary, "<h3>%s Order-dependent tests: %zu%s</h3>\n\n", dependent ? "❌" : "✅",
               dependent, findings->complete ? "" : " (the search was cut short)");
    for (; shown < findings->all.count && has_room(&summary, shown); shown++) {
        const Finding *finding = &findings->all.at[shown];
        AUTO_BUF Buf text = {0};
        describe_finding(&text, finding);
        if (shown < ANNOTATION_LIMIT)
            annotate_finding(finding, buf_str(&text));
        add_entry(&summary, finding_kind_name(finding->kind), finding->test, buf_str(&text));
    }
    add_omitted(&summary, findings->all.count - shown);
    append_summary(&summary);
}
