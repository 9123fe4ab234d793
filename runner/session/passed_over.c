#include "runner/session/passed_over.h"

#include <dirent.h>
#include <fnmatch.h>

#include "core/base/file.h"
#include "runner/console/notices.h"

enum {
    ENTRY_LIMIT = 200000, /* so that a huge tree of data costs no noticeable time */
    DEPTH_LIMIT = 12,
};

typedef struct {
    PassedOver *passed;
    const char *pattern;
    size_t entries;
} Scan;

static bool is_foreign(const char *path, const char *name) {
    static const char *const names[] = {"__pycache__", "node_modules", "site-packages",
                                        "dist-packages"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return file_exists_in(path, "pyvenv.cfg") || file_exists_in(path, "conda-meta");
}

static const char *reason_for(const Scan *scan, const char *name, const char *barrier) {
    if (fnmatch(scan->pattern ? scan->pattern : "test*.py", name, 0) != 0)
        return !scan->pattern && str_ends_with(str(name), "_test.py")
                   ? "its name does not match test*.py; see -p"
                   : NULL;
    return strcspn(name, "-. ") < strlen(name) - strlen(".py") ? "its name is not a module's name"
                                                               : barrier;
}

/* `barrier` says why discovery does not come this way, or is NULL if it does. */
static void walk(Scan *scan, const char *folder, const char *barrier, int depth) {
    Names *strings = &scan->passed->strings;
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        bool is_folder = entries[i]->d_type == DT_DIR;
        if (*name == '.' || ++scan->entries > ENTRY_LIMIT ||
            !(is_folder || str_ends_with(str(name), ".py")))
            continue;
        AUTO_FREE char *path = strcmp(folder, ".") ? xformat("%s/%s", folder, name) : xstrdup(name);
        const char *reason = is_folder ? NULL : reason_for(scan, name, barrier);
        if (reason)
            vec_push(&scan->passed->files,
                     (Named){names_keep(strings, str(path)), names_keep(strings, str(reason))});
        if (!is_folder || depth == DEPTH_LIMIT || is_foreign(path, name))
            continue;
        AUTO_FREE char *own_barrier = barrier || file_exists_in(path, "__init__.py")
                                          ? NULL
                                          : xformat("%s has no __init__.py", path);
        walk(scan, path, barrier ? barrier : own_barrier, depth + 1);
    }
    if (count >= 0)
        free(entries);
}

void passed_over_scan(PassedOver *passed, const char *folder, const char *pattern) {
    walk(&(Scan){passed, pattern}, folder, NULL, 0);
}

void passed_over_scan_beside(PassedOver *passed, const char *pattern) {
    walk(&(Scan){passed, pattern}, ".", "it is outside tests, the default TARGET", DEPTH_LIMIT);
}

static void add_real_path(Names *names, const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    names_add(names, str(real));
}

void passed_over_tell(PassedOver *passed, const Catalog *catalog) {
    AUTO_NAMES Names loaded = {0};
    for (size_t i = 0; passed->files.count && i < catalog->modules.count; i++)
        add_real_path(&loaded, catalog->modules.at[i].detail);
    vec_each (file, &passed->files) {
        size_t before = loaded.count;
        add_real_path(&loaded, file->name);
        if (loaded.count > before)
            notices_add("%s does not run: %s", file->name, file->detail);
    }
    vec_release(&passed->files);
    names_release(&passed->strings);
}
