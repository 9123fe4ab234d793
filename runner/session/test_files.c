#include "runner/session/test_files.h"

#include <errno.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "runner/console/notices.h"
#include "runner/files/target.h"

enum {
    LOG_BYTES_PER_TEST = 4 * 1024 * 1024
};

bool test_files_open_log(TestFiles *files, Error *error) {
    AUTO_FREE char *path = xformat("%s/run.log", files->root);
    if (!folder_create(files->root, error))
        return false;
    files->log = fopen(path, "we");
    files->log_allowance = LOG_BYTES_PER_TEST;
    return files->log || error_set_errno(error, "cannot write %s", path);
}

void test_files_log_start(TestFiles *files, const Case *test) {
    files->log_allowance = LOG_BYTES_PER_TEST;
    if (files->log)
        fprintf(files->log, "START %s\n", test->id);
}

void test_files_log_end(TestFiles *files, const Case *test) {
    static const char *const words[OUTCOME_COUNT] = {"ERROR", "PASS", "SKIP", "FAIL", "ERROR"};
    if (!files->log)
        return;
    fprintf(files->log, "%s %s (%.3f s)\n", words[test->outcome], test->id, test->seconds);
    AUTO_BUF Buf text = {0};
    if (outcome_is_bad(test->outcome) && test->detail)
        clip_write(&test->detail->trouble.text, &text);
    test_files_log_output(files, buf_str(&text));
}

/* Indented, so that output cannot pass for one of the lines above. */
void test_files_log_output(TestFiles *files, Str bytes) {
    if (!files->log || !files->log_allowance)
        return;
    bytes.length = MIN(bytes.length, files->log_allowance);
    files->log_allowance -= bytes.length;
    AUTO_BUF Buf clean = {0};
    text_clean(&clean, bytes);
    Str rest = buf_str(&clean);
    for (Str line; str_next(&rest, '\n', &line);)
        fprintf(files->log, "  %.*s\n", STR_ARGS(line));
    if (!files->log_allowance)
        fputs("  [... the rest of this test's output is cut ...]\n", files->log);
}

void test_files_flush(TestFiles *files) {
    if (files->log)
        fflush(files->log);
}

void test_files_add_folder(TestFiles *files, Str folder, const char *owner) {
    if (names_add(&files->folders, folder) == files->owners.count)
        vec_push(&files->owners, owner);
}

/* The path comes from the test process, so it is trusted only if it really lies in the root. */
static char *trusted(const char *real_root, const char *folder) {
    char *real = realpath(folder, NULL);
    const char *within = real ? path_within(real, real_root) : NULL;
    if (within && strchr(within, '/'))
        return real;
    free(real);
    return NULL;
}

static void remove_folder(char *folder) {
    file_remove_tree(folder);
    *strrchr(folder, '/') = '\0';
    rmdir(folder);
}

static void add_suffix(const char *folder, const char *suffix) {
    AUTO_FREE char *renamed = xformat("%s%s", folder, suffix);
    file_remove_tree(renamed);
    rename(folder, renamed);
}

static size_t remove_unwanted(const TestFiles *files, Results *const *runs, size_t count) {
    AUTO_NAMES Names troubled = {0};
    for (size_t i = 0; i < count; i++)
        vec_each (test, &runs[i]->cases) {
            if (outcome_is_bad(test->outcome) || case_is_flaky(test)) {
                names_add(&troubled, str(test->id));
            } else if (test->detail && !files->keeps_all) {
                free(test->detail->folder);
                test->detail->folder = NULL;
            }
        }
    AUTO_FREE char *real_root = realpath(files->root, NULL);
    size_t kept = 0;
    for (size_t i = 0; real_root && i < files->owners.count; i++) {
        const char *owner = files->owners.at[i];
        bool is_kept = files->keeps_all ||
                       (owner ? names_find(&troubled, str(owner)) != NO_INDEX : troubled.count);
        AUTO_FREE char *folder = trusted(real_root, files->folders.at[i].at);
        kept += is_kept;
        if (folder && !is_kept)
            remove_folder(folder);
        else if (folder && owner && files->suffix)
            add_suffix(folder, files->suffix);
    }
    return kept;
}

void test_files_settle(TestFiles *files, Results *const *runs, size_t count) {
    if (files->folders.count && remove_unwanted(files, runs, count))
        notices_add("the tests' files are kept in %s", files->root);
    else if (files->folders.count)
        rmdir(files->root);
    if (files->log && fclose(files->log) != 0)
        notices_add("%s/run.log is incomplete: %s", files->root, strerror(errno));
    names_release(&files->folders);
    vec_release(&files->owners);
}
