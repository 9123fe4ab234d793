/* Whatever a report holds, the merged one is readable, keeps its failures and has its verdict. */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/junit/merge.h"

static void judge(Merge *merge, int fd) {
    merge->folder = "reports";
    vec_push(&merge->files, xformat("/proc/self/fd/%d", fd));
    merge_judge(merge, 1, NULL);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    int input = memfd_create("input", 0), output = memfd_create("output", 0);
    assert(write(input, data, size) == (ssize_t)size);
    AUTO_MERGE Merge first = {0}, second = {0};
    judge(&first, input);
    AUTO_RESULTS Results results = {0};
    AUTO_ERROR Error error = {0};
    assert(merge_load(&first, &results, &error) && merge_write_junit(output, &first));
    judge(&second, output);
    assert(!second.flaws.length && second.verdict.passed == first.verdict.passed);
    assert(second.verdict.failures == first.verdict.failures);
    assert(second.verdict.errors == first.verdict.errors + (first.flaws.length > 0));
    close(input);
    close(output);
    return 0;
}
