/* Whatever a test is called, prints or raises, the text is clean and the report reads back. */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/ids/id.h"
#include "core/junit/junit.h"

static void check_cleaning(Str raw) {
    AUTO_BUF Buf once = {0}, twice = {0}, line = {0};
    text_clean(&once, raw);
    text_clean(&twice, buf_str(&once));
    text_clean_line(&line, raw);
    assert(text_is_utf8(buf_str(&once)) && str_equal(buf_str(&once), buf_str(&twice)));
    for (size_t i = 0; i < once.length; i++)
        assert((unsigned char)once.at[i] >= ' ' || once.at[i] == '\n' || once.at[i] == '\t');
    assert(!memchr(buf_text(&line), '\n', line.length));
}

static void check_report(Str raw) {
    AUTO_BUF Buf id = {0}, clean = {0};
    id_spell(&id, raw);
    text_clean(&clean, raw);
    AUTO_RESULTS Results results = {0}, back = {0};
    vec_push(&results.cases, (Case){.id = buf_text(&id), .process = NO_INDEX});
    case_add_problem(results.cases.at, (Problem){OUTCOME_FAILURE, raw, raw, raw});
    clip_add(&results.cases.at->detail->out, raw);

    int fd = memfd_create("report", 0);
    AUTO_FREE char *path = xformat("/proc/self/fd/%d", fd);
    AUTO_ERROR Error error = {0};
    assert(junit_write(fd, &results, &(JunitStyle){0}) && junit_load(path, &back, &error));
    close(fd);
    assert(back.cases.count == 1 && back.cases.at->outcome == OUTCOME_FAILURE);
    assert(strcmp(back.cases.at->id, buf_text(&id)) == 0);
    const Detail *detail = back.cases.at->detail;
    assert(!detail->folder && !strstr(buf_text(&detail->out.kept), "[[ATTACHMENT|"));
    assert(!str_trim(raw).length ||
           str_equal(buf_str(&detail->trouble.text.kept), buf_str(&clean)));
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    check_cleaning((Str){data, size});
    check_report((Str){data, size});
    return 0;
}
