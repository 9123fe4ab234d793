/* Writes XML that any parser reads back: every string is cleaned on its way to libxml2. After a
 * failed write the rest is dropped, and xml_out_finish reports it. */
#pragma once

#include "core/junit/tags.h"

typedef struct XmlOut XmlOut;

/* Starts a document on `fd`, which stays open. */
XmlOut *xml_out_start(int fd);
/* Closes the open elements and frees `out`. On failure errno says why. */
bool xml_out_finish(XmlOut *out);

/* Opens an element on a line of its own. */
void xml_open(XmlOut *out, Tag tag);
void xml_close(XmlOut *out);
/* A long value is cut. */
void xml_attribute(XmlOut *out, const char *name, Str value);
void xml_count_attribute(XmlOut *out, const char *name, size_t count);
void xml_text(XmlOut *out, Str text);

/* Opens a testcase with its three attributes. */
void xml_open_case(XmlOut *out, Str class, Str name, Str time);
/* An empty buffer to put a value together in, valid until the next call. */
Buf *xml_scratch(XmlOut *out);
