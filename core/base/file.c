#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void file_close(int *fd) {
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

bool file_read_all(int fd, Buf *out) {
    char chunk[16384];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk))) > 0)
        buf_add(out, chunk, (size_t)length);
    return length == 0;
}

bool file_read(const char *path, Buf *out) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && file_read_all(fd, out);
}

bool file_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_exists_in(const char *folder, const char *name) {
    AUTO_FREE char *path = xformat("%s/%s", folder, name);
    return file_exists(path);
}

void file_remove_tree(const char *path) {
    FTS *tree =
        fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D) /* tests leave folders that deny their owner */
            chmod(entry->fts_path, S_IRWXU);
        else
            remove(entry->fts_path);
    }
    if (tree)
        fts_close(tree);
}

char *path_absolute(const char *path) {
    AUTO_FREE char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    while (str_starts_with(str(path), "./"))
        path += 2;
    return folder ? xformat("%s/%s", folder, path) : xstrdup(path);
}

const char *path_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}
