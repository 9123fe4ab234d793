#include "core/base/random.h"
#include "core/ids/list.h"
#include "tests/unit/unit.h"

static const char *const saved_lists[] = {
    "a.b\ncaf\xc3\xa9 x\n",
    "a.b\r\ncaf\xc3\xa9 x",
    "a.b\rcaf\xc3\xa9 x\r",
    "\xef\xbb\xbf\n\n  a.b\t\n \n\xef\xbb\xbf"
    "caf\xc3\xa9 x \r\n\r\n",
};

LOOP_TEST(a_list_reads_the_same_however_it_was_saved, COUNT_OF(saved_lists)) {
    AUTO_ID_LIST IdList list = {0};
    AUTO_ERROR Error error = {0};
    buf_add_text(&list.storage, saved_lists[_i]);
    ck_assert(id_list_parse(&list, "list", &error));
    ck_assert_uint_eq(list.ids.count, 2);
    ck_assert_str_eq(list.ids.at[0], "a.b");
    ck_assert_str_eq(list.ids.at[1], "caf\xc3\xa9 x");
}

TEST(a_refusal_names_the_line) {
    AUTO_ID_LIST IdList list = {0};
    AUTO_ERROR Error error = {0};
    buf_add_text(&list.storage, "a\r\n\r\nb\ncaf\xe9\n");
    ck_assert(!id_list_parse(&list, "list", &error));
    ck_assert_str_eq(error.message, "list:4: this is not UTF-8 text; save the file as UTF-8");
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

LOOP_TEST(ids_sort_as_strcmp_does, 10) {
    static const char *const pieces[] = {"a", "b", ".", "\xc3\xa9", "shared_prefix_", "12345678"};
    Random random = {(uint64_t)_i};
    AUTO_NAMES Names storage = {0};
    AUTO_VEC Strings ids = {0}, expected = {0};
    for (size_t count = (size_t)1 << _i << 2; count; count--) {
        AUTO_BUF Buf id = {0};
        for (size_t length = random_below(&random, 7); length; length--)
            buf_add_text(&id, pieces[random_below(&random, COUNT_OF(pieces))]);
        vec_push(&ids, names_keep(&storage, buf_str(&id)));
        vec_push(&expected, *vec_last(&ids));
    }
    ids_sort(&ids);
    vec_sort(&expected, compare_ids);
    ck_assert_uint_eq(ids.count, expected.count);
    for (size_t i = 0; ids.at && expected.at && i < expected.count; i++)
        ck_assert_str_eq(ids.at[i], expected.at[i]);
}
