#include "python/worker/problem.h"

#include "python/worker/trial.h"

#include "core/base/file.h"
#include "core/base/random.h"
#include "platform/overlay.h"
#include "python/state/state.h"
#include "python/worker/logs.h"
#include "python/worker/settings.h"
#include "python/worker/touches.h"

#define FILE_PREFIX "file "

static Overlay overlay;
static Names files_at_snapshot, shown_files;
static Strings real_files; /* parallel to `shown_files` */

void trial_enter(void) {
    const char *mount_point = settings.text[SET_TRIAL];
    overlay = (Overlay){*mount_point ? mount_point : NULL, settings.private_folders};
    AUTO_ERROR Error error = {0};
    if (overlay.mount_point && !overlay_enter(&overlay, &error)) {
        PyErr_SetString(PyExc_OSError, error.message);
        problem_fatal("give a trial its own view of the files");
    }
    logs_reopen();
    touches_start();
}

void trial_leave(void) {
    if (logs_have_grown())
        touches_note_write();
}

void trial_jitter(int64_t seed) {
    enum {
        GRAIN = 16,
        LARGEST_POOLED = 512,
        MOST_BLOCKS = 16
    };
    Random random = {(uint64_t)seed};
    /* They are never freed, and nor is anything else when a trial ends. */
    for (size_t size = GRAIN; size <= LARGEST_POOLED; size += GRAIN)
        for (uint64_t blocks = random_below(&random, MOST_BLOCKS); blocks; blocks--)
            PyObject_Malloc(size);
}

static void note_file(const char *path, UNUSED FileChange change, void *paths) {
    names_add(paths, str(path));
}

bool trial_wrote_files(void) {
    AUTO_NAMES Names paths = {0};
    if (overlay.mount_point)
        overlay_changes(&overlay, note_file, &paths);
    return paths.count || touches_any() || logs_have_grown();
}

/* A path that is the same in every run, although scratch folders are not. */
static char *shown_name(const char *path) {
    static const char *const variables[] = {"TMPDIR", "HOME"};
    const char *relative = settings_relative(path);
    for (size_t i = 0; relative == path && i < COUNT_OF(variables); i++) {
        const char *folder = getenv(variables[i]);
        const char *within = folder ? path_within(path, folder) : NULL;
        if (within)
            return xformat(FILE_PREFIX "$%s/%s", variables[i], within);
    }
    return xformat(FILE_PREFIX "%s", relative);
}

static void send_file(const char *path, FileChange change, UNUSED void *context) {
    if (names_find(&files_at_snapshot, str(path)) != NO_INDEX)
        return;
    AUTO_FREE char *name = shown_name(path);
    if (names_add(&shown_files, str(name)) == real_files.count)
        vec_push(&real_files, xstrdup(path));
    SEND(ON_CHANGE, CHANGE_UNDOABLE,
         .text = {str(name), str(file_state_before(change)), str(file_state_after(change))});
}

static void send_changes(void) {
    size_t count;
    const StateChange *changes = state_diff(&count);
    for (const StateChange *change = changes; count--; change++)
        SEND(ON_CHANGE,
             (change->undoable ? CHANGE_UNDOABLE : 0) | (change->harmless ? CHANGE_HARMLESS : 0),
             .text = {str(change->path), str(change->before), str(change->after)});
    if (overlay.mount_point)
        overlay_changes(&overlay, send_file, NULL);
}

static void undo(Str path) {
    uint32_t file = names_find(&shown_files, path);
    if (file == NO_INDEX)
        state_undo(path);
    else
        overlay_undo(&overlay, real_files.at[file]);
}

void trial_act(Action action, uint32_t position, Str path) {
    activity_begin(ACTIVITY_STATE, position, str(""));
    if (action == ACTION_SNAPSHOT) {
        state_snapshot();
        if (overlay.mount_point)
            overlay_changes(&overlay, note_file, &files_at_snapshot);
    } else if (action == ACTION_DIFF) {
        send_changes();
    } else {
        undo(path);
    }
    activity_end(0);
}
