#include "core/ids/list.h"
#include "core/timing/split.h"
#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/files/printer.h"

static Status order(const Options *options, Error *error) {
    AUTO_ID_LIST IdList list = {0};
    AUTO_TIMINGS Timings *timings =
        timings_read_with_list(options->arguments.at[0], options->arguments.at[1], &list, error);
    if (!timings)
        return STATUS_UNUSABLE;
    if (!timings_count(timings))
        say("%s holds no recorded time, so the order is by id", options->arguments.at[0]);
    order_by_time(&list.ids, timings);
    AUTO_PRINTER Buf out = {0};
    for (size_t i = 0; i < list.ids.count; i++) {
        ids_prefetch(&list.ids, i);
        buf_add_text(&out, list.ids.at[i]);
        printer_end_line(&out);
    }
    return STATUS_PASSED;
}

const Command order_command = {
    .name = "order",
    .arguments = "TIMINGS LIST",
    .least = 2,
    .most = 2,
    .summary = "sort a list by recorded time, quickest first",
    .description = "Prints LIST by recorded time, ascending, with ties by id. A test with no "
                   "record counts as 0 seconds, so new tests come first.",
    .example = "ostraka list tests | ostraka order timings.txt -",
    .run = order,
};
