#include "packaging/manual/manual.h"

/* Prints text that stands within single quotes, in a specification where `special` has meaning. */
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

/* Prints what follows an option's name; `joiner` says how a value may be attached to it. */
static void print_meaning(const Option *option, const char *joiner) {
    printf("%s[", option->placeholder ? joiner : "");
    print_escaped(option->help, "[]\\");
    putchar(']');
    if (option->placeholder) {
        putchar(':');
        print_escaped(option->placeholder, ":");
        fputs(has_choices(option) ? ":(" : option->kind == VALUE_PATH ? ":_files" : ": ", stdout);
    }
    if (has_choices(option)) {
        print_choices(option);
        putchar(')');
    }
    puts("' \\");
}

static void print_command(const Command *command) {
    printf("%s)\n    _arguments -s -S \\\n", command->name);
    each_option (option, command->groups) {
        const char *repeats = option->kind == VALUE_TEXTS ? "*" : "";
        printf("        '%s--%s", repeats, option->name);
        print_meaning(option, "=");
        if (option->letter) {
            printf("        '%s-%c", repeats, option->letter);
            print_meaning(option, "+");
        }
    }
    puts("        '*:argument:_files' ;;");
}

void write_zsh(void) {
    puts("#compdef ostraka\nlocal -a subcommands=(");
    each_command (command) {
        printf("    '%s:", command->name);
        print_escaped(command->summary, "\\");
        puts("'");
    }
    puts(")\n"
         "if [[ $CURRENT == 2 && $PREFIX == -* ]]; then\n"
         "    compadd -- --help --version\n"
         "    return\n"
         "elif [[ $CURRENT == 2 || $words[2] == help ]]; then\n"
         "    _describe command subcommands\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "(( CURRENT-- ))\n"
         "case $words[1] in");
    each_command (command)
        print_command(command);
    puts("esac");
}
