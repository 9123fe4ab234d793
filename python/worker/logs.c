#include "python/worker/settings.h"

#include "python/worker/logs.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "platform/linux.h"

enum {
    LARGEST_LOG = 16 * 1024 * 1024 /* an overlay would copy it; a larger one's lines are dropped */
};

typedef struct {
    int fd;
    char *path;
    off_t size;
} Log;

static VEC(Log) logs;

static off_t size_of(int fd) {
    struct stat facts;
    return fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode) && fcntl(fd, F_GETFL) & O_APPEND
               ? facts.st_size
               : -1;
}

void logs_find(void) {
    AUTO_VEC Indexes open = linux_own_descriptors();
    vec_each (fd, &open) {
        off_t size = size_of((int)*fd);
        if (size < 0)
            continue;
        AUTO_FREE char *link = linux_descriptor_path(getpid(), (int)*fd);
        AUTO_FREE char *path = realpath(link, NULL);
        if (path)
            vec_push(&logs, (Log){(int)*fd, xstrdup(path)});
    }
}

void logs_reopen(void) {
    vec_each (log, &logs) {
        off_t size = size_of(log->fd);
        bool is_ours = size >= 0 && settings_is_private(log->path);
        const char *path = size > LARGEST_LOG ? "/dev/null" : log->path;
        AUTO_CLOSE int own = is_ours ? open(path, fcntl(log->fd, F_GETFL) | O_CLOEXEC) : -1;
        if (own >= 0)
            dup3(own, log->fd, fcntl(log->fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0);
        log->size = size_of(log->fd);
    }
}

bool logs_have_grown(void) {
    vec_each (log, &logs)
        if (settings_is_private(log->path) && size_of(log->fd) != log->size)
            return true;
    return false;
}
