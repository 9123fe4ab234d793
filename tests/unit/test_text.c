#include "core/base/clip.h"
#include "core/base/names.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/ids/id.h"
#include "tests/unit/unit.h"

static const char *const cleanings[][2] = {
    {"plain\ttext\n", "plain\ttext\n"},
    {"\033[1m\x7f", "\\x1b[1m\\x7f"},
    {"a\r\nb\rc", "a\nb\\x0dc"},
    {"caf\xc3\xa9 \xf0\x9f\x8f\xba", "caf\xc3\xa9 \xf0\x9f\x8f\xba"},
    {"\xef\xbf\xbe\xc2\x9b", "\\ufffe\\x9b"},
    {"\xed\xa0\x80\xc0\x80\xe2", "\\xed\\xa0\\x80\\xc0\\x80\\xe2"},
};

LOOP_TEST(cleaning_escapes_what_xml_and_terminals_refuse, COUNT_OF(cleanings)) {
    AUTO_BUF Buf out = {0};
    text_clean(&out, str(cleanings[_i][0]));
    ck_assert_str_eq(buf_text(&out), cleanings[_i][1]);
}

static const char *const spellings[][3] = {
    {"m.C.test", "m.C.test", "m.C.test"},
    {"two\nlines\\n", "two\\nlines\\\\n", "two\nlines\\n"},
    {"a b ", "a b\\\\x20", "a b\\x20"},
    {"bell\a", "bell\\\\x07", "bell\\x07"},
};

LOOP_TEST(ids_survive_a_list_and_a_report, COUNT_OF(spellings)) {
    AUTO_BUF Buf id = {0}, plain = {0}, again = {0};
    id_spell(&id, str(spellings[_i][0]));
    id_unspell(&plain, buf_str(&id));
    id_spell(&again, buf_str(&plain));
    ck_assert_str_eq(buf_text(&id), spellings[_i][1]);
    ck_assert_str_eq(buf_text(&plain), spellings[_i][2]);
    ck_assert_str_eq(buf_text(&again), buf_text(&id));
}

LOOP_TEST(a_clip_keeps_head_and_tail_however_it_is_fed, 10) {
    Random random = {(uint64_t)_i};
    AUTO_BUF Buf whole = {0}, out = {0};
    AUTO(clip_release) Clip clip = {0};
    for (int line = 0; line < 200000; line++)
        buf_format(&whole, "%d\n", line);
    for (size_t at = 0, length; at < whole.length; at += length) {
        length = random_below(&random, (size_t)4 << (_i * 2)) + 1;
        length = MIN(length, whole.length - at);
        clip_add(&clip, (Str){whole.at + at, length});
    }
    clip_write(&clip, &out);
    ck_assert_mem_eq(out.at, whole.at, CLIP_HALF);
    ck_assert_str_eq(out.at + out.length - CLIP_HALF, whole.at + whole.length - CLIP_HALF);
    ck_assert_ptr_nonnull(strstr(out.at, "[... 1157818 bytes cut ...]"));
}

TEST(the_nearest_word_is_offered_only_when_close) {
    Nearest close = {.word = "mrege"}, far = {.word = "zzzzz"};
    const char *const words[] = {"order", "merge", "gate"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        nearest_offer(&close, words[i]);
        nearest_offer(&far, words[i]);
    }
    ck_assert_str_eq(close.best, "merge");
    ck_assert_ptr_null(far.best);
}

TEST(shell_words_are_quoted_only_when_needed) {
    AUTO_BUF Buf out = {0};
    text_shell_quote(&out, "a.b");
    text_shell_quote(&out, "it's $HOME");
    ck_assert_str_eq(buf_text(&out), "a.b'it'\\''s $HOME'");
}

TEST(names_keep_their_numbers_as_the_set_grows) {
    AUTO_NAMES Names names = {0};
    for (uint32_t i = 0; i < 4000; i++) {
        AUTO_FREE char *name = xformat("name %u", i % 2000);
        ck_assert_uint_eq(names_add(&names, str(name)), i % 2000);
    }
    ck_assert_str_eq(names.at[7].at, "name 7");
    ck_assert_uint_eq(names_find(&names, str("absent")), NO_INDEX);
}
