#include "runner/trials/workspace.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "platform/overlay.h"
#include "runner/files/target.h"
#include "runner/session/scratch.h"
#include "runner/trials/mirror.h"

enum {
    LEVELS_LINKED = 2
};

/* Adds a folder unless one that holds it is there, in place of any that it holds. */
static void add_folder(Workspace *workspace, Strings *folders, const char *path) {
    AUTO_FREE char *real = path && file_is_folder(path) ? realpath(path, NULL) : NULL;
    vec_each (folder, folders)
        if (!real || path_within(real, *folder))
            return;
    size_t kept = 0;
    vec_each (folder, folders)
        if (!path_within(*folder, real))
            folders->at[kept++] = *folder;
    folders->count = kept;
    if (real)
        vec_push(folders, names_keep(&workspace->strings, str(real)));
}

static void add_project(Workspace *workspace, const Session *session, Strings *folders) {
    add_folder(workspace, folders, workspace->start_folder);
    add_folder(workspace, folders, session->top);
    vec_each (target, &session->targets) {
        AUTO_FREE char *folder = file_is_folder(*target) ? xstrdup(*target) : path_folder(*target);
        add_folder(workspace, folders, folder);
    }
}

static void add_setting(Workspace *workspace, Setting setting, const char *text) {
    message_encode(&workspace->settings, &(Message){DO_SET, setting, .text = {str(text)}});
}

static bool try_overlay(Workspace *workspace, const Session *session, const char *mount_point,
                        const char *home) {
    AUTO_VEC Strings folders = {0};
    add_folder(workspace, &folders, workspace->work);
    add_project(workspace, session, &folders);
    add_folder(workspace, &folders, home);
    if (!overlay_works(&(Overlay){mount_point, folders}))
        return false;
    vec_each (folder, &folders)
        add_setting(workspace, SET_PRIVATE, *folder);
    add_setting(workspace, SET_TRIAL, mount_point);
    return true;
}

/* A path that the user gave, as it is to be spelt from within the copy. */
static const char *rebased(Workspace *workspace, const char *path) {
    AUTO_FREE char *real = path ? realpath(path, NULL) : NULL;
    const char *within = real ? path_within(real, workspace->start_folder) : NULL;
    if (!real)
        return path;
    return names_keep(&workspace->strings, str(!within ? real : *within ? within : "."));
}

/* Paths into the project, as in PYTHONPATH and PWD, must lead into the copy. */
static void rebase_environment(const char *project, const char *copy) {
    for (size_t i = 0; environ[i]; i++) {
        Str rest = str(environ[i]), name;
        str_next(&rest, '=', &name);
        AUTO_FREE char *variable = str_copy(name);
        AUTO_BUF Buf value = {0};
        bool has_moved = false;
        for (Str part; str_next(&rest, ':', &part); buf_add_text(&value, rest.length ? ":" : "")) {
            AUTO_FREE char *path = str_copy(part);
            const char *within = path_within(path, project);
            buf_format(&value, "%s%s%s", within ? copy : path, within && *within ? "/" : "",
                       within ? within : "");
            has_moved |= within != NULL;
        }
        if (has_moved && strcmp(variable, "TMPDIR") != 0 &&
            !str_starts_with(name, "OSTRAKA_OUTPUT"))
            setenv(variable, buf_text(&value), 1);
    }
}

/* So that a path such as ../shared still leads somewhere. */
static void link_surroundings(const char *project, const char *copy) {
    AUTO_FREE char *real = xstrdup(project), *ours = xstrdup(copy);
    for (int level = 0; level < LEVELS_LINKED && strrchr(real, '/') != real; level++) {
        *strrchr(real, '/') = *strrchr(ours, '/') = '\0';
        mirror_link_neighbours(real, ours);
    }
}

static bool enter_copy(Workspace *workspace, Session *session, Error *error) {
    AUTO_FREE char *scratch = path_folder(workspace->work);
    const char *project = workspace->start_folder;
    /* It keeps the project's path, which relative ones may depend on. */
    AUTO_FREE char *copy = xformat("%s/project%s", workspace->work, project);
    vec_each (target, &session->targets)
        *target = rebased(workspace, *target);
    session->top = rebased(workspace, session->top);
    session->real_project = project;
    if (!folder_create(copy, error) ||
        !mirror(project, copy, (MirrorRule){scratch, project, copy}, error))
        return false;
    link_surroundings(project, copy);
    rebase_environment(project, copy);
    return chdir(copy) == 0 || error_set_errno(error, "cannot enter %s", copy);
}

static bool set_variables(const Workspace *workspace, Session *session, Error *error) {
    AUTO_FREE char *temporary = xformat("%s/tmp", workspace->work);
    free(session->output_dir);
    session->output_dir = xformat("%s/ostraka-output", temporary);
    setenv("TMPDIR", temporary, 1);
    setenv("OSTRAKA_OUTPUT_DIR", session->output_dir, 1);
    return folder_create(temporary, error);
}

bool workspace_open(Workspace *workspace, Session *session, Error *error) {
    if (!(workspace->start_folder = getcwd(NULL, 0)))
        return error_set_errno(error, "cannot find the working directory");
    AUTO_FREE char *mount_point = scratch_make("view", error);
    if (!mount_point || !(workspace->work = scratch_make("work", error)) ||
        !set_variables(workspace, session, error))
        return false;
    if (!session->options->no_overlay &&
        (try_overlay(workspace, session, mount_point, getenv("HOME")) ||
         try_overlay(workspace, session, mount_point, NULL)))
        return true;
    add_setting(workspace, SET_PRIVATE, workspace->work);
    add_setting(workspace, SET_TRIAL, "");
    workspace->isolation =
        mirror_is_affordable(workspace->start_folder) ? ISOLATION_COPY : ISOLATION_TMPDIR;
    return (workspace->pristine = scratch_make("pristine", error)) &&
           (workspace->isolation != ISOLATION_COPY || enter_copy(workspace, session, error));
}

bool workspace_freeze(Workspace *workspace, Error *error) {
    return !workspace->pristine ||
           mirror(workspace->work, workspace->pristine, (MirrorRule){0}, error);
}

static void note_restored(const char *path, FileChange change, void *restored) {
    AUTO_FREE char *copy = getcwd(NULL, 0);
    const char *temporary = path_within(path, getenv("TMPDIR"));
    const char *in_project = copy ? path_within(path, copy) : NULL;
    char *shown =
        temporary ? xformat("$TMPDIR/%s", temporary) : xstrdup(in_project ? in_project : path);
    vec_push((RestoredFiles *)restored, (RestoredFile){shown, change});
}

bool workspace_restore(const Workspace *workspace, RestoredFiles *restored, Error *error) {
    MirrorRule rule = {.note = note_restored, .context = restored};
    return !workspace->pristine || mirror(workspace->pristine, workspace->work, rule, error);
}

void restored_files_release(RestoredFiles *restored) {
    vec_each (file, restored)
        free(file->name);
    vec_release(restored);
}

void workspace_close(Workspace *workspace) {
    if (workspace->start_folder && chdir(workspace->start_folder) != 0)
        abort(); /* the results would be written into the scratch folder, and lost */
    buf_release(&workspace->settings);
    names_release(&workspace->strings);
    free(workspace->work);
    free(workspace->pristine);
    free(workspace->start_folder);
    *workspace = (Workspace){0};
}
