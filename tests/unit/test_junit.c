#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/junit/merge.h"
#include "runner/files/output.h"
#include "tests/unit/unit.h"

/* A folder that is removed, with the files in it, at the end of the scope. */
#define SCRATCH(folder)                                                                            \
    AUTO(remove_scratch) char *folder = xformat("%s/ostraka-unit-XXXXXX", P_tmpdir);               \
    ck_assert_ptr_nonnull(mkdtemp(folder))

static void remove_scratch(char **folder) {
    AUTO_REPORT_FILES ReportFiles files = {0};
    AUTO_ERROR Error error = {0};
    report_files_list(&files, *folder, &error);
    vec_each (file, &files)
        unlink(*file);
    ck_assert_msg(rmdir(*folder) == 0, "something was left in %s", *folder);
    free(*folder);
}

static bool write_results(int fd, const void *results) {
    return junit_write(fd, results, &(JunitStyle){.locations = true});
}

static void save(const char *folder, unsigned shard, const Results *results) {
    AUTO_FREE char *path = output_report_path(folder, shard);
    AUTO_ERROR Error error = {0};
    ck_assert(output_write(path, write_results, results, &error));
}

static Results loaded(const char *path) {
    Results results = {0};
    AUTO_ERROR Error error = {0};
    ck_assert_msg(junit_load(path, &results, &error), "%s", error.message);
    return results;
}

static Case *add_case(Results *results, const char *id, uint32_t process) {
    vec_push(&results->cases,
             (Case){.id = id, .seconds = 0.25, .outcome = OUTCOME_PASSED, .process = process});
    return vec_last(&results->cases);
}

static const char *const odd_ids[] = {
    "m.C.test",           "dotless",        ".leading",
    "trailing.",          "m.C.a \"<&>' b", "m.C.two\\nlines\\\\",
    "m.caf\xc3\xa9.a\tb",
};

LOOP_TEST(an_id_survives_a_report, COUNT_OF(odd_ids)) {
    SCRATCH(folder);
    AUTO_RESULTS Results results = {0};
    add_case(&results, odd_ids[_i], NO_INDEX);
    save(folder, 0, &results);
    AUTO_RESULTS Results back = loaded(folder);
    ck_assert_str_eq(back.cases.at[0].id, odd_ids[_i]);
    ck_assert_double_eq(back.cases.at[0].seconds, 0.25);
}

TEST(details_survive_a_report) {
    SCRATCH(folder);
    AUTO_RESULTS Results results = {0};
    Case *test = add_case(&results, "m.Named.test_v1.5", NO_INDEX);
    test->class_length = strlen("m.Named");
    case_add_problem(test, (Problem){OUTCOME_FAILURE, str("E"), str("a\nb"), {"\0]]>\xff", 5}});
    vec_push(&test->detail->attempts, (Trouble){0});
    trouble_add(test->detail->attempts.at, (Problem){OUTCOME_ERROR, .message = str("again")});
    clip_add(&test->detail->err, str("\033[1m"));
    test->detail->file = xstrdup("m.py");
    test->detail->line = 7;
    add_case(&results, "m.C.lost", NO_INDEX)->outcome = OUTCOME_NONE;
    save(folder, 0, &results);

    AUTO_RESULTS Results back = loaded(folder);
    const Detail *detail = back.cases.at[0].detail;
    ck_assert_uint_eq(back.cases.at[0].class_length, strlen("m.Named"));
    ck_assert_int_eq(back.cases.at[0].outcome, OUTCOME_FAILURE);
    ck_assert_str_eq(detail->trouble.message, "a\nb");
    ck_assert_str_eq(buf_text(&detail->trouble.text.kept), "\\x00]]>\\xff");
    ck_assert_int_eq(detail->attempts.at[0].outcome, OUTCOME_ERROR);
    ck_assert_str_eq(buf_text(&detail->attempts.at[0].text.kept), "again");
    ck_assert_str_eq(buf_text(&detail->err.kept), "\\x1b[1m");
    ck_assert_str_eq(detail->file, "m.py");
    ck_assert_uint_eq(detail->line, 7);
    ck_assert_int_eq(back.cases.at[1].outcome, OUTCOME_ERROR);
}

TEST(files_are_attached_and_output_cannot_attach_any) {
    SCRATCH(folder);
    SCRATCH(kept);
    AUTO_RESULTS Results results = {0};
    save(kept, 7, &results);
    Detail *detail = case_detail(add_case(&results, "t", NO_INDEX));
    clip_add(&detail->out, str("[[[ATTACHMENT|secret]]"));
    detail->folder = xstrdup(kept);
    save(folder, 0, &results);
    AUTO_RESULTS Results back = loaded(folder);
    ck_assert_str_eq(back.cases.at[0].detail->folder, kept);
    ck_assert_str_eq(buf_text(&back.cases.at[0].detail->out.kept), "[[\\[ATTACHMENT|secret]]\n");
}

/* Two shards of two workers each, all numbered from 0, loaded apart (0) and merged (1). */
LOOP_TEST(each_workers_order_comes_back, 2) {
    SCRATCH(folder);
    SCRATCH(elsewhere);
    AUTO_RESULTS Results results = {0};
    vec_push(&results.processes, (Process){0, 0.5, 2, 0.25, 0.125});
    vec_push(&results.processes, (Process){1});
    add_case(&results, "a", 0);
    add_case(&results, "b", 1);
    add_case(&results, "c", 1);
    add_case(&results, "unrun", NO_INDEX);
    results_add_cost(&results, COST_CLASS, str("m.C"), 1.5, 1);
    results_add_property(&results, "python", "3");
    save(folder, 0, &results);
    save(folder, 1, &results);
    AUTO_MERGE Merge merge = {0};
    merge_open(&merge, folder);
    merge_judge(&merge, 2, NULL);
    AUTO_ERROR Error error = {0};
    AUTO_FREE char *merged = output_report_path(elsewhere, 0);
    ck_assert(output_write(merged, merge_write_junit, &merge, &error));

    AUTO_RESULTS Results back = loaded(_i ? merged : folder);
    const uint32_t workers[] = {0, 1, 1, NO_INDEX, 2, 3, 3, NO_INDEX};
    ck_assert_uint_eq(back.cases.count, COUNT_OF(workers));
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        uint32_t process = back.cases.at[i].process;
        ck_assert_uint_eq(process == NO_INDEX ? NO_INDEX : back.processes.at[process].worker,
                          workers[i]);
    }
    ck_assert_double_eq(back.processes.at[2].import_seconds, 0.125);
    ck_assert_double_eq(back.costs.at[0].seconds, 3);
    ck_assert_uint_eq(back.costs.at[0].times, 2);
    const char *python = "";
    vec_each (property, &back.properties)
        python = strcmp(property->name, "python") == 0 ? property->value : python;
    ck_assert_str_eq(python, "3");
}

static const char *signalled_path;
static volatile sig_atomic_t was_whole_at_signal;

static void on_signal(UNUSED int number) {
    was_whole_at_signal = access(signalled_path, F_OK) == 0;
}

static bool write_under_signal(int fd, const void *results) {
    raise(SIGTERM);
    return write_results(fd, results);
}

TEST(a_signal_waits_until_the_report_is_in_place) {
    SCRATCH(folder);
    AUTO_FREE char *path = output_report_path(folder, 0);
    AUTO_ERROR Error error = {0};
    signalled_path = path;
    void (*before)(int) = signal(SIGTERM, on_signal);
    ck_assert(output_write(path, write_under_signal, &(Results){0}, &error));
    signal(SIGTERM, before);
    ck_assert(was_whole_at_signal);
}

TEST(a_reports_folder_loses_only_shard_reports_and_serves_one_run) {
    SCRATCH(folder);
    AUTO_ERROR Error error = {0};
    AUTO_FREE char *shard = output_report_path(folder, 12),
                   *other = path_in_folder(folder, "x.xml");
    save(folder, 12, &(Results){0});
    ck_assert_int_eq(link(shard, other), 0);
    ck_assert(!output_prepare_reports(folder, &error));
    ck_assert_int_eq(access(shard, F_OK), 0);
    unlink(other);
    ck_assert(output_prepare_reports(folder, &error));
    ck_assert_int_ne(access(shard, F_OK), 0);
    int rival = open(folder, O_RDONLY);
    ck_assert_int_ne(flock(rival, LOCK_EX | LOCK_NB), 0);
    close(rival);
}
