#include "python/worker/settings.h"

#include "core/base/file.h"

Settings settings;

/* A fork is told again what it has inherited. */
static void add_once(Strings *texts, const char *text) {
    vec_each (known, texts)
        if (strcmp(*known, text) == 0)
            return;
    vec_push(texts, text);
}

static void add_poison(Str module, Str why) {
    if (!settings.poison)
        settings.poison = PyDict_New();
    OWNED *key = py_from_str(module);
    OWNED *value = py_from_str(why);
    PyDict_SetItem(settings.poison, key, value);
}

void settings_take(const Message *command) {
    const char *text = settings.text[command->kind] = str_copy(command->text[0]);
    switch (command->kind) {
    case SET_FLAGS:
        settings.flags = (unsigned)command->value;
        break;
    case SET_RETRIES:
        settings.retries = command->value;
        break;
    case SET_TARGET:
        vec_push(&settings.targets, text);
        break;
    case SET_NAME_PATTERN:
        vec_push(&settings.name_patterns, text);
        break;
    case SET_PRIVATE:
        add_once(&settings.private_folders, text);
        break;
    case SET_POISON:
        add_poison(command->text[0], command->text[1]);
        break;
    default:
        break;
    }
}

const char *settings_relative(const char *path) {
    const char *within = path_within(path, settings.start_folder);
    return within ? within : path;
}

bool settings_is_private(const char *path) {
    vec_each (folder, &settings.private_folders)
        if (path_within(path, *folder))
            return true;
    return false;
}
