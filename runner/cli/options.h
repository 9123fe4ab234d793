/* The one table of options. Parsing, settings, --help, the man page and completions read it. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/base/vec.h"

/* Every option's value. Strings are borrowed from argv or from the settings, and NULL if unset. */
typedef struct {
    Strings arguments; /* what is not an option */

    const char *top, *pattern;
    Strings name_patterns, sizes, tags;
    const char *python;
    Strings warning_options, x_options, params;
    const char *setup;
    const char *hash_seed;

    const char *list, *failed, *order, *shard, *by, *timings, *run_id, *jobs;
    Strings ids;
    bool balance;

    double timeout;
    bool no_timeout, failfast, buffer, locals, no_capture, coverage, keep_temps;
    long long retries;
    const char *output_dir;

    const char *junit, *name, *reports, *html, *json;
    bool locations, verbose, quiet;

    const char *report, *worker, *seed;
    double budget;
    bool no_overlay;

    bool help;
    uint64_t given; /* a bit for each row that the command line set */
} Options;

/* A command takes the options of the groups that it names. */
typedef enum {
    OPTIONS_DISCOVER = 1 << 0, /* finding tests and choosing the interpreter */
    OPTIONS_EXECUTE = 1 << 1,  /* how tests run */
    OPTIONS_VERDICT = 1 << 2,  /* runs whose results are reported */
    OPTIONS_RUN = 1 << 3,      /* `run` alone */
    OPTIONS_LIST = 1 << 4,
    OPTIONS_BY = 1 << 5,
    OPTIONS_SPLIT = 1 << 6,
    OPTIONS_JUNIT = 1 << 7,
    OPTIONS_HTML = 1 << 8,
    OPTIONS_REPORTS = 1 << 9,
    OPTIONS_SEARCH = 1 << 10, /* `blame` and `hunt` */
    OPTIONS_REPORT = 1 << 11,
    OPTIONS_WORKER = 1 << 12,
    OPTIONS_BUDGET = 1 << 13,
    OPTIONS_SHARD = 1 << 14,
    OPTIONS_PYTHON = 1 << 15,
    OPTIONS_SEEN = 1 << 16, /* named by no command: other options that can change an outcome */
} OptionGroup;

typedef enum {
    VALUE_FLAG,    /* bool */
    VALUE_TEXT,    /* const char * */
    VALUE_PATH,    /* const char *, completed as a file name */
    VALUE_TEXTS,   /* Strings: the option may be repeated */
    VALUE_SECONDS, /* double, above 0 */
    VALUE_COUNT,   /* long long, from 0 */
} ValueKind;

typedef struct {
    const char *name;        /* the long name, without dashes */
    char letter;             /* or 0 */
    const char *placeholder; /* NULL for a flag; a|b|c lists the choices */
    ValueKind kind;
    size_t offset;   /* in Options */
    unsigned groups; /* 0: every command takes it */
    const char *help;
} Option;

extern const Option option_table[];
extern const size_t option_count;

static inline bool option_belongs(const Option *option, unsigned groups) {
    return !option->groups || option->groups & groups;
}

/* Reads the words after the command's name. */
bool options_parse(Options *options, unsigned groups, char **words, Error *error);
/* Whether the command line gave the option with that long name. */
bool options_were_given(const Options *options, const char *name);
/* Sets what the settings call `name`, unless the command line overrules it or the command has no
 * such option. Call it once for each item of a list, or with "" for none; `value` must outlive the
 * options. */
bool options_apply_setting(Options *options, unsigned groups, const char *name, const char *value,
                           Error *error);
/* Appends, quoted for a shell, the options of these groups that the command line gave. */
void options_quote(const Options *options, unsigned groups, Buf *out);
/* A copy that can be changed, and must be released, on its own. */
Options options_copy(const Options *options);
void options_release(Options *options);

/* Reads a whole number from `least` to `most`; `what` names it in the error. */
bool parse_count(const char *text, const char *what, long long least, long long most,
                 long long *count, Error *error);
