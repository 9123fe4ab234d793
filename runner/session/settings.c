#include "runner/session/settings.h"

#include <regex.h>

#include "core/base/file.h"
#include "runner/session/errand.h"

#define SETTINGS_FILE "pyproject.toml"
#define KEY(name) "[\"']?" name "[\"']?[[:blank:]]*"

typedef struct {
    Options *options;
    unsigned groups;
    Error *error;
} Reading;

/* It is the TOML parser that decides; this only spares projects without the table its cost. */
static bool may_have_table(void) {
    static const char pattern[] = "^[^#=]*" KEY("tool") "\\.[[:blank:]]*" KEY(
        "ostraka") "[].=]|"
                   "^[[:blank:]]*" KEY("ostraka") "(\\.|=[[:blank:]]*\\{)";
    AUTO_BUF Buf text = {0};
    regex_t table;
    if (!file_read(SETTINGS_FILE, &text) || !strstr(buf_text(&text), "ostraka") ||
        regcomp(&table, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&table, buf_text(&text), 0, NULL, 0) == 0;
    regfree(&table);
    return found;
}

static void on_event(void *context, UNUSED Worker *worker, const Message *event) {
    static Names kept;
    Reading *reading = context;
    Error *error = reading->error;
    if (event->type == ON_SETTING && !error->message &&
        !options_apply_setting(reading->options, reading->groups, names_keep(&kept, event->text[0]),
                               names_keep(&kept, event->text[1]), error))
        error_set(error, SETTINGS_FILE ", [tool.ostraka]: %s", error->message);
}

bool settings_apply(Options *options, unsigned groups, Error *error) {
    Reading reading = {options, groups, error};
    return !may_have_table() ||
           (errand_run(options, &(Message){DO_SETTINGS, .text = {str(SETTINGS_FILE)}},
                       (Listener){on_event, .context = &reading}, error) &&
            !error->message);
}
