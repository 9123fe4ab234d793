#include "core/junit/folder.h"

#include <dirent.h>

#include "core/base/buf.h"

static int is_report(const struct dirent *entry) {
    return entry->d_name[0] != '.' && str_ends_with(str(entry->d_name), ".xml");
}

bool report_files_list(ReportFiles *files, const char *folder, Error *error) {
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_report, versionsort);
    if (count < 0)
        return error_set_errno(error, "cannot read the folder %s", folder);
    for (int i = 0; i < count; i++) {
        vec_push(files, path_in_folder(folder, entries[i]->d_name));
        free(entries[i]);
    }
    return true;
}

bool report_files_hold(const ReportFiles *files, const char *name, const char *except) {
    vec_each (file, files)
        if (strcmp(path_file_name(*file), name) == 0 && strcmp(*file, except) != 0)
            return true;
    return false;
}

void report_files_remove(ReportFiles *files, size_t index) {
    free(files->at[index]);
    files->count--;
    memmove(files->at + index, files->at + index + 1, (files->count - index) * sizeof *files->at);
}

void report_files_release(ReportFiles *files) {
    vec_each (file, files)
        free(*file);
    vec_release(files);
}

unsigned long report_file_shard(const char *path) {
    const char *name = path_file_name(path);
    if (!str_starts_with(str(name), "shard-"))
        return NOT_A_SHARD;
    name += strlen("shard-");
    size_t digits = strspn(name, "0123456789");
    return digits && strcmp(name + digits, ".xml") == 0 ? strtoul(name, NULL, 10) : NOT_A_SHARD;
}

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_in_folder(const char *folder, const char *name) {
    return xformat("%s%s%s", folder, str_ends_with(str(folder), "/") ? "" : "/", name);
}
