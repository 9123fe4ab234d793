#include <sys/stat.h>
#include <unistd.h>

#include "core/html/page.h"
#include "core/ids/list.h"
#include "core/junit/merge.h"
#include "core/junit/properties.h"
#include "runner/ci/github.h"
#include "runner/ci/system.h"
#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/files/output.h"
#include "runner/files/target.h"

static bool is_merged_report(const char *path) {
    struct stat status;
    bool is_file = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    AUTO_FREE char *merged = is_file ? report_property(path, PROPERTY_MERGED) : NULL;
    return merged;
}

/* After unusable input, no earlier result may pass for this one's. */
static void withdraw_outputs(const Options *options) {
    AUTO_ERROR Error lesser = {0};
    if (is_merged_report(options->junit))
        output_prepare(options->junit, OUTPUT_XML, &lesser);
    if (options->html && access(options->html, F_OK) == 0)
        output_prepare(options->html, OUTPUT_HTML, &lesser);
}

/* An earlier merged report at `output` is about to be replaced, so it is no input. */
static bool set_output_apart(Merge *merge, const char *output, Error *error) {
    for (size_t i = merge->files.count; output && i--;) {
        if (!path_is_same(merge->files.at[i], output))
            continue;
        if (!is_merged_report(output))
            return error_set(error, "will not replace %s, which is one of the reports to merge",
                             output);
        report_files_remove(&merge->files, i);
    }
    return true;
}

static bool prepare_outputs(Merge *merge, const Options *options, Error *error) {
    if (!set_output_apart(merge, options->junit, error) ||
        !output_prepare(options->html, OUTPUT_HTML, error) ||
        !output_prepare(options->junit, OUTPUT_XML, error))
        return false;
    AUTO_FREE char *folder = options->junit ? path_folder(options->junit) : NULL;
    merge->write_beside = folder && path_is_same(folder, merge->folder);
    merge->style = (JunitStyle){options->name, ci_wants_locations()};
    return true;
}

/* The page and the job summary show cases, so only they hold them in memory. */
static bool show_cases(const Merge *merge, const Options *options, Error *error) {
    AUTO_RESULTS Results results = {0};
    if (!options->html && !github_is_present())
        return true;
    if (!merge_load(merge, &results, error))
        return false;
    AUTO_FREE char *verdict = verdict_text(merge->verdict);
    Page page = {.title = options->name ? options->name : DEFAULT_SUITE_NAME,
                 .passed = merge->verdict.passed,
                 .verdict = verdict,
                 .results = &results};
    for (Str rest = buf_str(&merge->flaws), line; str_next(&rest, '\n', &line);)
        vec_push(&page.reasons, names_keep(&results.strings, line));
    github_report(&page);
    bool written = output_write(options->html, html_write, &page, error);
    vec_release(&page.reasons);
    return written;
}

static void say_lines(const Buf *lines) {
    for (Str rest = buf_str(lines), line; str_next(&rest, '\n', &line);)
        say("%.*s", STR_ARGS(line));
}

static Status merge_reports(const Options *options, Error *error) {
    long long count;
    AUTO_ID_LIST IdList list = {0};
    if (!parse_count(options->arguments.at[1], "COUNT", 1, SHARD_COUNT_LIMIT, &count, error) ||
        (options->list && !id_list_read(&list, options->list, error))) {
        withdraw_outputs(options);
        return STATUS_UNUSABLE;
    }
    AUTO_MERGE Merge merge = {0};
    merge_open(&merge, options->arguments.at[0]);
    if (!prepare_outputs(&merge, options, error))
        return STATUS_UNUSABLE;
    merge_judge(&merge, (size_t)count, options->list ? &list.ids : NULL);
    say_lines(&merge.failures);
    say_lines(&merge.flaws);
    if (!output_write(options->junit, merge_write_junit, &merge, error) ||
        !show_cases(&merge, options, error))
        return STATUS_UNUSABLE;
    verdict_print(stdout, merge.verdict);
    return merge.verdict.passed ? STATUS_PASSED : STATUS_FAILED;
}

const Command merge_command = {
    .name = "merge",
    .arguments = "REPORTS COUNT",
    .least = 2,
    .most = 2,
    .groups = OPTIONS_LIST | OPTIONS_JUNIT | OPTIONS_HTML,
    .summary = "give one verdict on the reports of all shards",
    .description = "Reads REPORTS/*.xml, which any tool may have written, and prints one line "
                   "that starts with PASS or FAIL. It fails unless there are COUNT readable "
                   "reports, with at least one case and no failure or error, and unless their "
                   "stamps show each shard of one run once. --list also demands exactly those "
                   "cases.",
    .example = "ostraka merge reports 4 --junit merged.xml",
    .run = merge_reports,
};
