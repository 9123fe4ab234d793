#include "runner/ci/annotation.h"

#include <stdio.h>

#include "core/base/text.h"
#include "runner/ci/system.h"

enum {
    TITLE_LIMIT = 250,
    MESSAGE_LIMIT = 4000,
};

static void add_escaped(Buf *out, Str raw, size_t limit, const char *special) {
    AUTO_BUF Buf clean = {0};
    text_clean(&clean, text_head(raw, limit));
    Str text = text_head(buf_str(&clean), limit);
    for (const char *at = text.at; at < text.at + text.length; at++) {
        if (strchr(special, *at))
            buf_format(out, "%%%02X", *at);
        else
            buf_add_char(out, *at);
        if (strncmp(at, "##[", 3) == 0) /* the older form of a command */
            buf_add_char(out, '\\');
    }
}

static void add_property(Buf *out, const char *name, Str value, size_t limit) {
    buf_format(out, "%s=", name);
    add_escaped(out, value, limit, "%\n:,");
}

/* GitHub counts paths from the top of the checkout, wherever the step runs. */
static char *path_in_workspace(Str file) {
    char *given = str_copy(file);
    const char *workspace = ci_variable("GITHUB_WORKSPACE");
    AUTO_FREE char *top = workspace ? realpath(workspace, NULL) : NULL;
    AUTO_FREE char *real = realpath(given, NULL);
    if (!top || !real || !str_starts_with(str(real), top) || real[strlen(top)] != '/')
        return given;
    free(given);
    return xstrdup(real + strlen(top) + 1);
}

void annotation_print(Annotation annotation) {
    AUTO_BUF Buf line = {0};
    buf_format(&line, "::%s ", annotation.level);
    if (annotation.file.length) {
        AUTO_FREE char *path = path_in_workspace(annotation.file);
        add_property(&line, "file", str(path), MESSAGE_LIMIT);
        if (annotation.line)
            buf_format(&line, ",line=%u", annotation.line);
        buf_add_char(&line, ',');
    }
    add_property(&line, "title", annotation.title, TITLE_LIMIT);
    buf_add_text(&line, "::");
    add_escaped(&line, annotation.message, MESSAGE_LIMIT, "%\n");
    fprintf(stderr, "%s\n", buf_text(&line));
}
