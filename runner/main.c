#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"
#include "runner/cli/help.h"
#include "runner/console/say.h"
#include "runner/files/printer.h"
#include "runner/session/settings.h"

extern const Command version_command;

static const Command *find_command(const char *name, Error *error) {
    Nearest nearest = {.word = name};
    for (const Command *const *command = command_table; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest_offer(&nearest, (*command)->name);
    }
    if (nearest.best)
        error_set(error, "unknown command '%s'; did you mean '%s'?", name, nearest.best);
    else
        error_set(error, "unknown command '%s'; see 'ostraka --help'", name);
    return NULL;
}

static bool check_arguments(const Command *command, const Options *options, Error *error) {
    int count = (int)options->arguments.count;
    if (count >= command->least && (command->most == ANY_NUMBER || count <= command->most))
        return true;
    return error_set(error, "too %s arguments; usage: ostraka %s %s",
                     count < command->least ? "few" : "many", command->name, command->arguments);
}

static bool check_outputs(const Options *options, Error *error) {
    const char *data = options->junit ? options->junit : options->json;
    return !data || !options->html || strcmp(data, options->html) != 0 ||
           str_starts_with(str(data), "/dev/") ||
           error_set(error, "%s is named for two outputs, and one would be lost", data);
}

static Status call_command(const Command *command, char **words, Error *error) {
    AUTO(options_release) Options options = {0};
    if (!options_parse(&options, command->groups, words, error))
        return STATUS_UNUSABLE;
    if (options.help) {
        help_print_command(stdout, command);
        return STATUS_PASSED;
    }
    if (!check_arguments(command, &options, error) ||
        (command->groups & OPTIONS_DISCOVER && !settings_apply(&options, command->groups, error)) ||
        !check_outputs(&options, error))
        return STATUS_UNUSABLE;
    return command->run(&options, error);
}

static Status dispatch(char **words, Error *error) {
    if (!*words) {
        help_print_overview(stderr);
        return STATUS_UNUSABLE;
    }
    bool help = !strcmp(*words, "help") || !strcmp(*words, "--help") || !strcmp(*words, "-h");
    if (help && !words[1]) {
        help_print_overview(stdout);
        return STATUS_PASSED;
    }
    const Command *command =
        strcmp(*words, "--version") == 0 ? &version_command : find_command(words[help], error);
    if (!command)
        return STATUS_UNUSABLE;
    return call_command(command, help ? (char *[]){"--help", NULL} : words + 1, error);
}

/* A closed standard descriptor would be taken by the next file that is opened. The stand-in faces
 * the wrong way, so that using it is still an error. */
static void occupy_closed_descriptors(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(UNUSED int argc, char **argv) {
    occupy_closed_descriptors();
    /* A closed pipe or a full quota must come back as an error that can be named. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    AUTO_ERROR Error error = {0};
    Status status = dispatch(argv + 1, &error);
    if (!printer_flush() && !error.message) {
        error_describe_errno(&error, "cannot write to standard output");
        status = STATUS_UNUSABLE;
    }
    if (error.message)
        say("%s", error.message);
    return (int)status;
}
