#include "core/junit/attachments.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/junit/folder.h"

#define MARKER "[[ATTACHMENT|"

enum {
    FILE_LIMIT = 50,
    FOLDER_LIMIT = 200,
};

void attachments_defuse(Buf *out, Str output) {
    for (const char *start; (start = memmem(output.at, output.length, "[[", 2));) {
        size_t taken = (size_t)(start - output.at) + 1;
        buf_add(out, output.at, taken);
        output = (Str){output.at + taken, output.length - taken};
        if (str_starts_with(output, "[ATTACHMENT|") || str_starts_with(output, "[PROPERTY|"))
            buf_add_char(out, '\\');
    }
    buf_add_str(out, output);
}

static const char *relative_to(const char *base, const char *path) {
    size_t length = base ? strlen(base) : 0;
    return length && strncmp(path, base, length) == 0 && path[length] == '/' ? path + length + 1
                                                                             : path;
}

/* A name that the marker could not carry unchanged would point at some other file. */
static bool add_marker(Buf *out, const char *path) {
    AUTO_BUF Buf clean = {0};
    text_clean_line(&clean, str(path));
    if (!str_equal(buf_str(&clean), str(path)) || strstr(path, "]]") || strstr(path, "[["))
        return false;
    if (out->length && !str_ends_with(buf_str(out), "\n"))
        buf_add_char(out, '\n');
    buf_format(out, MARKER "%s]]\n", path);
    return true;
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Breadth first, so that the limit cuts the deepest files. Links are never followed. */
void attachments_list(Buf *out, const char *folder) {
    AUTO_FREE char *working_directory = getcwd(NULL, 0);
    AUTO_REPORT_FILES ReportFiles folders = {0};
    vec_push(&folders, xstrdup(folder));
    size_t listed = 0;
    for (size_t next = 0; next < folders.count && listed < FILE_LIMIT; next++) {
        AUTO_FREE struct dirent **entries = NULL;
        int count = scandir(folders.at[next], &entries, is_child, alphasort);
        for (int i = 0; i < count; i++) {
            AUTO_FREE char *path = path_in_folder(folders.at[next], entries[i]->d_name);
            free(entries[i]);
            struct stat status;
            if (listed == FILE_LIMIT || lstat(path, &status) != 0)
                continue;
            if (S_ISREG(status.st_mode))
                listed += add_marker(out, relative_to(working_directory, path));
            else if (S_ISDIR(status.st_mode) && folders.count < FOLDER_LIMIT)
                vec_push(&folders, xstrdup(path));
        }
    }
}

/* The longest folder, with its slash, that both paths start with. */
static Str shared_folder(Str a, Str b) {
    size_t length = 0;
    for (size_t i = 0; i < MIN(a.length, b.length) && a.at[i] == b.at[i]; i++)
        if (a.at[i] == '/')
            length = i + 1;
    return (Str){a.at, length};
}

char *attachments_take(Buf *output) {
    Str text = buf_str(output), folder = {0};
    while (str_ends_with(text, "]]\n")) {
        const char *newline = memrchr(text.at, '\n', text.length - 1);
        size_t start = newline ? (size_t)(newline + 1 - text.at) : 0;
        Str line = {text.at + start, text.length - start};
        if (!str_starts_with(line, MARKER))
            break;
        Str path = {line.at + strlen(MARKER), line.length - strlen(MARKER)};
        folder = shared_folder(path, folder.at ? folder : path);
        text.length = start;
    }
    if (!folder.at)
        return NULL;
    char *copy = str_copy(folder.length ? (Str){folder.at, MAX(folder.length - 1, 1)} : str("."));
    output->length = text.length;
    output->at[text.length] = '\0';
    return copy;
}
