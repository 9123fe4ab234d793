#include <stdio.h>

#include "runner/cli/command.h"
#include "runner/session/errand.h"

static void on_event(void *context, Worker *worker, const Message *event) {
    const Interpreter *interpreter = context;
    if (event->type == ON_HELLO)
        printf("Python %s at %s, %s\n", worker->version, interpreter->executable,
               interpreter->embedded ? "embedded in ostraka-host"
                                     : "not embedded: it loads the worker as a module");
}

static Status run(const Options *options, Error *error) {
    puts(PACKAGE_STRING);
    const Interpreter *interpreter = interpreter_find(options->python, error);
    bool works =
        interpreter && errand_run(options, &(Message){DO_RUN},
                                  (Listener){on_event, .context = (void *)interpreter}, error);
    return works ? STATUS_PASSED : STATUS_UNUSABLE;
}

const Command version_command = {
    .name = "--version",
    .arguments = "",
    .groups = OPTIONS_PYTHON,
    .description = "Prints ostraka's version, and which interpreter it would run tests in.",
    .example = "ostraka --version --python .venv/bin/python",
    .run = run,
};
