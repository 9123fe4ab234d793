#include "packaging/manual/manual.h"

/* With `-o default`, an empty reply completes file names. */
static const char opening[] =
    "# bash completion for ostraka\n"
    "_ostraka() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=\n"
    "    # Readline splits --name=value into three words.\n"
    "    if [[ $word == = ]]; then\n"
    "        word=\n"
    "    elif [[ $before == = ]]; then\n"
    "        before=${COMP_WORDS[COMP_CWORD-2]}\n"
    "    fi\n";

static const char closing[] = "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                              "    [[ -z $words ]] || compopt +o default 2>/dev/null\n"
                              "    return 0\n"
                              "}\n"
                              "complete -o default -F _ostraka ostraka\n";

static void print_spellings(const Option *option, char separator) {
    printf("--%s", option->name);
    if (option->letter)
        printf("%c-%c", separator, option->letter);
}

static void print_values(void) {
    puts("    case $before in");
    each_option (option, ~0U) {
        if (option->kind == VALUE_FLAG)
            continue;
        fputs("    ", stdout);
        print_spellings(option, '|');
        if (has_choices(option)) {
            fputs(") words='", stdout);
            print_choices(option);
            puts("' ;;");
        } else {
            puts(option->kind == VALUE_PATH ? ") words= ;;" : ") words=' ' ;;");
        }
    }
    puts("    esac");
}

static void print_options(void) {
    puts("    [[ $word != -* ]] || case ${COMP_WORDS[1]} in");
    each_command (command) {
        printf("    %s) words='", command->name);
        each_option (option, command->groups) {
            print_spellings(option, ' ');
            putchar(' ');
        }
        puts("' ;;");
    }
    puts("    esac");
}

void write_bash(void) {
    fputs(opening, stdout);
    print_options();
    print_values();
    fputs("    if [[ $COMP_CWORD == 1 || $before == help ]]; then\n        words='", stdout);
    each_command (command)
        printf("%s ", command->name);
    printf("help --help --version'\n    fi\n%s", closing);
}
