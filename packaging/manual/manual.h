/* Writers of the man page and the completions. Each prints to standard output what it reads in
 * command_table and option_table, so that none can drift from the program. */
#pragma once

#include <stdio.h>

#include "runner/cli/command.h"

#define each_command(command)                                                                      \
    for (const Command *const *row = command_table, *command; (command = *row); row++)
#define each_option(option, groups)                                                                \
    for (const Option *option = next_option(option_table, groups); option;                         \
         option = next_option(option + 1, groups))

/* The first option at or after `from` that belongs to `groups`, or NULL. */
const Option *next_option(const Option *from, unsigned groups);
/* Whether the option's value is one of a few words. */
bool has_choices(const Option *option);
/* Prints those words with spaces between them. */
void print_choices(const Option *option);

void write_man(void);
void write_bash(void);
void write_zsh(void);
void write_fish(void);
