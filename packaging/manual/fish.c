#include "packaging/manual/manual.h"

static void print_description(const char *text) {
    fputs(" -d '", stdout);
    for (; *text; text++)
        printf("%s%c", strchr("'\\", *text) ? "\\" : "", *text);
    puts("'");
}

static void print_option(const Command *command, const Option *option) {
    printf("complete -c ostraka -n '__ostraka_runs %s' -l %s", command->name, option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->placeholder)
        fputs(option->kind == VALUE_PATH ? " -r -F" : " -x", stdout);
    if (has_choices(option)) {
        fputs(" -a '", stdout);
        print_choices(option);
        putchar('\'');
    }
    print_description(option->help);
}

void write_fish(void) {
    puts("# fish completion for ostraka\n"
         "function __ostraka_runs\n"
         "    set -l words (commandline -opc)\n"
         "    contains -- \"$words[2]\" $argv\n"
         "end\n"
         "complete -c ostraka -n '__ostraka_runs \"\"' -l help -d 'show the commands'\n"
         "complete -c ostraka -n '__ostraka_runs \"\"' -l version -d 'name the interpreter'");
    each_command (command) {
        printf("complete -c ostraka -n '__ostraka_runs \"\" help' -f -a %s", command->name);
        print_description(command->summary);
        each_option (option, command->groups)
            print_option(command, option);
    }
}
