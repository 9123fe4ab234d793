#include "runner/session/publish.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/html/page.h"
#include "core/junit/junit.h"
#include "runner/ci/github.h"
#include "runner/ci/system.h"
#include "runner/console/notices.h"
#include "runner/console/say.h"
#include "runner/console/summary.h"
#include "runner/files/output.h"
#include "runner/process/pool.h"

typedef struct {
    const Results *results;
    JunitStyle style;
} Report;

bool publish_prepare(const Options *options, Error *error) {
    return output_prepare(options->junit, OUTPUT_XML, error) &&
           output_prepare(options->html, OUTPUT_HTML, error);
}

void publish_withdraw(const Options *options) {
    const char *const inputs[] = {options->list, options->failed, options->timings};
    AUTO_FREE char *report = options->junit ? realpath(options->junit, NULL) : NULL;
    for (size_t i = 0; report && i < COUNT_OF(inputs); i++) {
        AUTO_FREE char *input = inputs[i] ? realpath(inputs[i], NULL) : NULL;
        if (input && path_within(report, input))
            return;
    }
    AUTO_ERROR Error ignored = {0};
    if (report)
        output_prepare(options->junit, OUTPUT_XML, &ignored);
}

static bool write_report(int fd, const void *content) {
    const Report *report = content;
    return junit_write(fd, report->results, &report->style);
}

bool publish_junit(const char *path, const Results *results, const Options *options, Error *error) {
    Report report = {results, {options->name, options->locations || ci_wants_locations()}};
    return output_write(path, write_report, &report, error);
}

static void show_command(const char *label, const Buf *command) {
    say_label(STYLE_BOLD, label);
    say_part(STYLE_PLAIN, "%s", buf_text(command));
    say_end();
}

static void show_how_to_repeat(const Session *session, const Results *results) {
    const Case *failed = NULL;
    vec_each (test, &results->cases)
        failed = !failed && outcome_is_bad(test->outcome) ? test : failed;
    if (!failed || pool_interrupts())
        return;
    AUTO_BUF Buf repeat = {0}, blame = {0};
    session_quote(session, "run", NULL, &repeat);
    buf_add_text(&repeat, " --id ");
    text_shell_quote(&repeat, failed->id);
    show_command("Repeat", &repeat);
    const Options *options = session->options;
    const char *report = options->reports ? options->reports : options->junit;
    const Entry *entry = catalog_find(&session->origin.catalog, failed->id);
    if (!report || !entry || entry->flags & ENTRY_STUB || results->cases.count == 1)
        return;
    session_quote(session, "blame", failed->id, &blame);
    buf_add_text(&blame, " --report ");
    text_shell_quote(&blame, report);
    show_command("Order?", &blame);
}

bool publish(Session *session, const Results *results, bool passed, const char *verdict,
             Error *error) {
    const Options *options = session->options;
    const char *title = options->name ? options->name : DEFAULT_SUITE_NAME;
    Page page = {title, passed, verdict, .results = results};
    bool is_written = publish_junit(options->junit, results, options, error) &&
                      output_write(options->html, html_write, &page, error);
    session_end_processes(session);
    notices_show(options->verbose);
    if (!options->quiet)
        summary_show_slowest(results);
    if (!options->quiet || !passed)
        summary_show_counts(results);
    show_how_to_repeat(session, results);
    page.passed &= is_written;
    github_report(&page);
    return is_written;
}

void publish_verdict(const Options *options, const char *verdict) {
    struct stat report, out;
    if (!options->junit || stat(options->junit, &report) != 0 || fstat(STDOUT_FILENO, &out) != 0 ||
        report.st_dev != out.st_dev || report.st_ino != out.st_ino)
        puts(verdict);
}
