#include "runner/cli/options.h"

#include <errno.h>

#include "core/base/text.h"

static const double longest_seconds = 1e9;
static const long long largest_count = 1000000;

bool parse_count(const char *text, const char *what, long long least, long long most,
                 long long *count, Error *error) {
    char *end;
    errno = 0;
    *count = strtoll(text, &end, 10);
    if (end == text || *end || errno || *count < least || *count > most)
        return error_set(error, "%s must be a whole number from %lld to %lld, not '%s'", what,
                         least, most, text);
    return true;
}

static bool parse_seconds(const char *text, const char *what, double *seconds, Error *error) {
    char *end;
    *seconds = strtod(text, &end);
    if (*end || !(*seconds > 0 && *seconds <= longest_seconds))
        return error_set(error, "%s must be a number of seconds above 0, not '%s'", what, text);
    return true;
}

static bool parse_flag(const char *text, const char *what, bool *flag, Error *error) {
    *flag = strcmp(text, "true") == 0;
    return *flag || strcmp(text, "false") == 0 ||
           error_set(error, "%s must be true or false, not '%s'", what, text);
}

static uint64_t bit_of(const Option *option) {
    return (uint64_t)1 << (option - option_table);
}

static bool store(Options *options, const Option *option, const char *value, Error *error) {
    void *field = (char *)options + option->offset;
    AUTO_FREE char *what = xformat("--%s", option->name);
    if (!*value)
        return error_set(error, "%s needs a value, and was given an empty one", what);
    switch (option->kind) {
    case VALUE_FLAG:
        return parse_flag(value, what, field, error);
    case VALUE_SECONDS:
        return parse_seconds(value, what, field, error);
    case VALUE_COUNT:
        return parse_count(value, what, 0, largest_count, field, error);
    case VALUE_TEXTS:
        vec_push((Strings *)field, value);
        return true;
    default:
        *(const char **)field = value;
        return true;
    }
}

static const Option *find_by_name(Str name) {
    for (size_t i = 0; i < option_count; i++)
        if (str_equal(name, str(option_table[i].name)))
            return &option_table[i];
    return NULL;
}

static const Option *find_by_letter(char letter, unsigned groups) {
    for (size_t i = 0; i < option_count; i++)
        if (option_table[i].letter == letter && option_belongs(&option_table[i], groups))
            return &option_table[i];
    return NULL;
}

static bool refuse_unknown(const char *what, const char *dashes, Str name, unsigned groups,
                           Error *error) {
    AUTO_FREE char *word = str_copy(name);
    Nearest nearest = {.word = word};
    for (size_t i = 0; i < option_count; i++)
        if (option_belongs(&option_table[i], groups))
            nearest_offer(&nearest, option_table[i].name);
    if (!nearest.best)
        return error_set(error, "unknown %s '%s%s'", what, dashes, word);
    return error_set(error, "unknown %s '%s%s'; did you mean '%s%s'?", what, dashes, word, dashes,
                     nearest.best);
}

/* Sets `option` from `attached` or, if it needs a value and has none, from the next word. */
static bool take(Options *options, const Option *option, const char *attached, char ***words,
                 Error *error) {
    options->given |= bit_of(option);
    if (option->kind == VALUE_FLAG || attached)
        return store(options, option, attached ? attached : "true", error);
    if (!(*words)[1])
        return error_set(error, "--%s needs a value: %s", option->name, option->placeholder);
    return store(options, option, *++*words, error);
}

static bool parse_long(Options *options, unsigned groups, char ***words, Error *error) {
    Str name = {**words + 2, strcspn(**words + 2, "=")};
    const Option *option = find_by_name(name);
    if (!option)
        return refuse_unknown("option", "--", name, groups, error);
    if (!option_belongs(option, groups))
        return error_set(error, "this command does not take --%s", option->name);
    const char *equals = name.at + name.length;
    return take(options, option, *equals ? equals + 1 : NULL, words, error);
}

static bool parse_letters(Options *options, unsigned groups, char ***words, Error *error) {
    for (const char *letter = **words + 1; *letter; letter++) {
        const Option *option = find_by_letter(*letter, groups);
        if (!option)
            return error_set(error, "unknown option '-%c'", *letter);
        if (option->kind != VALUE_FLAG)
            return take(options, option, letter[1] ? letter + 1 : NULL, words, error);
        if (!take(options, option, NULL, words, error))
            return false;
    }
    return true;
}

bool options_parse(Options *options, unsigned groups, char **words, Error *error) {
    for (bool only_arguments = false; *words; words++) {
        const char *word = *words;
        bool negative_number = word[0] == '-' && word[1] >= '0' && word[1] <= '9';
        if (only_arguments || word[0] != '-' || !word[1] || negative_number)
            vec_push(&options->arguments, word);
        else if (strcmp(word, "--") == 0)
            only_arguments = true;
        else if (!(word[1] == '-' ? parse_long : parse_letters)(options, groups, &words, error))
            return false;
    }
    return true;
}

/* Puts a parameter from the settings first, so that one of the same name from a flag wins. */
static void add_default_param(Strings *params, const char *value) {
    vec_push(params, value);
    memmove(params->at + 1, params->at, (params->count - 1) * sizeof value);
    params->at[0] = value;
}

bool options_were_given(const Options *options, const char *name) {
    return options->given & bit_of(find_by_name(str(name)));
}

/* Whether the command line gave the option, or another that its setting would undo. */
static bool is_overruled(const Options *options, const Option *option) {
    static const char *const rivals[][2] = {
        {"list", "jobs"},     {"list", "order"},    {"list", "shard"},
        {"id", "jobs"},       {"id", "order"},      {"id", "shard"},
        {"quiet", "verbose"}, {"verbose", "quiet"}, {"timeout", "test-disable-timeout"},
    };
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (options_were_given(options, rivals[i][0]) && strcmp(option->name, rivals[i][1]) == 0)
            return true;
    return options->given & bit_of(option);
}

bool options_apply_setting(Options *options, unsigned groups, const char *name, const char *value,
                           Error *error) {
    const Option *option = find_by_name(str(name));
    if (!option || !option->groups)
        return refuse_unknown("key", "", str(name), ~0U, error);
    if (option->offset == offsetof(Options, python))
        return error_set(error, "'python' cannot be a setting, since the interpreter reads them");
    if (option->kind == VALUE_TEXTS && !*value)
        return true;
    if (option->offset == offsetof(Options, params))
        add_default_param(&options->params, value);
    else if (option_belongs(option, groups) && !is_overruled(options, option))
        return store(options, option, value, error);
    return true;
}

static void quote_option(Buf *out, const Option *option, const char *value) {
    if (option->letter)
        buf_format(out, " -%c", option->letter);
    else
        buf_format(out, " --%s", option->name);
    if (!value)
        return;
    buf_add_char(out, ' ');
    text_shell_quote(out, value);
}

void options_quote(const Options *options, unsigned groups, Buf *out) {
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        const void *field = (const char *)options + option->offset;
        if (!(option->groups & groups) || !(options->given & bit_of(option)))
            continue;
        if (option->kind == VALUE_SECONDS)
            buf_format(out, " --%s %g", option->name, *(const double *)field);
        else if (option->kind == VALUE_TEXTS)
            vec_each (value, (const Strings *)field)
                quote_option(out, option, *value);
        else if (option->kind != VALUE_FLAG)
            quote_option(out, option, *(const char *const *)field);
        else if (*(const bool *)field)
            quote_option(out, option, NULL);
    }
}

static void for_each_vector(Options *options, void (*visit)(Strings *)) {
    visit(&options->arguments);
    for (size_t i = 0; i < option_count; i++)
        if (option_table[i].kind == VALUE_TEXTS)
            visit((Strings *)((char *)options + option_table[i].offset));
}

static void unshare_vector(Strings *strings) {
    Strings shared = *strings;
    *strings = (Strings){0};
    vec_each (text, &shared)
        vec_push(strings, *text);
}

static void release_vector(Strings *strings) {
    vec_release(strings);
}

Options options_copy(const Options *options) {
    Options copy = *options;
    for_each_vector(&copy, unshare_vector);
    return copy;
}

void options_release(Options *options) {
    for_each_vector(options, release_vector);
}
