#include "runner/trials/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

#define SIZE_LIMIT (INT64_C(1) << 30)

enum {
    COST_OF_A_FILE = 8192,
    NEIGHBOUR_LIMIT = 200, /* a folder with more is a dumping ground, not a repository */
};

static bool is_linked_instead(const char *path) {
    const char *name = basename(path);
    return !strcmp(name, ".git") || !strcmp(name, ".hg") || !strcmp(name, "node_modules") ||
           file_exists_in(path, "pyvenv.cfg") || file_exists_in(path, "conda-meta");
}

bool mirror_is_affordable(const char *folder) {
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    int64_t size = 0;
    for (FTSENT *entry; tree && size < SIZE_LIMIT && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && entry->fts_level && is_linked_instead(entry->fts_path))
            fts_set(tree, entry, FTS_SKIP);
        size += COST_OF_A_FILE + (entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0);
    }
    if (tree)
        fts_close(tree);
    return size < SIZE_LIMIT;
}

static bool copy_file(const char *from, const char *to, const struct stat *facts) {
    AUTO_CLOSE int source = open(from, O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    char chunk[65536];
    ssize_t length = copy < 0 ? -1 : 0;
    /* What the user may not read stays an empty file that nobody may. */
    while (source >= 0 && copy >= 0 && (length = read(source, chunk, sizeof chunk)) > 0)
        if (write(copy, chunk, (size_t)length) != length)
            return false;
    return length == 0 && fchmod(copy, source < 0 ? 0 : facts->st_mode & ACCESSPERMS) == 0 &&
           futimens(copy, (struct timespec[]){facts->st_atim, facts->st_mtim}) == 0;
}

static bool copy_link(const char *from, const char *to, MirrorRule rule) {
    char target[PATH_MAX] = "";
    if (readlink(from, target, sizeof target - 1) < 0)
        return false;
    const char *within = rule.project ? path_within(target, rule.project) : NULL;
    AUTO_FREE char *moved = within ? xformat("%s/%s", rule.copy, within) : NULL;
    return symlink(moved ? moved : target, to) == 0;
}

static bool is_alike(const struct stat *a, const struct stat *b) {
    if (S_ISDIR(a->st_mode) || S_ISDIR(b->st_mode))
        return S_ISDIR(a->st_mode) && S_ISDIR(b->st_mode);
    return (a->st_mode & (S_IFMT | ACCESSPERMS)) == (b->st_mode & (S_IFMT | ACCESSPERMS)) &&
           a->st_size == b->st_size &&
           (!S_ISREG(a->st_mode) ||
            (a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec));
}

static void note_change(MirrorRule rule, const char *path, bool was_there, bool is_there) {
    if (rule.note && !strstr(path, "__pycache__"))
        rule.note(path,
                  !was_there ? FILE_CREATED
                  : is_there ? FILE_CHANGED
                             : FILE_DELETED,
                  rule.context);
}

static bool mirror_entry(const char *from, const char *to, MirrorRule rule, Error *error) {
    struct stat theirs, ours;
    bool is_wanted = lstat(from, &theirs) == 0 && !(rule.skip && !strcmp(from, rule.skip));
    bool exists = lstat(to, &ours) == 0;
    if (is_wanted && S_ISDIR(theirs.st_mode) && is_linked_instead(from))
        return exists || symlink(from, to) == 0 || error_set_errno(error, "cannot link %s", to);
    if (!is_wanted || !exists || !is_alike(&theirs, &ours)) {
        note_change(rule, to, is_wanted, exists);
        if (exists)
            file_remove_tree(to);
        bool is_made = !is_wanted                ? true
                       : S_ISDIR(theirs.st_mode) ? mkdir(to, S_IRWXU) == 0
                       : S_ISLNK(theirs.st_mode)
                           ? copy_link(from, to, rule)
                           : !S_ISREG(theirs.st_mode) || copy_file(from, to, &theirs);
        if (!is_made)
            return error_set_errno(error, "cannot copy %s for the trials", from);
    }
    return !is_wanted || !S_ISDIR(theirs.st_mode) || mirror(from, to, rule, error);
}

static void add_entries(Names *names, const char *path) {
    DIR *folder = opendir(path);
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            names_add(names, str(entry->d_name));
    if (folder)
        closedir(folder);
}

bool mirror(const char *from, const char *to, MirrorRule rule, Error *error) {
    AUTO_NAMES Names names = {0};
    add_entries(&names, from);
    add_entries(&names, to);
    vec_each (name, &names) {
        AUTO_FREE char *source = xformat("%s/%s", from, name->at);
        AUTO_FREE char *copy = xformat("%s/%s", to, name->at);
        if (!mirror_entry(source, copy, rule, error))
            return false;
    }
    return true;
}

void mirror_link_neighbours(const char *from, const char *to) {
    AUTO_NAMES Names names = {0};
    add_entries(&names, from);
    for (size_t i = 0; names.count <= NEIGHBOUR_LIMIT && i < names.count; i++) {
        AUTO_FREE char *source = xformat("%s/%s", from, names.at[i].at);
        AUTO_FREE char *link = xformat("%s/%s", to, names.at[i].at);
        if (symlink(source, link) != 0 && errno != EEXIST)
            return;
    }
}
