#include "core/timing/timings.h"
#include "runner/cli/command.h"
#include "runner/console/say.h"
#include "runner/files/printer.h"

static Status print_timings(const Options *options, Error *error) {
    AUTO_TIMINGS Timings *timings = timings_read(options->arguments.at[0], false, error);
    if (!timings)
        return STATUS_UNUSABLE;
    AUTO_VEC Strings ids = timings_ids(timings);
    AUTO_FREE Nanos *times = timings_find_all(timings, &ids);
    size_t untimed = 0;
    AUTO_PRINTER Buf out = {0};
    for (size_t i = 0; i < ids.count; i++) {
        ids_prefetch(&ids, i);
        if (times[i] == NO_RECORD) {
            untimed++;
            continue;
        }
        buf_add_text(&out, ids.at[i]);
        buf_add_char(&out, ' ');
        seconds_write(&out, times[i]);
        printer_end_line(&out);
    }
    if (!ids.count)
        say("%s holds no test", options->arguments.at[0]);
    if (untimed)
        say("left out %zu of %zu tests, which never ran or have no usable time", untimed,
            ids.count);
    return STATUS_PASSED;
}

const Command timings_command = {
    .name = "timings",
    .arguments = "REPORTS",
    .least = 1,
    .most = 1,
    .summary = "print each test's recorded time",
    .description = "Prints '<id> <seconds>' for each test in a report or a folder of reports, "
                   "sorted by id. A test that several reports hold gets its median. What fixtures "
                   "cost is not printed: to balance with that, give the reports themselves.",
    .example = "ostraka timings reports > timings.txt",
    .run = print_timings,
};
