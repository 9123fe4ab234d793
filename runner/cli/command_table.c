#include "runner/cli/command.h"

extern const Command list_command, run_command, run_list_command, shard_command, merge_command,
    timings_command, balance_command, order_command, gate_command, invariant_command, blame_command,
    hunt_command;

const Command *const command_table[] = {
    &list_command,  &run_command,       &run_list_command, &shard_command,
    &merge_command, &timings_command,   &balance_command,  &order_command,
    &gate_command,  &invariant_command, &blame_command,    &hunt_command,
    NULL,
};
