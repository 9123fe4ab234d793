#include "runner/ci/bazel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/ci/system.h"

/* A stray TEST_TOTAL_SHARDS or XML_OUTPUT_FILE must not change a run; these are Bazel's alone. */
static bool is_under_bazel(void) {
    return ci_variable("BAZEL_TEST") || ci_variable("TEST_SRCDIR") || ci_variable("TEST_TMPDIR") ||
           ci_variable("TEST_SHARD_STATUS_FILE") || ci_variable("TEST_PREMATURE_EXIT_FILE") ||
           ci_variable("TESTBRIDGE_TEST_ONLY");
}

static bool touch(const char *variable, Error *error) {
    const char *path = ci_variable(variable);
    if (!path)
        return true;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return error_set_errno(error, "cannot create %s, which %s names", path, variable);
    futimens(fd, NULL);
    close(fd);
    return true;
}

/* Bazel's variables yield to flags, and settings yield to them. */
static const char *asked_for(const Options *options, const char *option, const char *variable) {
    return options_were_given(options, option) ? NULL : ci_variable(variable);
}

bool bazel_begin(Options *options, Error *error) {
    if (!is_under_bazel())
        return true;
    const char *report = asked_for(options, "junit", "XML_OUTPUT_FILE");
    const char *folder = asked_for(options, "output-dir", "TEST_UNDECLARED_OUTPUTS_DIR");
    const char *filter = asked_for(options, "match", "TESTBRIDGE_TEST_ONLY");
    options->junit = report ? report : options->junit;
    options->output_dir = folder ? folder : options->output_dir;
    if (filter) {
        options->name_patterns.count = 0;
        vec_push(&options->name_patterns, filter);
    }
    if (asked_for(options, "shard", "TEST_TOTAL_SHARDS"))
        options->shard = "auto";
    /* With a shard given by hand, every one of Bazel's would run the same tests. */
    bool honours_shards = str_starts_with(str(options->shard), "auto");
    return (!honours_shards || touch("TEST_SHARD_STATUS_FILE", error)) &&
           touch("TEST_PREMATURE_EXIT_FILE", error);
}

void bazel_end(void) {
    const char *path = ci_variable("TEST_PREMATURE_EXIT_FILE");
    if (path)
        unlink(path);
}
