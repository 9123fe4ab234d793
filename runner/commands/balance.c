#include <stdio.h>

#include "core/ids/list.h"
#include "core/timing/balance.h"
#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/files/printer.h"

static void print_split(const Strings *ids, const uint32_t *shard_of, uint32_t count) {
    AUTO_FREE char(*labels)[12] = xcalloc(count, sizeof *labels);
    for (uint32_t shard = 0; shard < count; shard++)
        snprintf(labels[shard], sizeof *labels, "%u ", shard);
    AUTO_PRINTER Buf out = {0};
    for (size_t i = 0; i < ids->count; i++) {
        ids_prefetch(ids, i);
        buf_add_text(&out, labels[shard_of[i]]);
        buf_add_text(&out, ids->at[i]);
        printer_end_line(&out);
    }
}

static Status balance(const Options *options, Error *error) {
    long long count;
    SplitBy by;
    if (!parse_count(options->arguments.at[1], "COUNT", 1, SHARD_COUNT_LIMIT, &count, error) ||
        !split_by_parse(options->by, &by, error))
        return STATUS_UNUSABLE;
    AUTO_ID_LIST IdList list = {0};
    AUTO_TIMINGS Timings *timings =
        timings_read_with_list(options->arguments.at[0], options->list, &list, error);
    if (!timings)
        return STATUS_UNUSABLE;
    if (options->list)
        ids_drop_repeats(&list.ids);
    else
        list.ids = timings_ids(timings);
    AUTO_WORKLOAD Workload workload = workload_make(&list.ids, timings);
    AUTO_FREE uint32_t *shard_of = balance_split(&workload, &list.ids, (uint32_t)count, by);
    print_split(&list.ids, shard_of, (uint32_t)count);
    printer_flush();
    AUTO_BUF Buf prediction = {0};
    balance_describe(&prediction, &workload, &list.ids, shard_of, (uint32_t)count, by);
    say_block("", buf_str(&prediction));
    return STATUS_PASSED;
}

const Command balance_command = {
    .name = "balance",
    .arguments = "TIMINGS COUNT",
    .least = 2,
    .most = 2,
    .groups = OPTIONS_LIST | OPTIONS_BY,
    .summary = "split tests into shards that take equally long",
    .description = "Prints '<shard> <id>' for each test, sorted by id, and the predicted loads on "
                   "standard error. Given reports, it keeps tests together where that saves a "
                   "costly fixture. With --list, exactly those tests are split, and one with no "
                   "record gets a typical time.",
    .example = "ostraka balance reports 4 --list all.txt",
    .run = balance,
};
