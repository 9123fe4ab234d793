/* A list is refused with its line, or gives clean ids that survive being saved and sorted. */
#include <assert.h>

#include "core/base/text.h"
#include "core/ids/list.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    AUTO_ID_LIST IdList list = {0}, saved = {0};
    AUTO_ERROR Error error = {0};
    buf_add(&list.storage, data, size);
    if (!id_list_parse(&list, "list", &error)) {
        assert(str_starts_with(str(error.message), "list:"));
        return 0;
    }
    assert(text_is_utf8((Str){data, size}));
    vec_each (id, &list.ids) {
        assert(**id && !strpbrk(*id, "\r\n") && str_equal(str(*id), str_trim(str(*id))));
        buf_format(&saved.storage, "%s\r\n", *id);
    }
    assert(id_list_parse(&saved, "saved", &error) && saved.ids.count == list.ids.count);
    for (size_t i = 0; i < list.ids.count; i++)
        assert(strcmp(list.ids.at[i], saved.ids.at[i]) == 0);
    ids_sort(&list.ids);
    ids_drop_repeats(&list.ids);
    for (size_t i = 1; i < list.ids.count; i++)
        assert(strcmp(list.ids.at[i - 1], list.ids.at[i]) < 0);
    return 0;
}
