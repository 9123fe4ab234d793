/* What a path that ostraka was told to write really leads to. */
#pragma once

#include "core/base/error.h"

typedef enum {
    TARGET_ABSENT,
    TARGET_FILE,
    TARGET_STREAM,     /* a character device or a pipe */
    TARGET_DESCRIPTOR, /* one of this process's own, such as /dev/stdout, whatever it is open on */
} TargetKind;

typedef struct {
    TargetKind kind;
    char *path; /* owned; links are followed, so that writing replaces a file and keeps the link */
    int fd;     /* of a TARGET_DESCRIPTOR */
} Target;

#define AUTO_TARGET AUTO(target_release)

/* Refuses what is none of those kinds. */
bool target_find(Target *target, const char *path, Error *error);
void target_release(Target *target);

/* Whether both exist, and are the same file or folder. */
bool path_is_same(const char *a, const char *b);
/* The folder that holds `path`, which the caller frees. */
char *path_folder(const char *path);
/* As mkdir -p. */
bool folder_create(const char *folder, Error *error);
