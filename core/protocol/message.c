#include "core/protocol/message.h"

/* Followed by each text as a uint32_t length and its bytes. Both ends run on one machine. */
typedef struct {
    uint8_t type, kind;
    uint16_t text_count;
    uint32_t index;
    int64_t value;
} Header;

void message_encode(Buf *out, const Message *message) {
    Header header = {message->type, message->kind, MESSAGE_TEXTS, message->index, message->value};
    while (header.text_count && !message->text[header.text_count - 1].length)
        header.text_count--;
    buf_add(out, &header, sizeof header);
    for (size_t i = 0; i < header.text_count; i++) {
        uint32_t length = (uint32_t)MIN(message->text[i].length, MESSAGE_TEXT_LIMIT);
        buf_add(out, &length, sizeof length);
        buf_add(out, message->text[i].at, length);
    }
}

static bool take(Str *stream, size_t length, Str *taken) {
    if (stream->length < length)
        return false;
    *taken = (Str){stream->at, length};
    *stream = (Str){stream->at + length, stream->length - length};
    return true;
}

static bool take_into(Str *stream, void *into, size_t length) {
    Str taken;
    if (!take(stream, length, &taken))
        return false;
    memcpy(into, taken.at, length);
    return true;
}

Decoding message_decode(Str *stream, Message *message) {
    Str rest = *stream;
    Header header;
    if (!take_into(&rest, &header, sizeof header))
        return DECODE_INCOMPLETE;
    if (header.type >= MESSAGE_TYPE_COUNT || header.text_count > MESSAGE_TEXTS)
        return DECODE_CORRUPT;
    *message = (Message){header.type, header.kind, header.index, header.value};
    for (size_t i = 0; i < header.text_count; i++) {
        uint32_t length;
        if (!take_into(&rest, &length, sizeof length))
            return DECODE_INCOMPLETE;
        if (length > MESSAGE_TEXT_LIMIT)
            return DECODE_CORRUPT;
        if (!take(&rest, length, &message->text[i]))
            return DECODE_INCOMPLETE;
    }
    *stream = rest;
    return DECODE_OK;
}
