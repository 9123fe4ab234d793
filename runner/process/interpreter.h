/* Which Python runs the tests, and the command line that starts a worker in it. */
#pragma once

#include "runner/cli/options.h"

typedef struct {
    char *executable;     /* as sys.executable will give it */
    char *private_folder; /* holds the host, the worker module and the package */
    bool embedded;        /* it runs inside ostraka-host */
} Interpreter;

/* `chosen` is --python, or NULL. A wrapper script, such as pyenv's, is run once to learn the real
 * executable, and the variables that it sets become this process's. The answer is found once,
 * and lasts as long as the process. */
const Interpreter *interpreter_find(const char *chosen, Error *error);

/* What to execute, and its arguments up to a NULL. A Launch owns its `storage`. */
typedef struct {
    const char *program;
    Strings arguments;
    char *storage[2];
} Launch;

/* The command that makes a worker attach to descriptor `channel_fd` of this process. */
Launch interpreter_launch(const Interpreter *interpreter, const Options *options, int channel_fd);
void launch_release(Launch *launch);
/* The folder that holds the ostraka package; the caller frees it. */
char *interpreter_package_folder(const Interpreter *interpreter);
