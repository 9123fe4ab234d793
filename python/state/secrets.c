#include "python/state/secrets.h"

#include <ctype.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/names.h"

enum {
    LONGEST_NAME = 64,
    SHORTEST_WHOLE = 3, /* a shorter value is not recognised even on its own */
    SHORTEST_PART = 8,  /* nor a shorter one within other text, unless its name is secret */
    SHORTEST_NAMED = 6, /* nor a shorter one of a secret name in Python */
    LONGEST_COMMON_NUMBER = 5,
    LONGEST_COMMON_WORD = 10,
    MOST_PARTS = 2000,
};

static const char *const secret_parts[] = {"passw",      "passphrase", "secret",       "credential",
                                           "apikey",     "accesskey",  "privatekey",   "sessionid",
                                           "session_id", "authtoken",  "authorization"};
static const char *const secret_words[] = {
    "key",  "keys", "token", "tokens", "auth",  "pass",   "pw",      "pwd",    "pin",
    "salt", "dsn",  "jwt",   "otp",    "creds", "cookie", "cookies", "bearer", "environ"};
static const char *const token_prefixes[] = {"ghp_",  "gho_",  "ghs_",  "github_pat_", "glpat-",
                                             "xoxb-", "xoxp-", "sk-",   "sk_live_",    "sk_test_",
                                             "AKIA",  "eyJ",   "pypi-", "npm_"};

typedef struct {
    const char *mark;
    bool is_part; /* recognised within other text */
} Secret;

static Names values, marks;
static VEC(Secret) secrets; /* one for each of `values` */
static Indexes parts;

static bool is_secret_word(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT_OF(secret_words); i++)
        if (strlen(secret_words[i]) == length && strncasecmp(word, secret_words[i], length) == 0)
            return true;
    return false;
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c) {
    return is_lower((char)(c | ' '));
}

bool secrets_is_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(secret_parts); i++)
        if (strcasestr(name, secret_parts[i]))
            return true;
    for (const char *word = name, *end; *word; word = end) {
        for (end = word + 1; is_letter(*word) && is_letter(*end); end++)
            if (is_lower(end[-1]) && !is_lower(*end))
                break;
        if (is_secret_word(word, (size_t)(end - word)))
            return true;
    }
    return false;
}

static const char *text_of(PyObject *object) {
    return object && PyBytes_Check(object) ? PyBytes_AsString(object) : native_text(object);
}

bool secrets_is_key(PyObject *key) {
    const char *name = text_of(key);
    return strnlen(name, LONGEST_NAME + 1) <= LONGEST_NAME && secrets_is_name(name);
}

bool secrets_is_label(PyObject *element) {
    return secrets_is_key(element) && !strpbrk(text_of(element), "./");
}

static void remember(Str value, const char *mark, bool is_part) {
    if (value.length < SHORTEST_WHOLE || names_add(&values, value) < secrets.count)
        return;
    if (is_part && parts.count < MOST_PARTS)
        vec_push(&parts, (uint32_t)secrets.count);
    vec_push(&secrets, (Secret){names_keep(&marks, str(mark)), is_part});
}

void secrets_notice(PyObject *key, PyObject *value) {
    Str text = str(key == value ? NULL : text_of(value));
    if (text.length >= SHORTEST_NAMED && secrets_is_key(key))
        remember(text, WITHHELD, text.length >= SHORTEST_PART);
}

/* Such as 300 or "test": in a program's state, more likely a coincidence than a copy. */
static bool is_commonplace(const char *value) {
    size_t length = strlen(value);
    return (length <= LONGEST_COMMON_NUMBER && strspn(value, "0123456789.") == length) ||
           (length <= LONGEST_COMMON_WORD && strspn(value, "abcdefghijklmnopqrstuvwxyz") == length);
}

void secrets_notice_environment(void) {
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        Str value = str(equals ? equals + 1 : NULL);
        if (value.length < SHORTEST_WHOLE || names_find(&values, value) != NO_INDEX)
            continue;
        AUTO_FREE char *mark = xformat("<$%.*s>", (int)(equals - *entry), *entry);
        bool is_named_secret = secrets_is_name(mark);
        if (is_named_secret || !is_commonplace(value.at))
            remember(value, mark, value.length >= SHORTEST_PART || is_named_secret);
    }
}

void secrets_release(void) {
    names_release(&values);
    names_release(&marks);
    vec_release(&secrets);
    vec_release(&parts);
}

static Str from(Str text, size_t start) {
    return (Str){text.at + start, text.length - start};
}

static size_t span_until(Str text, const char *stops) {
    size_t length = 0;
    while (length < text.length && !strchr(stops, text.at[length]))
        length++;
    return length;
}

/* The length of the longest remembered value that `text` starts with. */
static size_t known_secret(Str text, const char **mark) {
    size_t longest = 0;
    vec_each (index, &parts) {
        Str value = values.at[*index];
        if (value.length > longest && value.length <= text.length && *value.at == *text.at &&
            memcmp(value.at, text.at, value.length) == 0) {
            longest = value.length;
            *mark = secrets.at[*index].mark;
        }
    }
    return longest;
}

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

/* Whether `text` ends as "password=", "'token': '" or "Bearer " do. */
static bool announces_secret(Str text) {
    size_t end = text.length;
    bool assigns = false;
    for (; end && text.at[end - 1] && strchr("=: \"'", text.at[end - 1]); end--)
        assigns |= text.at[end - 1] == '=' || text.at[end - 1] == ':';
    size_t start = end;
    while (start && end - start < LONGEST_NAME && is_name_character(text.at[start - 1]))
        start--;
    if (end == text.length || start == end)
        return false;
    AUTO_FREE char *name = str_copy((Str){text.at + start, end - start});
    return strcmp(name, "Bearer") == 0 || ((assigns || *name == '-') && secrets_is_name(name));
}

/* The length of what looks like a credential at `at`. */
static size_t apparent_secret(Str text, size_t at) {
    Str before = {text.at, at}, rest = from(text, at);
    if (str_ends_with(before, "://")) {
        const char *host = memrchr(rest.at, '@', span_until(rest, " \n"));
        return host ? (size_t)(host - rest.at) : 0;
    }
    if (at && is_name_character(text.at[at - 1]))
        return 0;
    if (str_starts_with(rest, "-----BEGIN"))
        return rest.length;
    if (!strchr("=: \"'", *rest.at) && announces_secret(before))
        return span_until(rest, "&;\"'\n");
    size_t word = span_until(rest, " &;\"'\n");
    for (size_t i = 0; word >= 2 * SHORTEST_PART && i < COUNT_OF(token_prefixes); i++)
        if (str_starts_with(rest, token_prefixes[i]))
            return word;
    return 0;
}

void secrets_filter(Buf *out, Str text, size_t limit, bool is_key) {
    uint32_t whole = names_find(&values, text);
    if (whole != NO_INDEX && (!is_key || secrets.at[whole].is_part)) {
        buf_add_text(out, secrets.at[whole].mark);
        return;
    }
    size_t at = 0, end = out->length + limit;
    /* A character's later bytes go with its first. */
    while (at < text.length &&
           (out->length < end || ((text.at[at] & 0xc0) == 0x80 && out->length < end + 3))) {
        const char *mark = NULL;
        size_t known = known_secret(from(text, at), &mark), apparent = apparent_secret(text, at);
        if (known || apparent)
            buf_add_text(out, known >= apparent ? mark : WITHHELD);
        else
            buf_add_char(out, text.at[at]);
        at += MAX(MAX(known, apparent), 1);
    }
    if (at < text.length)
        buf_add_text(out, "...");
}
