/* Private views of folders, so that what one trial writes reaches neither the user's files nor
 * the next trial. Linux only: a mount namespace, overlayfs and tmpfs. */
#pragma once

#include "core/base/error.h"
#include "core/base/vec.h"

typedef struct {
    const char *mount_point; /* an empty folder of ours, where the private writes are held */
    Strings folders;         /* absolute, and none inside another; repeats count once */
} Overlay;

/* Gives the calling process, which has one thread, and its descendants a private view of each
 * folder at its usual path, the working directory included. A view that it inherited from an
 * earlier call is dropped first. It works without privileges where user namespaces are allowed. */
bool overlay_enter(const Overlay *overlay, Error *error);
/* Whether overlay_enter works here and hides nothing (such as a mount inside a folder); tried in
 * a child process, which is waited for. */
bool overlay_works(const Overlay *overlay);

typedef enum {
    FILE_CREATED,
    FILE_CHANGED,
    FILE_DELETED,
} FileChange;

static inline const char *file_state_before(FileChange change) {
    return change == FILE_CREATED ? "absent" : "present";
}

static inline const char *file_state_after(FileChange change) {
    return change == FILE_CREATED ? "created" : change == FILE_CHANGED ? "changed" : "deleted";
}

/* Within a view: reports each path that differs from the real folder, Python's bytecode caches
 * aside. A new folder is reported once, without its contents. */
void overlay_changes(const Overlay *overlay,
                     void (*visit)(const char *path, FileChange change, void *context),
                     void *context);
/* Within a view: makes a path that overlay_changes reported what it is in the real folder. */
bool overlay_undo(const Overlay *overlay, const char *path);
