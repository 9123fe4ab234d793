/* Subcommands. Each file in runner/commands/ exports one descriptor. */
#pragma once

#include "runner/cli/options.h"

typedef enum {
    STATUS_PASSED = 0,
    STATUS_FAILED = 1,   /* or found something */
    STATUS_UNUSABLE = 2, /* wrong usage or unusable input; the Error says which */
} Status;

enum {
    ANY_NUMBER = -1
};

typedef struct {
    const char *name;
    const char *arguments; /* as the usage line shows them */
    int least, most;       /* how many arguments */
    unsigned groups;       /* of options */
    const char *summary;   /* one line */
    const char *description;
    const char *example; /* a command line */
    Status (*run)(const Options *options, Error *error);
} Command;

/* In the order that help shows them; ends with NULL. */
extern const Command *const command_table[];
