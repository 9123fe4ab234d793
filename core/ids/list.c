#include "core/ids/list.h"

#include "core/ids/lines.h"

bool id_list_read(IdList *list, const char *path, Error *error) {
    return input_read(&list->storage, path, error) && id_list_parse(list, input_name(path), error);
}

bool id_list_parse(IdList *list, const char *name, Error *error) {
    Lines lines;
    if (!lines_open(&lines, name, buf_str(&list->storage), error))
        return false;
    AUTO_VEC Indexes lengths = {0};
    while (lines_next(&lines)) {
        if (!lines_check_id(&lines, lines.line, error))
            return false;
        vec_push(&list->ids, lines.line.at);
        vec_push(&lengths, (uint32_t)lines.line.length);
    }
    /* Only now are line endings overwritten, since a refusal counts them. */
    for (size_t i = 0; i < lengths.count; i++)
        list->storage.at[list->ids.at[i] - list->storage.at + lengths.at[i]] = '\0';
    return true;
}

void id_list_release(IdList *list) {
    vec_release(&list->ids);
    buf_release(&list->storage);
}
