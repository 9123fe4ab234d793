#include "core/ids/id.h"

#include "core/base/text.h"

static bool spells_itself(Str plain) {
    bool special = false;
    for (size_t i = 0; i < plain.length; i++)
        special |= (unsigned char)(plain.at[i] - '!') > '~' - '!' || plain.at[i] == '\\';
    return !special;
}

void id_spell(Buf *out, Str plain) {
    if (spells_itself(plain)) {
        buf_add_str(out, plain);
        return;
    }
    AUTO_BUF Buf clean = {0};
    text_clean(&clean, plain);
    for (size_t i = 0; i < clean.length; i++) {
        char byte = clean.at[i];
        if (byte == '\n' || byte == '\\')
            buf_add_text(out, byte == '\n' ? "\\n" : "\\\\");
        else if ((byte == ' ' || byte == '\t') && (i == 0 || i + 1 == clean.length))
            buf_format(out, "\\\\x%02x", byte);
        else
            buf_add_char(out, byte);
    }
}

void id_unspell(Buf *out, Str id) {
    for (const char *slash; id.length && (slash = memchr(id.at, '\\', id.length - 1));) {
        size_t before = (size_t)(slash - id.at);
        bool escape = slash[1] == 'n' || slash[1] == '\\';
        buf_add(out, id.at, before);
        buf_add_char(out, slash[1] == 'n' ? '\n' : '\\');
        size_t taken = before + (escape ? 2 : 1);
        id = (Str){id.at + taken, id.length - taken};
    }
    buf_add_str(out, id);
}

Str id_parent(Str id) {
    const char *dot = id.length ? memrchr(id.at, '.', id.length) : NULL;
    return dot ? (Str){id.at, (size_t)(dot - id.at)} : id;
}
