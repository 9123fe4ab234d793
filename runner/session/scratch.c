#include "runner/session/scratch.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"

static char *root;

const char *scratch_token(void) {
    static char token[17];
    uint64_t bits = (uint64_t)clock_now();
    if (!*token) {
        if (getentropy(&bits, sizeof bits) != 0)
            bits ^= (uint64_t)getpid() << 40;
        snprintf(token, sizeof token, "%016" PRIx64, bits);
    }
    return token;
}

char *scratch_unmade_path(const char *prefix) {
    const char *chosen = getenv("TMPDIR");
    AUTO_FREE char *folder = chosen && file_is_folder(chosen) ? realpath(chosen, NULL) : NULL;
    return xformat("%s/%s-%.10s", folder ? folder : "/tmp", prefix, scratch_token());
}

char *scratch_make(const char *name, Error *error) {
    if (!root) {
        AUTO_FREE char *path = scratch_unmade_path("ostraka");
        if (mkdir(path, S_IRWXU) != 0) {
            error_describe_errno(error, "cannot make the temporary folder %s", path);
            return NULL;
        }
        root = xstrdup(path);
    }
    char *path = xformat("%s/%s", root, name);
    if (mkdir(path, S_IRWXU) == 0)
        return path;
    error_describe_errno(error, "cannot make the temporary folder %s", path);
    free(path);
    return NULL;
}

void scratch_remove(void) {
    if (root)
        file_remove_tree(root);
    free(root);
    root = NULL;
}
