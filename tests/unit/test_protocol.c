#include "core/base/random.h"
#include "core/protocol/channel.h"
#include "core/protocol/message.h"
#include "tests/unit/unit.h"

TEST(a_message_is_whole_or_incomplete) {
    AUTO_BUF Buf frame = {0};
    message_encode(&frame, &(Message){ON_PROBLEM, 3, 7, -5, {str(""), {"a\0b", 3}}});
    Message message;
    for (size_t length = 0; length < frame.length; length++)
        ck_assert_int_eq(message_decode(&(Str){frame.at, length}, &message), DECODE_INCOMPLETE);
    Str stream = buf_str(&frame);
    ck_assert_int_eq(message_decode(&stream, &message), DECODE_OK);
    ck_assert(message.kind == 3 && message.index == 7 && message.value == -5 && !stream.length);
    ck_assert(str_equal(message.text[1], (Str){"a\0b", 3}));
}

TEST(text_is_not_a_message) {
    Str stream = str("PASS cases=1 failures=0 errors=0");
    ck_assert_int_eq(message_decode(&stream, &(Message){0}), DECODE_CORRUPT);
}

TEST(a_ring_carries_more_than_it_holds) {
    static Ring ring;
    Random random = {1};
    AUTO_BUF Buf sent = {0}, received = {0};
    for (int i = 0; i < 300000; i++)
        buf_format(&sent, "%d,", i);
    for (size_t at = 0; at < sent.length;) {
        size_t length = random_below(&random, RING_SIZE);
        at += ring_write(&ring, (Str){sent.at + at, MIN(length, sent.length - at)});
        if (at == sent.length || random_below(&random, 3) == 0)
            ck_assert(ring_read(&ring, &received));
    }
    ck_assert(str_equal(buf_str(&sent), buf_str(&received)));
    ring.written += RING_SIZE + 1;
    ck_assert(!ring_read(&ring, &received));
}

TEST(a_unit_is_claimed_or_taken_back_but_never_both) {
    static Channel channel;
    ck_assert(channel_claim(&channel, 4));
    ck_assert_uint_eq(channel_close_claims(&channel), 4);
    ck_assert(!channel_claim(&channel, 9));
}
