#include "core/junit/xml_out.h"

#include <errno.h>
#include <libxml/xmlwriter.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/ids/id.h"

enum {
    WRITE_SIZE = 64 * 1024,
    ATTRIBUTE_LIMIT = 2 * ID_MAX_LENGTH,
};

static const char *const case_attributes[] = {"classname", "name", "time"};

struct XmlOut {
    xmlTextWriter *writer;
    int fd;
    int failure; /* the first errno, or 0 */
    int depth;
    bool has_children; /* the innermost open element */
    Buf pending, clean, scratch;
    Buf held; /* the start tag of a case that is open, but not yet written */
};

static void flush(XmlOut *out) {
    for (size_t done = 0; done < out->pending.length && !out->failure;) {
        ssize_t length = write(out->fd, out->pending.at + done, out->pending.length - done);
        if (length >= 0)
            done += (size_t)length;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){out->fd, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            out->failure = errno;
    }
    buf_clear(&out->pending);
}

/* Never fails, since libxml2 would print a message of its own. */
static int take_bytes(void *context, const char *bytes, int length) {
    XmlOut *out = context;
    buf_add(&out->pending, bytes, (size_t)length);
    if (out->pending.length >= WRITE_SIZE)
        flush(out);
    return length;
}

static void check(XmlOut *out, int written) {
    if (written < 0 && !out->failure)
        out->failure = ENOMEM;
}

static const xmlChar *cleaned(XmlOut *out, Str raw) {
    buf_clear(&out->clean);
    text_clean(&out->clean, raw);
    return BAD_CAST buf_text(&out->clean);
}

static void start_line(XmlOut *out) {
    static const char margin[] = "\n        ";
    int length = MIN(1 + 2 * out->depth, (int)strlen(margin));
    check(out, xmlTextWriterWriteRawLen(out->writer, BAD_CAST margin, length));
}

XmlOut *xml_out_start(int fd) {
    XmlOut *out = xcalloc(1, sizeof *out);
    out->fd = fd;
    out->writer = xmlNewTextWriter(xmlOutputBufferCreateIO(take_bytes, NULL, out, NULL));
    check(out, xmlTextWriterStartDocument(out->writer, NULL, "UTF-8", NULL));
    return out;
}

bool xml_out_finish(XmlOut *out) {
    while (out->depth)
        xml_close(out);
    check(out, xmlTextWriterEndDocument(out->writer));
    xmlFreeTextWriter(out->writer);
    flush(out);
    int failure = out->failure;
    buf_release(&out->pending);
    buf_release(&out->clean);
    buf_release(&out->scratch);
    buf_release(&out->held);
    free(out);
    errno = failure;
    return !failure;
}

static void open_case_now(XmlOut *out, const Str *values) {
    xml_open(out, TAG_TESTCASE);
    for (size_t i = 0; i < COUNT_OF(case_attributes); i++)
        xml_attribute(out, case_attributes[i], values[i]);
}

/* The held case turns out to have more than its three attributes. */
static void open_held_case(XmlOut *out) {
    Str rest = buf_str(&out->held), values[COUNT_OF(case_attributes)];
    if (!rest.length)
        return;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        str_next(&rest, '"', &values[i]);
        str_next(&rest, '"', &values[i]);
    }
    out->held.length = 0;
    open_case_now(out, values);
}

void xml_open(XmlOut *out, Tag tag) {
    open_held_case(out);
    if (out->depth)
        start_line(out);
    check(out, xmlTextWriterStartElement(out->writer, BAD_CAST tag_name(tag)));
    out->depth++;
    out->has_children = false;
}

void xml_close(XmlOut *out) {
    if (out->held.length) {
        buf_add(&out->held, "/>", 2);
        check(out,
              xmlTextWriterWriteRawLen(out->writer, BAD_CAST out->held.at, (int)out->held.length));
        out->held.length = 0;
    } else {
        out->depth--;
        if (out->has_children)
            start_line(out);
        check(out, xmlTextWriterEndElement(out->writer));
    }
    out->has_children = true;
}

void xml_attribute(XmlOut *out, const char *name, Str value) {
    open_held_case(out);
    const xmlChar *text = cleaned(out, text_head(value, ATTRIBUTE_LIMIT));
    check(out, xmlTextWriterWriteAttribute(out->writer, BAD_CAST name, text));
}

void xml_count_attribute(XmlOut *out, const char *name, size_t count) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", count);
    xml_attribute(out, name, str(digits));
}

void xml_text(XmlOut *out, Str text) {
    if (text.length)
        check(out, xmlTextWriterWriteString(out->writer, cleaned(out, text)));
}

static bool needs_no_escape(Str value) {
    bool special = value.length > ATTRIBUTE_LIMIT;
    for (size_t i = 0; i < value.length; i++) {
        char byte = value.at[i];
        special |=
            byte < ' ' || byte > '~' || byte == '"' || byte == '&' || byte == '<' || byte == '>';
    }
    return !special;
}

/* Nearly every case passes and has a plain id. Handing libxml2 such a one whole is far
 * quicker than building it attribute by attribute. */
void xml_open_case(XmlOut *out, Str class, Str name, Str time) {
    if (!needs_no_escape(class) || !needs_no_escape(name) || !needs_no_escape(time)) {
        open_case_now(out, (Str[]){class, name, time});
        return;
    }
    const Str parts[] = {str("\n  <testcase classname=\""),
                         class,
                         str("\" name=\""),
                         name,
                         str("\" time=\""),
                         time,
                         str("\"")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buf_add_str(&out->held, parts[i]);
}

Buf *xml_scratch(XmlOut *out) {
    buf_clear(&out->scratch);
    return &out->scratch;
}
