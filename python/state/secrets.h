/* What must not reach a CI log: the values of environment variables and of secret-looking names,
 * wherever they were copied, and text that looks like a credential. */
#pragma once

#include "python/state/native.h"

#define WITHHELD "<withheld>"

bool secrets_is_name(const char *name);
/* Whether the object is a str or bytes that is such a name. */
bool secrets_is_key(PyObject *key);

/* Whether an element of a sequence makes the next a secret, as "--password" does. */
bool secrets_is_label(PyObject *element);

/* Remembers `value` if `key` makes it a secret. Either may be NULL. */
void secrets_notice(PyObject *key, PyObject *value);
void secrets_notice_environment(void);
void secrets_release(void);

/* Appends about `limit` bytes of `text`, with a mark in place of each secret, and "..." if there
 * is more. Short values are common words, which a key is more likely to be than a copy. */
void secrets_filter(Buf *out, Str text, size_t limit, bool is_key);
