#include "packaging/manual/manual.h"

const Option *next_option(const Option *from, unsigned groups) {
    for (; from < option_table + option_count; from++)
        if (option_belongs(from, groups))
            return from;
    return NULL;
}

bool has_choices(const Option *option) {
    return option->placeholder && strchr(option->placeholder, '|');
}

void print_choices(const Option *option) {
    Str rest = str(option->placeholder);
    for (Str choice; str_next(&rest, '|', &choice);)
        printf("%.*s%s", (int)strcspn(choice.at, "[|"), choice.at, rest.length ? " " : "");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(void);
    } formats[] = {
        {"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t i = 0; argc == 2 && i < COUNT_OF(formats); i++) {
        if (strcmp(argv[1], formats[i].name) == 0) {
            formats[i].write();
            return fflush(stdout) != 0 || ferror(stdout);
        }
    }
    fputs("Usage: write-manual man|bash|zsh|fish\n", stderr);
    return STATUS_UNUSABLE;
}
