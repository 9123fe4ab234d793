#include "runner/cli/command.h"

extern const Command shard_command, merge_command, timings_command, balance_command, order_command;

const Command *const command_table[] = {
    &shard_command, &merge_command, &timings_command, &balance_command, &order_command, NULL,
};
