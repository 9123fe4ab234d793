/* What ostraka has told this worker through DO_SET. It lasts as long as the process. */
#pragma once

#include "python/worker/py.h"

#include "core/base/vec.h"
#include "core/protocol/message.h"

typedef struct {
    unsigned flags; /* WorkerFlags */
    int64_t retries;
    Strings targets, name_patterns, private_folders;
    PyObject *poison; /* a dict from module name to why it must not be imported, or NULL */
    const char *text[SETTING_COUNT]; /* the last value of each setting, or NULL */
    const char *start_folder;
} Settings;

extern Settings settings;

void settings_take(const Message *command);
/* `path`, relative where it is under the folder that the run started in. */
const char *settings_relative(const char *path);
/* Whether an absolute path is in a folder that trials have to themselves. */
bool settings_is_private(const char *path);
