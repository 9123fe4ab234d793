/* Tells the forms of TIMINGS apart, and reads the plain one. */
#include <errno.h>
#include <sys/stat.h>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/ids/lines.h"
#include "core/junit/folder.h"
#include "core/timing/sources.h"

enum {
    QUOTED_LENGTH = 60
};

/* What follows the last space or tab. */
static Str last_word(Str line) {
    size_t gap = line.length;
    while (gap && line.at[gap - 1] != ' ' && line.at[gap - 1] != '\t')
        gap--;
    return (Str){line.at + gap, line.length - gap};
}

static bool add_line(Timings *timings, const Lines *lines, Error *error) {
    Str line = lines->line, number = last_word(line);
    Str id = str_trim((Str){line.at, line.length - number.length});
    Nanos time;
    const char *fault = id.length ? seconds_parse(number, &time) : "is not '<id> <seconds>'";
    if (fault) {
        Str quoted = text_head(number, QUOTED_LENGTH);
        return lines_refuse(lines, xformat("'%.*s' %s", STR_ARGS(quoted), fault), error);
    }
    if (!lines_check_id(lines, id, error))
        return false;
    timings->text.at[id.at - timings->text.at + id.length] = '\0';
    samples_add_borrowed(&timings->tests, id.at, time);
    return true;
}

static bool add_lines(Timings *timings, const char *name, Str content, Error *error) {
    Lines lines;
    if (!lines_open(&lines, name, content, error))
        return false;
    while (lines_next(&lines))
        if (!add_line(timings, &lines, error))
            return false;
    return true;
}

/* An id may start with a bracket too, but not with what follows one in JSON. */
static bool looks_like_json(Str content) {
    Str text = input_skip_blanks(content);
    if (!str_starts_with(text, "{") && !str_starts_with(text, "["))
        return false;
    Str rest = input_skip_blanks((Str){text.at + 1, text.length - 1});
    return !rest.length || strchr("\"'[]{}", *rest.at);
}

/* An id such as <lambda> starts as XML does. */
static bool starts_with_timing(Str content) {
    Str text = input_skip_blanks(content);
    Nanos time;
    text.length = strcspn(text.at, "\r\n");
    return !seconds_parse(last_word(str_trim(text)), &time);
}

static bool add_content(Timings *timings, const char *name, Error *error) {
    Str content = buf_str(&timings->text);
    if (looks_like_xml(content) &&
        (!starts_with_timing(content) || strstr(content.at, "<testsuite")))
        return timings_add_report(timings, (XmlSource){name, content}, error);
    if (looks_like_json(content))
        return timings_add_durations(timings, name, content, error);
    return add_lines(timings, name, content, error);
}

static bool add_folder(Timings *timings, const char *path, bool may_be_empty, Error *error) {
    AUTO_REPORT_FILES ReportFiles files = {0};
    if (!report_files_list(&files, path, error))
        return false;
    if (!files.count && !may_be_empty)
        return error_set(error, "%s holds no report (*.xml)", path);
    vec_each (file, &files)
        if (!timings_add_report(timings, (XmlSource){*file}, error))
            return false;
    return true;
}

static bool add_path(Timings *timings, const char *path, bool may_be_absent, Error *error) {
    struct stat status;
    if (strcmp(path, "-") != 0) {
        bool exists = stat(path, &status) == 0;
        if (!exists && errno == ENOENT && may_be_absent)
            return true;
        if (exists && S_ISDIR(status.st_mode))
            return add_folder(timings, path, may_be_absent, error);
    }
    return input_read(&timings->text, path, error) && add_content(timings, input_name(path), error);
}

static Timings *settled_if(bool complete, Timings *timings) {
    if (!complete) {
        timings_free(timings);
        return NULL;
    }
    timings_settle(timings);
    return timings;
}

Timings *timings_read(const char *path, bool may_be_absent, Error *error) {
    Timings *timings = xcalloc(1, sizeof *timings);
    return settled_if(add_path(timings, path, may_be_absent, error), timings);
}

typedef struct {
    const char *timings_path, *list_path;
    Timings *timings;
    IdList *list;
    Error timings_error, list_error;
} Inputs;

static void read_input(void *context, size_t which, UNUSED size_t end) {
    Inputs *inputs = context;
    if (which == 0)
        inputs->timings = timings_read(inputs->timings_path, false, &inputs->timings_error);
    else if (id_list_read(inputs->list, inputs->list_path, &inputs->list_error))
        ids_sort(&inputs->list->ids);
}

Timings *timings_read_with_list(const char *path, const char *list_path, IdList *list,
                                Error *error) {
    if (list_path && strcmp(path, "-") == 0 && strcmp(list_path, "-") == 0) {
        error_set(error, "the timings and the list cannot both be standard input");
        return NULL;
    }
    Inputs inputs = {path, list_path, NULL, list};
    xml_prepare_threads();
    parallel_for(list_path ? 2 : 1, 1, read_input, &inputs);
    if (inputs.timings && !inputs.list_error.message)
        return inputs.timings;
    error_set(error, "%s", (inputs.timings ? inputs.list_error : inputs.timings_error).message);
    error_release(&inputs.timings_error);
    error_release(&inputs.list_error);
    timings_free(inputs.timings);
    return NULL;
}

Timings *timings_parse(const char *name, Str content, Error *error) {
    Timings *timings = xcalloc(1, sizeof *timings);
    buf_add_str(&timings->text, content);
    return settled_if(add_content(timings, name, error), timings);
}
