#include "platform/overlay_view.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <mntent.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    FIRST_HELD_FD = 200 /* leaves the low numbers as tests would find them */
};

/* A descriptor that a test may close, and whose number it may then reuse. */
typedef struct {
    int fd;
    dev_t device;
    ino_t inode;
} Held;

typedef struct {
    char *folder;
    Held real, writes;
} View;

static VEC(View) views;
static char *mounted_store;
static bool in_user_namespace;

void overlay_close(const int *fd) {
    if (*fd >= 0)
        close(*fd);
}

static Held hold(int fd) {
    struct stat status = {0};
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_HELD_FD);
    if (copy < 0)
        copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    fstat(fd, &status);
    return (Held){copy, status.st_dev, status.st_ino};
}

static bool is_held(Held held) {
    struct stat status;
    return !fstat(held.fd, &status) && status.st_dev == held.device && status.st_ino == held.inode;
}

static void let_go(Held held) {
    if (is_held(held))
        close(held.fd);
}

Names overlay_folders(const Overlay *overlay) {
    Names folders = {0};
    vec_each (folder, &overlay->folders)
        names_add(&folders, str(*folder));
    return folders;
}

bool overlay_layers(const char *folder, Layers *layers) {
    vec_each (view, &views) {
        if (strcmp(view->folder, folder) == 0) {
            *layers = (Layers){view->real.fd, view->writes.fd};
            return is_held(view->real) && is_held(view->writes);
        }
    }
    return false;
}

void overlay_list(int parent, const char *path, Names *names) {
    int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        overlay_close(&fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            names_add(names, str(entry->d_name));
    closedir(folder);
}

void overlay_use_privileges(bool use) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    /* Root passes over permissions outside the view too. */
    if (!in_user_namespace || geteuid() == 0 || syscall(SYS_capget, &header, sets))
        return;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        sets[i].effective = use ? sets[i].permitted : 0;
    syscall(SYS_capset, &header, sets);
}

static bool write_setting(const char *path, const char *text) {
    AUTO_FD int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, text, strlen(text)) >= 0;
}

static bool enter_user_namespace(void) {
    AUTO_FREE char *user = xformat("%u %u 1", geteuid(), geteuid());
    AUTO_FREE char *group = xformat("%u %u 1", getegid(), getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS))
        return false;
    in_user_namespace = true;
    return write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

static bool enter_namespace(Error *error) {
    if (unshare(CLONE_NEWNS) && (errno != EPERM || !enter_user_namespace()))
        return error_set_errno(error, "cannot make a mount namespace");
    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
        return error_set_errno(error, "cannot make mounts private");
    return true;
}

static bool drop_views(Error *error) {
    for (; views.count; views.count--) {
        View *view = vec_last(&views);
        if (umount2(view->folder, MNT_DETACH))
            return error_set_errno(error, "cannot leave the view of %s", view->folder);
        let_go(view->real);
        let_go(view->writes);
        free(view->folder);
    }
    if (mounted_store && umount2(mounted_store, MNT_DETACH))
        return error_set_errno(error, "cannot unmount %s", mounted_store);
    free(mounted_store);
    mounted_store = NULL;
    return true;
}

/* Overlayfs marks replaced and renamed folders with extended attributes. Only trusted ones may
 * record a renaming; with none at all, it would mount and then fail ordinary operations. */
static const char *marking_option(int store) {
    if (!fsetxattr(store, "trusted.ostraka", "", 0, 0))
        return "redirect_dir=on";
    return fsetxattr(store, "user.ostraka", "", 0, 0) ? NULL : "userxattr";
}

static int make_folder(int store, const char *kind) {
    AUTO_FREE char *name = xformat("%s-%zu", kind, views.count);
    if (mkdirat(store, name, S_IRWXU) || fchmodat(store, name, S_IRWXU, 0))
        return -1;
    return openat(store, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The top of a view takes its owner, mode and times from the upper layer. */
static bool imitate(int writes, int real) {
    struct stat status;
    if (fstat(real, &status))
        return false;
    /* A user namespace cannot name other owners. */
    if (fchown(writes, status.st_uid, status.st_gid) && errno != EINVAL && errno != EPERM)
        return false;
    return !fchmod(writes, status.st_mode & ALLPERMS) &&
           !futimens(writes, (struct timespec[]){status.st_atim, status.st_mtim});
}

static bool add_view(const char *folder, int store, const char *marking) {
    AUTO_FD int real = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (real < 0)
        return false;
    AUTO_FD int writes = make_folder(store, "writes");
    AUTO_FD int work = make_folder(store, "work");
    /* Descriptors need no escaping, and reach a store that an earlier view has covered. */
    AUTO_FREE char *options = xformat("lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,"
                                      "workdir=/proc/self/fd/%d,index=off,metacopy=off,%s",
                                      real, writes, work, marking);
    if (writes < 0 || work < 0 || !imitate(writes, real) ||
        mount("ostraka", folder, "overlay", 0, options))
        return false;
    vec_push(&views, (View){xstrdup(folder), hold(real), hold(writes)});
    return true;
}

static bool add_views(const Overlay *overlay, Error *error) {
    if (mount("ostraka", overlay->mount_point, "tmpfs", 0, "mode=700"))
        return error_set_errno(error, "cannot mount a tmpfs on %s", overlay->mount_point);
    mounted_store = xstrdup(overlay->mount_point);
    AUTO_FD int store = open(overlay->mount_point, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const char *marking = store < 0 ? NULL : marking_option(store);
    if (!marking)
        return error_set_errno(error, "cannot set extended attributes on a tmpfs");
    AUTO_NAMES Names folders = overlay_folders(overlay);
    vec_each (folder, &folders)
        if (!add_view(folder->at, store, marking))
            return error_set_errno(error, "cannot make a private view of %s", folder->at);
    return true;
}

bool overlay_enter(const Overlay *overlay, Error *error) {
    /* A working directory that was deleted stays so: nothing can be written there. */
    AUTO_FREE char *working = getcwd(NULL, 0);
    overlay_use_privileges(true);
    bool entered = enter_namespace(error) && drop_views(error) && add_views(overlay, error);
    if (entered && working && chdir(working))
        entered = error_set_errno(error, "cannot return to %s", working);
    overlay_use_privileges(false);
    return entered;
}

static bool has_mount_inside(const char *folder) {
    AUTO_FREE char *real = realpath(folder, NULL);
    FILE *mounts = real && strcmp(real, "/") != 0 ? setmntent("/proc/self/mounts", "re") : NULL;
    if (!mounts)
        return true;
    AUTO_FREE char *prefix = xformat("%s/", real);
    bool found = false;
    for (const struct mntent *entry; !found && (entry = getmntent(mounts));)
        found = str_starts_with(str(entry->mnt_dir), prefix);
    endmntent(mounts);
    return found;
}

/* In a user namespace, overlayfs cannot copy up what another user or group owns. A sticky folder,
 * such as /tmp, is for new files. */
static bool is_shared_with_others(const char *folder) {
    struct stat status;
    return !stat(folder, &status) && !(status.st_mode & S_ISVTX) && !access(folder, W_OK) &&
           (status.st_uid != geteuid() || status.st_gid != getegid());
}

static bool try_out(const Overlay *overlay) {
    bool shared = false;
    vec_each (folder, &overlay->folders) {
        if (has_mount_inside(*folder))
            return false;
        shared |= is_shared_with_others(*folder);
    }
    AUTO_ERROR Error error = {0};
    return overlay_enter(overlay, &error) && !(shared && in_user_namespace);
}

bool overlay_works(const Overlay *overlay) {
    pid_t child = fork();
    if (child == 0)
        _exit(try_out(overlay) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}
