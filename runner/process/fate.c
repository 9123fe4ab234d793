/* Words for what a worker is doing, and for how it ended. */
#include "runner/process/worker.h"

#include <sys/wait.h>

#include "core/base/file.h"
#include "runner/console/say.h"

void worker_describe_activity(const Worker *worker, Buf *out) {
    static const char *const formats[ACTIVITY_COUNT] = {
        [ACTIVITY_NONE] = "the interpreter, between tests",
        [ACTIVITY_IMPORT] = "the import of %s",
        [ACTIVITY_HOOK] = "%s",
        [ACTIVITY_DATABASES] = "the preparation of Django's test databases",
        [ACTIVITY_LOAD] = "the loading of %s",
        [ACTIVITY_SUITE] = "the test's suite",
        [ACTIVITY_MODULE_SETUP] = "setUpModule (%s)",
        [ACTIVITY_CLASS_SETUP] = "setUpClass (%s)",
        [ACTIVITY_TEST] = "the test",
        [ACTIVITY_CLASS_TEARDOWN] = "tearDownClass (%s)",
        [ACTIVITY_MODULE_TEARDOWN] = "tearDownModule (%s)",
        [ACTIVITY_STATE] = "the comparison of state",
        [ACTIVITY_SHUTDOWN] = "the interpreter's shutdown",
    };
    buf_format(out, formats[worker->activity], buf_text(&worker->subject));
}

static bool is_runner_line(Str line) {
    static const char *const marks[] = {"/unittest/case.py\"",      "/unittest/suite.py\"",
                                        "/unittest/loader.py\"",    "File \"<string>\"",
                                        "File \"<frozen importlib", "Extension modules:"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (memmem(line.at, line.length, marks[i], strlen(marks[i])))
            return true;
    return !line.length;
}

static void add_stack(const Worker *worker, Buf *out) {
    AUTO_BUF Buf dump = {0};
    file_read_all(worker->pipes[STREAM_STACK], &dump);
    Str rest = buf_str(&dump);
    for (Str line; str_next(&rest, '\n', &line);)
        if (!is_runner_line(line))
            buf_format(out, "%.*s\n", STR_ARGS(line));
}

static const char *add_cause(const Worker *worker, Buf *out) {
    if (worker->failure || worker->kill_reason) {
        buf_add_text(out, worker->failure ? worker->failure : worker->kill_reason);
        return worker->failure ? "SetupError" : TYPE_TIMEOUT;
    }
    worker_describe_activity(worker, out);
    if (!WIFSIGNALED(worker->wait_status)) {
        buf_format(out, " ended the process with exit status %d", WEXITSTATUS(worker->wait_status));
        return "Exit";
    }
    int signal = WTERMSIG(worker->wait_status);
    const char *name = sigabbrev_np(signal);
    buf_format(out, " was ended by signal %d, SIG%s (%s)", signal, name ? name : "RT",
               strsignal(signal));
    return "Crash";
}

Problem worker_describe_end(Worker *worker, Buf *storage) {
    const char *type = add_cause(worker, storage);
    size_t message_length = storage->length;
    buf_format(storage, "\n%s", worker->traceback ? worker->traceback : "");
    add_stack(worker, storage);
    return (Problem){OUTCOME_ERROR, str(type), {storage->at, message_length}, buf_str(storage)};
}

bool worker_explain_start(Worker *worker, const Interpreter *interpreter, Error *error) {
    AUTO_BUF Buf printed = {0}, storage = {0};
    clip_write(&worker->output[STREAM_ERR], &printed);
    Problem problem = worker_describe_end(worker, &storage);
    Str words = str_trim(buf_str(&printed));
    if (!worker->version && !memchr(words.at, '\n', words.length))
        return error_set(error, "cannot run tests in %s: %.*s", interpreter->executable,
                         STR_ARGS(words.length ? words : str("it is not a Python interpreter")));
    say_block("  | ", buf_str(&printed));
    say_block("  | ", str(problem.text.at + problem.message.length + 1));
    if (!worker->version)
        return error_set(error, "cannot run tests in %s: it failed to start",
                         interpreter->executable);
    return error_set(error, "%.*s", STR_ARGS(problem.message));
}
