/* pytest-split's .test_durations: node ids such as tests/test_a.py::Class::test_x, and seconds. */
#include <jansson.h>

#include "core/ids/id.h"
#include "core/ids/lines.h"
#include "core/timing/sources.h"

enum {
    ALIAS_LIMIT = 8 /* leading folders that may be above the top level */
};

static Str without_suffix(Str text, const char *suffix) {
    return (Str){text.at, text.length - (str_ends_with(text, suffix) ? strlen(suffix) : 0)};
}

/* Appends the node's dotted form, and returns how many folders lead it. */
static size_t add_dotted(Buf *out, const char *node) {
    const char *rest = strstr(node, "::");
    Str file = {node, rest ? (size_t)(rest - node) : 0};
    rest = node + file.length;
    file = without_suffix(without_suffix(file, ".py"), "/__init__");
    size_t folders = 0;
    for (size_t i = 0; i < file.length; i++) {
        bool separator = file.at[i] == '/' || file.at[i] == '\\';
        buf_add_char(out, separator ? '.' : file.at[i]);
        folders += separator;
    }
    for (; *rest && *rest != '['; rest++) {
        bool separator = rest[0] == ':' && rest[1] == ':';
        buf_add_char(out, separator ? '.' : *rest);
        rest += separator;
    }
    buf_add_text(out, rest);
    return folders;
}

static bool add_node(Timings *timings, const char *name, const char *node, const json_t *seconds,
                     Error *error) {
    if (!node || !*node)
        return error_set(error, "%s: each entry must be a node id and its seconds", name);
    if (!json_is_number(seconds) || json_number_value(seconds) < 0)
        return error_set(error, "%s: the time of %.200s is %s", name, node,
                         json_is_number(seconds) ? "negative" : "not a number");
    AUTO_BUF Buf plain = {0}, id = {0};
    size_t folders = add_dotted(&plain, node);
    id_spell(&id, buf_str(&plain));
    if (id.length > ID_MAX_LENGTH)
        return error_set(error, "%s: an id may have at most %d bytes", name, ID_MAX_LENGTH);
    Nanos time = nanos_from_seconds(json_number_value(seconds));
    Str alias = buf_str(&id), folder;
    samples_add(&timings->tests, alias, time);
    for (size_t i = 0; i < MIN(folders, ALIAS_LIMIT) && str_next(&alias, '.', &folder); i++)
        samples_add(&timings->aliases, alias, time);
    return true;
}

bool timings_add_durations(Timings *timings, const char *name, Str json, Error *error) {
    Lines lines;
    if (!lines_open(&lines, name, json, error))
        return false;
    lines.line = input_skip_blanks(json);
    json_error_t fault;
    json_auto_t *root =
        json_loadb(lines.line.at, lines.line.length, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root) {
        lines.line.at += MAX(fault.position - 1, 0);
        return lines_refuse(&lines, xformat("this is not valid JSON: %s", fault.text), error);
    }
    for (void *entry = json_object_iter(root); entry; entry = json_object_iter_next(root, entry))
        if (!add_node(timings, name, json_object_iter_key(entry), json_object_iter_value(entry),
                      error))
            return false;
    /* The older form is a list of pairs. */
    for (size_t i = 0; i < json_array_size(root); i++) {
        const json_t *pair = json_array_get(root, i);
        const char *node = json_string_value(json_array_get(pair, 0));
        if (!add_node(timings, name, node, json_array_get(pair, 1), error))
            return false;
    }
    return true;
}
