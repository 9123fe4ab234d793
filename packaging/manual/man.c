#include "packaging/manual/manual.h"

static const char opening[] =
    ".TH OSTRAKA 1 \"\" \"" PACKAGE_STRING "\" \"User Commands\"\n"
    ".nr HY 0\n.nh\n.ad l\n"
    ".SH NAME\n"
    "ostraka \\- run, shard and explain Python unittest suites\n"
    ".SH SYNOPSIS\n"
    ".B ostraka\n.IR COMMAND \" [\" ARGUMENT \"...] [\" OPTION ...]\n.br\n"
    ".B ostraka \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "ostraka runs unittest suites in CPython, writes JUnit reports, splits a suite among\n"
    "machines, merges their reports into one verdict, and explains why a test depends on order.\n"
    "Results go to standard output; progress and explanations go to standard error.\n"
    ".TP\n.I TARGET\nA folder, a .py file or a dotted name.\n"
    ".TP\n.I LIST\nA file of test ids, one a line; \\- is standard input.\n"
    ".TP\n.I TIMINGS\nA file of ids and seconds, a report, a folder of reports, or\n"
    "pytest\\-split's .test_durations.\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B VIRTUAL_ENV\nWithout \\fB\\-\\-python\\fR, tests run in this virtual environment,\n"
    "else in the one that ostraka is installed in, else in python3 from PATH.\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nPassed.\n"
    ".TP\n.B 1\nFailed, or found something.\n"
    ".TP\n.B 2\nWrong usage or unusable input.\n"
    ".SH SEE ALSO\n"
    ".BR python3 (1),\nand the pages in ostraka's docs folder.\n";

static void print_escaped(const char *text) {
    for (fputs("\\&", stdout); *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\n')
            fputs("\n\\&", stdout);
        else
            putchar(*text);
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

static void print_command(const Command *command) {
    print_between(".SS ostraka ", command->name, " ");
    print_between("", command->arguments, "\n");
    print_between("", command->description, "\n");
    print_between(".PP\n.RS 4\n.EX\n", command->example, "\n.EE\n.RE\n.PP\nOptions:\n");
    each_option (option, command->groups)
        print_between("\\fB\\-\\-", option->name, "\\fR\n");
}

static void print_option(const Option *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_between("\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder)
        print_between(" \\fI", option->placeholder, "\\fR");
    print_between("\n", option->help, "\n");
}

void write_man(void) {
    printf("%s.SH COMMANDS\n", opening);
    each_command (command)
        print_command(command);
    puts(".SH OPTIONS");
    each_option (option, ~0U)
        print_option(option);
    fputs(closing, stdout);
}
