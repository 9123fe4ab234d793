#include "runner/session/session.h"

#include <dirent.h>
#include <errno.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "runner/ci/system.h"
#include "runner/console/notices.h"
#include "runner/process/pool.h"
#include "runner/session/hash_seed.h"
#include "runner/session/passed_over.h"
#include "runner/session/scratch.h"

/* The entry beside `path` whose name is nearest to it, with or without ".py"; or NULL. */
static char *nearest_file(const char *path) {
    const char *name = basename(path);
    AUTO_FREE char *prefix = str_copy((Str){path, (size_t)(name - path)});
    AUTO_NAMES Names entries = {0};
    Nearest nearest = {.word = name};
    DIR *folder = opendir(*prefix ? prefix : ".");
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (*entry->d_name != '.')
            nearest_offer(&nearest, names_keep(&entries, str(entry->d_name)));
    if (folder)
        closedir(folder);
    return nearest.best ? xformat("%s%s", prefix, nearest.best) : NULL;
}

static bool check_target(const char *target, Error *error) {
    bool is_python = str_ends_with(str(target), ".py");
    bool is_path = is_python || strchr(target, '/') || !*target || *target == '.';
    if (!is_path || file_is_folder(target) || (is_python && file_exists(target)))
        return true;
    if (file_exists(target))
        return error_set(error, "%s is neither a folder nor a .py file", target);
    AUTO_FREE char *nearest = nearest_file(target);
    return error_set(error, "there is no file or folder '%s'%s%s%s", target,
                     nearest ? "; did you mean '" : "", nearest ? nearest : "",
                     nearest ? "'?" : "");
}

static bool choose_targets(Session *session, Error *error) {
    const Options *options = session->options;
    for (size_t i = session->first_target; i < options->arguments.count; i++) {
        if (!check_target(options->arguments.at[i], error))
            return false;
        vec_push(&session->targets, options->arguments.at[i]);
    }
    session->has_default_target = !session->targets.count;
    if (session->has_default_target)
        vec_push(&session->targets,
                 file_is_folder("tests") && !file_exists("tests/__init__.py") ? "tests" : ".");
    return !options->top || file_is_folder(options->top) ||
           error_set(error, "-t %s: there is no such folder", options->top);
}

static void add_command(Session *session, const Message *command) {
    message_encode(&session->settings, command);
    session->origin.settings = buf_str(&session->settings);
}

static void set_text(Session *session, Setting setting, const char *text) {
    if (text)
        add_command(session, &(Message){DO_SET, setting, .text = {str(text)}});
}

static bool export_params(const Options *options, Error *error) {
    vec_each (param, &options->params) {
        int length = (int)strcspn(*param, "=");
        if (!length || !(*param)[length])
            return error_set(error, "--test-param needs NAME=VALUE, not '%s'", *param);
        AUTO_FREE char *variable = xformat("OSTRAKA_PARAM_%.*s", length, *param);
        setenv(variable, *param + length + 1, 1);
    }
    return true;
}

unsigned session_flags(const Session *session) {
    const Options *options = session->options;
    bool locations = options->locations || ci_wants_locations();
    return (options->failfast ? WORKER_FAILFAST : 0) | (options->buffer ? WORKER_BUFFER : 0) |
           (options->locals ? WORKER_LOCALS : 0) | (locations ? WORKER_LOCATIONS : 0) |
           (hash_seed_is_ours() ? WORKER_HIDES_SEED : 0);
}

static void write_settings(Session *session) {
    const Options *options = session->options;
    AUTO_FREE char *package = interpreter_package_folder(session->origin.interpreter);
    add_command(session, &(Message){DO_SET, SET_FLAGS, .value = session_flags(session)});
    if (!session->is_searching)
        add_command(session, &(Message){DO_SET, SET_RETRIES, .value = options->retries});
    set_text(session, SET_PACKAGE, package);
    set_text(session, SET_TOP, session->top);
    set_text(session, SET_REAL_PROJECT, session->real_project);
    set_text(session, SET_PATTERN, options->pattern);
    set_text(session, SET_SETUP, options->setup);
    set_text(session, SET_COVERAGE, session->coverage_folder);
    vec_each (target, &session->targets)
        set_text(session, SET_TARGET, *target);
    vec_each (pattern, &options->name_patterns)
        set_text(session, SET_NAME_PATTERN, *pattern);
}

bool session_open(Session *session, const Options *options, size_t first_target, Error *error) {
    session->options = session->origin.options = options;
    session->top = options->top;
    session->first_target = first_target;
    session->began = clock_now();
    if (options->setup && !strchr(options->setup, ':'))
        return error_set(error, "--setup needs MODULE:FUNCTION, not '%s'", options->setup);
    if (!choose_targets(session, error) ||
        !selection_check((Selection){&options->sizes, &options->tags}, error) ||
        !(session->origin.interpreter = interpreter_find(options->python, error)) ||
        !export_params(options, error) || !pool_start(error))
        return false;
    if (options->coverage && !session->is_searching &&
        !(session->coverage_folder = scratch_make("coverage", error)))
        return false;
    session->output_dir = options->output_dir ? path_absolute(options->output_dir)
                                              : scratch_unmade_path("ostraka-output");
    setenv("OSTRAKA_OUTPUT_DIR", session->output_dir, 1);
    setenv("OSTRAKA_RUN", scratch_token(), 1);
    return true;
}

/* Discovery was cut short, so all that is known is where: that becomes the one test. */
static void record_interruption(Origin *origin) {
    const Worker *worker = origin->pristine;
    Str name = worker && worker->subject.length ? buf_str(&worker->subject) : str("discovery");
    catalog_release(&origin->catalog);
    catalog_take(&origin->catalog, &(Message){ON_TEST, ENTRY_STUB | ENTRY_BROKEN,
                                              .text = {name, str("discovery was cut short")}});
    worker_free(origin->pristine);
    origin->pristine = NULL;
}

static void suggest_targets(const Session *session) {
    vec_each (target, &session->targets) {
        const Entry *entry = catalog_find(&session->origin.catalog, *target);
        AUTO_FREE char *nearest =
            entry && entry->flags & ENTRY_BROKEN ? nearest_file(*target) : NULL;
        if (nearest && !str_starts_with(str(nearest), *target))
            notices_add("'%s' did not load; did you mean '%s'?", *target, nearest);
    }
}

bool session_start(Session *session, bool to_fork, Error *error) {
    Origin *origin = &session->origin;
    hash_seed_use_shared();
    write_settings(session);
    origin->discover = DISCOVER_TESTS | DISCOVER_DESCRIBE | (to_fork ? DISCOVER_TO_FORK : 0);
    return origin_start(origin, error);
}

bool session_await(Session *session, Error *error) {
    Origin *origin = &session->origin;
    /* The interpreter is busy starting, so this takes no time of its own. */
    PassedOver passed = {0};
    vec_each (target, &session->targets)
        passed_over_scan(&passed, *target, session->options->pattern);
    if (session->has_default_target && strcmp(session->targets.at[0], ".") != 0)
        passed_over_scan_beside(&passed, session->options->pattern);
    bool is_ready = origin_await(origin, error);
    passed_over_tell(&passed, &origin->catalog);
    if (is_ready && !origin->is_ready)
        record_interruption(origin);
    suggest_targets(session);
    return is_ready;
}

bool session_discover(Session *session, bool to_fork, Error *error) {
    return session_start(session, to_fork, error) && session_await(session, error);
}

Strings session_ids(const Session *session) {
    const Options *options = session->options;
    return catalog_select(&session->origin.catalog, (Selection){&options->sizes, &options->tags});
}

bool session_has_tests(const Session *session, size_t selected) {
    const Options *options = session->options;
    const Strings *empty = &session->origin.catalog.empty_targets;
    /* -k may well leave one target of several with nothing. */
    bool blames_targets = empty->count && !options->name_patterns.count;
    if (blames_targets)
        vec_each (target, empty)
            notices_add("no tests were found in %s", *target);
    else if (!selected)
        notices_add("no tests match the selection");
    return selected && !blames_targets;
}

Job session_job(Session *session) {
    return (Job){.plan = {&session->origin.catalog}, .origin = &session->origin};
}

static void add_word(Buf *out, const char *word) {
    buf_add_char(out, ' ');
    text_shell_quote(out, word);
}

void session_quote_options(const Session *session, Buf *out) {
    options_quote(session->options, OPTIONS_DISCOVER | OPTIONS_SEEN, out);
    hash_seed_quote(session->options, out);
}

void session_quote(const Session *session, const char *command, const char *first, Buf *out) {
    /* The command as the user can type it: by name if it was found on PATH. */
    text_shell_quote(out, program_invocation_name);
    add_word(out, command);
    if (first)
        add_word(out, first);
    for (size_t i = session->first_target; i < session->options->arguments.count; i++)
        add_word(out, session->options->arguments.at[i]);
    session_quote_options(session, out);
}

void session_end_processes(Session *session) {
    worker_free(session->origin.pristine);
    session->origin.pristine = NULL;
    pool_sweep(session->is_searching);
}

void session_close(Session *session) {
    session_end_processes(session);
    origin_release(&session->origin);
    scratch_remove();
    notices_show(session->options && session->options->verbose);
    vec_release(&session->targets);
    buf_release(&session->settings);
    free(session->output_dir);
    free(session->coverage_folder);
}
