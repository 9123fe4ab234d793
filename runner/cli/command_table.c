#include "runner/cli/command.h"

const Command *const command_table[] = {
    NULL,
};
