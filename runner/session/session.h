/* A session: the interpreter, the targets and their tests, for one command. */
#pragma once

#include "runner/process/schedule.h"

/* Start zeroed. It must not move once opened. */
typedef struct {
    const Options *options;
    Strings targets;
    const char *top;          /* -t, or NULL */
    const char *real_project; /* borrowed, while the working directory is a copy of it; or NULL */
    size_t first_target;      /* among the arguments */
    bool has_default_target;
    int64_t began;
    Buf settings; /* encoded DO_SET commands for every interpreter */
    Origin origin;
    char *output_dir;          /* absolute */
    const char *folder_suffix; /* keeps a run's folders from the next run's; borrowed, or NULL */
    char *coverage_folder;     /* or NULL */
    bool is_searching;         /* for order dependence: no retries and no coverage */
} Session;

#define AUTO_SESSION AUTO(session_close)

/* Checks the options and the targets: the arguments from `first_target` on. Starts no Python. */
bool session_open(Session *session, const Options *options, size_t first_target, Error *error);
/* Imports the targets and fills the catalog. `to_fork` says that several processes will follow. */
bool session_discover(Session *session, bool to_fork, Error *error);
/* The two halves of that. */
bool session_start(Session *session, bool to_fork, Error *error);
bool session_await(Session *session, Error *error);
/* The WorkerFlags that the options ask for. */
unsigned session_flags(const Session *session);
/* The selected ids in unittest's order. The caller releases the vector. */
Strings session_ids(const Session *session);
/* Whether there are `selected` tests and every target has some; says which has none. */
bool session_has_tests(const Session *session, size_t selected);
/* An empty job whose workers come from this session. */
Job session_job(Session *session);
/* Appends the options that a command needs to find and run the tests as this one does. */
void session_quote_options(const Session *session, Buf *out);
/* Appends "ostraka COMMAND [FIRST] TARGET..." and those options. */
void session_quote(const Session *session, const char *command, const char *first, Buf *out);
/* Ends the interpreter that workers were forked from, and what tests have left running. */
void session_end_processes(Session *session);
/* Ends every process and removes every temporary file. */
void session_close(Session *session);
