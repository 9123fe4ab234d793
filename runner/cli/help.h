/* Help text, made from the tables of commands and options. */
#pragma once

#include <stdio.h>

#include "runner/cli/command.h"

void help_print_overview(FILE *out);
void help_print_command(FILE *out, const Command *command);
