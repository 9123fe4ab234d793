#include "runner/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/ids/lines.h"
#include "core/junit/folder.h"
#include "core/junit/xml_in.h"
#include "runner/files/printer.h"
#include "runner/files/target.h"

enum {
    SNIFFED_LENGTH = 512,
    TEMPORARY_ATTEMPTS = 1000,
};

static bool starts_with_any_case(Str text, const char *prefix) {
    return text.length >= strlen(prefix) && strncasecmp(text.at, prefix, strlen(prefix)) == 0;
}

static bool is_of_kind(Str start, OutputKind kind) {
    Str text = input_skip_blanks(start);
    bool html = starts_with_any_case(text, "<!doctype html") || starts_with_any_case(text, "<html");
    if (kind == OUTPUT_JSON)
        return str_starts_with(text, "{") || str_starts_with(text, "[");
    return kind == OUTPUT_HTML ? html : !html && looks_like_xml(start);
}

static bool check_replaceable(const char *path, OutputKind kind, Error *error) {
    static const char *const kinds[] = {
        [OUTPUT_XML] = "XML", [OUTPUT_HTML] = "HTML", [OUTPUT_JSON] = "JSON"};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT || error_set_errno(error, "cannot replace %s", path);
    char start[SNIFFED_LENGTH];
    ssize_t length = read(fd, start, sizeof start);
    close(fd);
    if (length == 0 || (length > 0 && is_of_kind((Str){start, (size_t)length}, kind)))
        return true;
    return error_set(error, "will not replace %s, which is not %s; are the arguments in order?",
                     path, kinds[kind]);
}

static bool remove_file(const char *path, Error *error) {
    return unlink(path) == 0 || errno == ENOENT || error_set_errno(error, "cannot remove %s", path);
}

/* Closes `fd`. On failure errno says why. */
static bool write_and_close(int fd, OutputWriter *writer, const void *content) {
    if (fd < 0)
        return false;
    bool written = !writer || writer(fd, content);
    int cause = errno;
    bool closed = close(fd) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

/* Not mkstemp, whose file only its owner could read. */
static int create_temporary(const char *folder, char **path) {
    for (int attempt = 0;; attempt++) {
        free(*path);
        *path = xformat("%s/.ostraka-%ld-%d.tmp", folder, (long)getpid(), attempt);
        int fd = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0 || errno != EEXIST || attempt == TEMPORARY_ATTEMPTS)
            return fd;
    }
}

/* With no writer, this only shows that a file can be made there. */
static bool replace_file(const char *path, OutputWriter *writer, const void *content,
                         Error *error) {
    AUTO_FREE char *folder = path_folder(path), *temporary = NULL;
    if (!folder_create(folder, error))
        return false;
    /* A signal waits until the temporary file is gone. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int fd = create_temporary(folder, &temporary);
    bool done = write_and_close(fd, writer, content) && (!writer || rename(temporary, path) == 0);
    if (!done)
        error_describe_errno(error, "cannot write %s", path);
    if (fd >= 0 && (!done || !writer))
        unlink(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return done;
}

bool output_prepare(const char *path, OutputKind kind, Error *error) {
    AUTO_TARGET Target target = {0};
    if (!path)
        return true;
    if (!target_find(&target, path, error))
        return false;
    if (target.kind == TARGET_DESCRIPTOR)
        return (fcntl(target.fd, F_GETFL) & O_ACCMODE) != O_RDONLY ||
               error_set(error, "cannot write %s: it is open only for reading", path);
    if (target.kind == TARGET_STREAM)
        return access(path, W_OK) == 0 || error_set_errno(error, "cannot write %s", path);
    if (target.kind == TARGET_FILE &&
        !(check_replaceable(path, kind, error) && remove_file(target.path, error)))
        return false;
    return replace_file(target.path, NULL, NULL, error);
}

bool output_write(const char *path, OutputWriter *writer, const void *content, Error *error) {
    AUTO_TARGET Target target = {0};
    if (!path)
        return true;
    if (!target_find(&target, path, error))
        return false;
    if (target.kind == TARGET_ABSENT || target.kind == TARGET_FILE)
        return replace_file(target.path, writer, content, error);
    printer_flush();
    int fd = target.kind == TARGET_DESCRIPTOR ? fcntl(target.fd, F_DUPFD_CLOEXEC, 0)
                                              : open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return write_and_close(fd, writer, content) || error_set_errno(error, "cannot write %s", path);
}

/* The lock lasts until this process ends or locks another folder, and leaves no file. */
static bool lock_folder(const char *folder, Error *error) {
    static int held = -1;
    if (held >= 0)
        close(held);
    held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (held < 0)
        return error_set_errno(error, "cannot open the folder %s", folder);
    /* Any other failure means a file system without locks. */
    return flock(held, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_set(error, "another run is writing its reports to %s", folder);
}

bool output_prepare_reports(const char *folder, Error *error) {
    AUTO_REPORT_FILES ReportFiles files = {0};
    if (!folder_create(folder, error) || !lock_folder(folder, error) ||
        !report_files_list(&files, folder, error))
        return false;
    vec_each (file, &files) {
        if (report_file_shard(*file) == NOT_A_SHARD)
            return error_set(error, "%s is not a shard's report; move it, or use another folder",
                             *file);
        if (!check_replaceable(*file, OUTPUT_XML, error))
            return false;
    }
    vec_each (file, &files)
        if (!remove_file(*file, error))
            return false;
    AUTO_FREE char *first = output_report_path(folder, 0);
    return replace_file(first, NULL, NULL, error);
}

char *output_report_path(const char *folder, unsigned index) {
    AUTO_FREE char *name = xformat("shard-%u.xml", index);
    return path_in_folder(folder, name);
}
