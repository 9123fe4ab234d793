/* How a view differs from the real folder, and putting that back. */
#include "platform/overlay_view.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    BLOCK = 16 * 1024,
    READING = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
    PASSING = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC,
};

/* One folder in each layer. `writes` is -1 where it does not tell which names may differ. */
typedef struct {
    int view, real, writes;
} Place;

typedef struct {
    Buf path;
    void (*visit)(const char *path, FileChange change, void *context);
    void *context;
} Comparison;

static bool look(int folder, const char *name, struct stat *status) {
    return !fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW);
}

static bool same_bytes(Place place, const char *name) {
    AUTO_FD int view = openat(place.view, name, READING);
    AUTO_FD int real = openat(place.real, name, READING);
    if (view < 0 || real < 0)
        return false;
    for (;;) {
        char ours[BLOCK], theirs[BLOCK];
        ssize_t length = read(view, ours, sizeof ours);
        if (length <= 0)
            return length == 0;
        if (read(real, theirs, sizeof theirs) != length || memcmp(ours, theirs, length) != 0)
            return false;
    }
}

static bool same_target(Place place, const char *name) {
    char ours[PATH_MAX], theirs[PATH_MAX];
    ssize_t length = readlinkat(place.view, name, ours, sizeof ours);
    return length >= 0 && readlinkat(place.real, name, theirs, sizeof theirs) == length &&
           memcmp(ours, theirs, length) == 0;
}

static bool same_entry(Place place, const char *name, const struct stat *view,
                       const struct stat *real) {
    if (view->st_mode != real->st_mode)
        return false;
    if (S_ISREG(view->st_mode))
        return view->st_size == real->st_size && same_bytes(place, name);
    return !S_ISLNK(view->st_mode) || same_target(place, name);
}

/* Whether a folder of the upper layer was made anew or moved here, and so hides the real one. */
static bool replaces_real(int writes) {
    static const char *const marks[] = {"trusted.overlay.opaque", "trusted.overlay.redirect",
                                        "user.overlay.opaque"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (fgetxattr(writes, marks[i], NULL, 0) >= 0)
            return true;
    return false;
}

static void compare_folder(Comparison *comparison, Place place);

static void compare_subfolder(Comparison *comparison, Place place, const char *name) {
    AUTO_FD int view = openat(place.view, name, PASSING);
    AUTO_FD int real = openat(place.real, name, PASSING);
    AUTO_FD int writes = place.writes < 0 ? -1 : openat(place.writes, name, READING);
    if (view >= 0 && real >= 0)
        compare_folder(comparison,
                       (Place){view, real, writes < 0 || replaces_real(writes) ? -1 : writes});
}

static void compare_entry(Comparison *comparison, Place place, const char *name) {
    struct stat view, real;
    bool in_view = look(place.view, name, &view), in_real = look(place.real, name, &real);
    const char *path = buf_text(&comparison->path);
    if (in_view != in_real)
        comparison->visit(path, in_view ? FILE_CREATED : FILE_DELETED, comparison->context);
    if (!in_view || !in_real)
        return;
    if (!same_entry(place, name, &view, &real))
        comparison->visit(path, FILE_CHANGED, comparison->context);
    if (S_ISDIR(view.st_mode) && S_ISDIR(real.st_mode))
        compare_subfolder(comparison, place, name);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void compare_folder(Comparison *comparison, Place place) {
    AUTO_NAMES Names names = {0};
    overlay_list(place.writes < 0 ? place.view : place.writes, ".", &names);
    if (place.writes < 0)
        overlay_list(place.real, ".", &names);
    AUTO_VEC Strings sorted = {0};
    for (size_t i = 0; i < names.count; i++)
        if (!str_equal(names.at[i], str("__pycache__")))
            vec_push(&sorted, names.at[i].at);
    vec_sort(&sorted, by_name);
    size_t length = comparison->path.length;
    vec_each (name, &sorted) {
        comparison->path.length = length;
        buf_format(&comparison->path, "/%s", *name);
        compare_entry(comparison, place, *name);
    }
}

void overlay_changes(const Overlay *overlay,
                     void (*visit)(const char *path, FileChange change, void *context),
                     void *context) {
    Comparison comparison = {.visit = visit, .context = context};
    overlay_use_privileges(true);
    AUTO_NAMES Names folders = overlay_folders(overlay);
    vec_each (folder, &folders) {
        AUTO_FD int view = open(folder->at, O_PATH | O_DIRECTORY | O_CLOEXEC);
        Layers layers;
        if (view < 0 || !overlay_layers(folder->at, &layers))
            continue;
        buf_clear(&comparison.path);
        buf_add_str(&comparison.path, *folder);
        compare_folder(&comparison, (Place){view, layers.real, layers.writes});
    }
    overlay_use_privileges(false);
    buf_release(&comparison.path);
}

/* Never follows a link or enters another mount, either of which could lead to real files. */
static bool remove_entry(int folder, const char *name) {
    struct stat status, parent;
    if (!look(folder, name, &status))
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return !unlinkat(folder, name, 0);
    if (fstat(folder, &parent) || parent.st_dev != status.st_dev)
        return false;
    AUTO_FD int inner = openat(folder, name, PASSING);
    AUTO_NAMES Names names = {0};
    overlay_list(inner, ".", &names);
    for (size_t i = 0; i < names.count; i++)
        if (!remove_entry(inner, names.at[i].at))
            return false;
    return !unlinkat(folder, name, AT_REMOVEDIR);
}

static bool copy_file(Place place, const char *name) {
    AUTO_FD int from = openat(place.real, name, READING);
    AUTO_FD int to =
        openat(place.view, name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR);
    ssize_t sent = from < 0 || to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, INT_MAX);
    return sent == 0;
}

static bool copy_link(Place place, const char *name) {
    char target[PATH_MAX + 1] = "";
    return readlinkat(place.real, name, target, PATH_MAX) >= 0 &&
           !symlinkat(target, place.view, name);
}

static bool restore_entry(Place place, const char *name);

static bool copy_folder(Place place, const char *name) {
    if (mkdirat(place.view, name, S_IRWXU))
        return false;
    AUTO_FD int view = openat(place.view, name, PASSING);
    AUTO_FD int real = openat(place.real, name, PASSING);
    AUTO_NAMES Names names = {0};
    overlay_list(real, ".", &names);
    bool copied = view >= 0 && real >= 0;
    for (size_t i = 0; copied && i < names.count; i++)
        copied = restore_entry((Place){view, real, -1}, names.at[i].at);
    return copied;
}

static bool restore_entry(Place place, const char *name) {
    struct stat view, real;
    if (!look(place.real, name, &real))
        return errno == ENOENT && remove_entry(place.view, name);
    /* A file is rewritten in place, for those who have it open. What a folder holds is reported,
     * and so undone, on its own. */
    bool stays = look(place.view, name, &view) && !S_ISLNK(view.st_mode) &&
                 (view.st_mode & S_IFMT) == (real.st_mode & S_IFMT);
    if (!stays && !remove_entry(place.view, name))
        return false;
    if (S_ISLNK(real.st_mode))
        return copy_link(place, name);
    bool made = S_ISREG(real.st_mode)   ? copy_file(place, name)
                : S_ISDIR(real.st_mode) ? stays || copy_folder(place, name)
                                        : stays || !mknodat(place.view, name, real.st_mode, 0);
    return made && !fchmodat(place.view, name, real.st_mode & ALLPERMS, 0) &&
           !utimensat(place.view, name, (struct timespec[]){real.st_atim, real.st_mtim}, 0);
}

/* Goes down one name at a time, so that no link leads out of the view. */
static bool restore_path(Place place, Str path) {
    Str step;
    if (!str_next(&path, '/', &step) || str_equal(step, str("..")) || str_equal(step, str(".")))
        return false;
    AUTO_FREE char *name = str_copy(step);
    if (!path.length)
        return restore_entry(place, name);
    AUTO_FD int view = openat(place.view, name, PASSING);
    AUTO_FD int real = openat(place.real, name, PASSING);
    return view >= 0 && real >= 0 && restore_path((Place){view, real, -1}, path);
}

bool overlay_undo(const Overlay *overlay, const char *path) {
    vec_each (folder, &overlay->folders) {
        size_t length = strlen(*folder);
        Layers layers;
        if (strncmp(path, *folder, length) != 0 || path[length] != '/' ||
            !overlay_layers(*folder, &layers))
            continue;
        overlay_use_privileges(true);
        AUTO_FD int view = open(*folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
        bool undone =
            view >= 0 && restore_path((Place){view, layers.real, -1}, str(path + length + 1));
        overlay_use_privileges(false);
        return undone;
    }
    return false;
}
