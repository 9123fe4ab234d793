#include "core/ids/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/ids/id.h"

enum {
    READ_SIZE = 64 * 1024,
    INPUT_LIMIT_GIB = 2,
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool read_to_end(Buf *content, int fd, const char *name, Error *error) {
    const size_t limit = (size_t)INPUT_LIMIT_GIB << 30;
    struct stat status;
    size_t size = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    while (MAX(size, content->length) <= limit) {
        buf_reserve(content, READ_SIZE + (content->length ? 0 : size));
        char *end = content->at + content->length;
        ssize_t length = read(fd, end, content->capacity - content->length - 1);
        if (length < 0 && errno == EINTR)
            continue;
        if (length < 0)
            return error_set_errno(error, "cannot read %s", name);
        content->length += (size_t)length;
        end[length] = '\0';
        if (length == 0)
            return true;
    }
    return error_set(error, "%s is larger than the limit of %d GiB", name, INPUT_LIMIT_GIB);
}

bool input_read(Buf *content, const char *path, Error *error) {
    if (strcmp(path, "-") == 0)
        return read_to_end(content, STDIN_FILENO, input_name(path), error);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set_errno(error, "cannot read %s", path);
    bool complete = read_to_end(content, fd, path, error);
    close(fd);
    return complete;
}

Str input_skip_blanks(Str text) {
    while (text.length) {
        char byte = *text.at;
        size_t skipped = byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
        if (byte == *byte_order_mark && str_starts_with(text, byte_order_mark))
            skipped = strlen(byte_order_mark);
        if (!skipped)
            break;
        text = (Str){text.at + skipped, text.length - skipped};
    }
    return text;
}

static bool is_text(Str bytes) {
    return !memchr(bytes.at, '\0', bytes.length) && text_is_utf8(bytes);
}

bool lines_open(Lines *lines, const char *name, Str content, Error *error) {
    bool has_returns = memchr(content.at, '\r', content.length);
    *lines = (Lines){name, content, content, {content.at, 0}, has_returns};
    if (is_text(content))
        return true;
    while (lines_next(lines) && is_text(lines->line))
        continue;
    return lines_refuse(lines, xstrdup("this is not UTF-8 text; save the file as UTF-8"), error);
}

static size_t line_length(const Lines *lines, Str text) {
    if (!lines->has_returns) {
        const char *end = memchr(text.at, '\n', text.length);
        return end ? (size_t)(end - text.at) : text.length;
    }
    size_t length = 0;
    while (length < text.length && text.at[length] != '\n' && text.at[length] != '\r')
        length++;
    return length;
}

bool lines_next(Lines *lines) {
    Str rest = input_skip_blanks(lines->rest);
    if (!rest.length)
        return false;
    size_t length = line_length(lines, rest), taken = MIN(length + 1, rest.length);
    lines->line = str_trim((Str){rest.at, length});
    lines->rest = (Str){rest.at + taken, rest.length - taken};
    return true;
}

bool lines_refuse(const Lines *lines, char *cause, Error *error) {
    size_t number = 1;
    for (const char *byte = lines->whole.at; byte < lines->line.at; byte++)
        number += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
    error_set(error, "%s:%zu: %s", lines->name, number, cause);
    free(cause);
    return false;
}

bool lines_check_id(const Lines *lines, Str id, Error *error) {
    return id.length <= ID_MAX_LENGTH ||
           lines_refuse(lines, xformat("an id may have at most %d bytes", ID_MAX_LENGTH), error);
}
