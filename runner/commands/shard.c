#include "core/ids/list.h"
#include "core/timing/hash_split.h"
#include "runner/cli/command.h"
#include "runner/files/printer.h"

static Status shard(const Options *options, Error *error) {
    long long index, count;
    SplitBy by;
    AUTO_ID_LIST IdList list = {0};
    if (!parse_count(options->arguments.at[1], "COUNT", 1, SHARD_COUNT_LIMIT, &count, error) ||
        !parse_count(options->arguments.at[0], "INDEX", 0, count - 1, &index, error) ||
        !split_by_parse(options->by, &by, error) || !id_list_read(&list, "-", error))
        return STATUS_UNUSABLE;
    AUTO_FREE uint32_t *shard_of = hash_split(&list.ids, (uint32_t)count, by);
    AUTO_PRINTER Buf out = {0};
    for (size_t i = 0; i < list.ids.count; i++) {
        if (shard_of[i] == index) {
            buf_add_text(&out, list.ids.at[i]);
            printer_end_line(&out);
        }
    }
    return STATUS_PASSED;
}

const Command shard_command = {
    .name = "shard",
    .arguments = "INDEX COUNT",
    .least = 2,
    .most = 2,
    .groups = OPTIONS_BY,
    .summary = "keep the ids on standard input that belong to one shard",
    .description = "Copies the ids of shard INDEX, counted from 0, from standard input to standard "
                   "output, in their order. An id's shard is the first 8 hex digits of its "
                   "SHA-256, modulo COUNT, so adding or removing a test moves no other.",
    .example = "ostraka list tests | ostraka shard 0 4 | ostraka run tests --list -",
    .run = shard,
};
