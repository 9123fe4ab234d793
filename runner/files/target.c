#include "runner/files/target.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/buf.h"
#include "core/junit/folder.h"

enum {
    LINK_LIMIT = 40
};

/* The descriptor that `path` names, or -1. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!str_starts_with(str(path), folders[i]))
            continue;
        char *end;
        const char *digits = path + strlen(folders[i]);
        long fd = strtol(digits, &end, 10);
        return end != digits && !*end && fd >= 0 && fd <= INT_MAX ? (int)fd : -1;
    }
    return -1;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static void follow_links(Target *target) {
    for (int i = 0; i < LINK_LIMIT && (target->fd = descriptor_named(target->path)) < 0; i++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target->path, link, sizeof link - 1);
        if (length < 0)
            return;
        link[length] = '\0';
        AUTO_FREE char *folder = path_folder(target->path);
        free(target->path);
        target->path = *link == '/' ? xstrdup(link) : path_in_folder(folder, link);
    }
}

bool target_find(Target *target, const char *path, Error *error) {
    *target = (Target){TARGET_ABSENT, xstrdup(path), -1};
    follow_links(target);
    struct stat status;
    if (!*path_file_name(path))
        return error_set(error, "cannot write '%s': it is not the name of a file", path);
    if (stat(path, &status) != 0)
        return (errno == ENOENT && target->fd < 0) ||
               error_set_errno(error, "cannot write %s", path);
    if (S_ISDIR(status.st_mode))
        return error_set(error, "cannot write %s: it is a folder", path);
    if (target->fd >= 0)
        target->kind = TARGET_DESCRIPTOR;
    else if (S_ISREG(status.st_mode))
        target->kind = TARGET_FILE;
    else if (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode))
        target->kind = TARGET_STREAM;
    else
        return error_set(error, "cannot write %s: it is not a file, a terminal or a pipe", path);
    return true;
}

void target_release(Target *target) {
    free(target->path);
    target->path = NULL;
}

bool path_is_same(const char *a, const char *b) {
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

char *path_folder(const char *path) {
    size_t length = (size_t)(path_file_name(path) - path);
    return length ? str_copy((Str){path, MAX(length - 1, 1)}) : xstrdup(".");
}

bool folder_create(const char *folder, Error *error) {
    struct stat status;
    if (stat(folder, &status) == 0)
        return S_ISDIR(status.st_mode) || error_set(error, "%s is not a folder", folder);
    AUTO_FREE char *parent = path_folder(folder);
    if (errno == ENOENT && strcmp(parent, folder) != 0 && !folder_create(parent, error))
        return false;
    return mkdir(folder, 0777) == 0 || errno == EEXIST ||
           error_set_errno(error, "cannot create the folder %s", folder);
}
