#include "runner/cli/help.h"

enum {
    HELP_WIDTH = 80,
    OPTION_COLUMN = 28,
};

/* Prints `text` from `column` on, wrapped and indented to that column. */
static void print_wrapped(FILE *out, const char *text, int column) {
    size_t used = (size_t)column;
    Str rest = str(text);
    for (Str word; str_next(&rest, ' ', &word); used += word.length) {
        if (used > (size_t)column && used + 1 + word.length > HELP_WIDTH)
            used = (size_t)fprintf(out, "\n%*s", column, "") - 1;
        else if (used > (size_t)column)
            used += (size_t)fprintf(out, " ");
        fprintf(out, "%.*s", STR_ARGS(word));
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const Option *option) {
    int used = option->letter ? fprintf(out, "  -%c, --%s", option->letter, option->name)
                              : fprintf(out, "      --%s", option->name);
    if (option->placeholder)
        used += fprintf(out, " %s", option->placeholder);
    if (used + 2 > OPTION_COLUMN)
        used = fprintf(out, "\n") - 1;
    fprintf(out, "%*s", OPTION_COLUMN - used, "");
    print_wrapped(out, option->help, OPTION_COLUMN);
}

void help_print_overview(FILE *out) {
    fputs("Usage: ostraka COMMAND [ARGUMENT...] [OPTION...]\n\n"
          "Runs Python unittest suites, shards them, and explains order dependence.\n\n"
          "Commands:\n",
          out);
    for (const Command *const *command = command_table; *command; command++)
        fprintf(out, "  %-11s %s\n", (*command)->name, (*command)->summary);
    fputs("\nExample:\n  ostraka run tests --junit report.xml\n\n"
          "'ostraka COMMAND --help' describes a command, and 'ostraka --version' names the\n"
          "interpreter. Exit status: 0 passed, 1 failed or found something, 2 wrong usage\n"
          "or unusable input.\n",
          out);
}

void help_print_command(FILE *out, const Command *command) {
    fprintf(out, "Usage: ostraka %s %s [OPTION...]\n\n", command->name, command->arguments);
    print_wrapped(out, command->description, 0);
    fprintf(out, "\nExample:\n  %s\n\nOptions:\n", command->example);
    for (size_t i = 0; i < option_count; i++)
        if (option_belongs(&option_table[i], command->groups))
            print_option(out, &option_table[i]);
}
