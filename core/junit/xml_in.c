#include "core/junit/xml_in.h"

#include <errno.h>
#include <fcntl.h>
#include <libxml/parser.h>
#include <unistd.h>

#include "core/ids/id.h"
#include "core/ids/lines.h"

enum {
    DEPTH_LIMIT = 256,
    /* libxml2 streams text, but holds a whole tag, comment or CDATA section in memory. */
    TOKEN_LIMIT_MIB = 256,
    /* Its table of element and attribute names slows quadratically. */
    NAME_LIMIT = 10000,
    READ_SIZE = 64 * 1024,
    ATTRIBUTE_FIELDS = 5, /* SAX2's: local name, prefix, URI, value, end of value */
};

typedef struct {
    const char *path;
    const XmlVisitor *visitor;
    xmlParserCtxt *parser;
    int fd; /* or -1 when all the content is in `unread` */
    Str unread;
    size_t token_size; /* bytes read since the last event */
    int depth;
    Tag open_tags[DEPTH_LIMIT];
    bool stopped;
    Error fault;
    char block[READ_SIZE];
} Reader;

/* Keeps the first fault, and frees `cause`. */
static void note_fault(Reader *reader, int line, char *cause) {
    if (!reader->fault.message && !reader->stopped)
        error_set(&reader->fault, "%s:%d: %s", reader->path, line, cause);
    free(cause);
}

static int current_line(const Reader *reader) {
    return reader->parser && reader->parser->input ? reader->parser->input->line : 1;
}

static void refuse(Reader *reader, char *cause) {
    note_fault(reader, current_line(reader), cause);
    xmlStopParser(reader->parser);
}

static int read_more(void *context, char *into, int room) {
    Reader *reader = context;
    if (reader->token_size >> 20 >= TOKEN_LIMIT_MIB)
        note_fault(reader, current_line(reader),
                   xformat("a tag or CDATA section is past the limit of %d MiB", TOKEN_LIMIT_MIB));
    if (reader->parser && xmlDictSize(reader->parser->dict) > NAME_LIMIT)
        note_fault(reader, current_line(reader),
                   xformat("elements and attributes have more than %d names", NAME_LIMIT));
    if (!reader->unread.length && reader->fd >= 0) {
        ssize_t length = TEMP_FAILURE_RETRY(read(reader->fd, reader->block, READ_SIZE));
        if (length < 0)
            error_describe_errno(&reader->fault, "cannot read %s", reader->path);
        reader->unread = (Str){reader->block, (size_t)MAX(length, 0)};
    }
    if (reader->fault.message)
        return 0;
    size_t length = MIN(reader->unread.length, (size_t)room);
    memcpy(into, reader->unread.at, length);
    reader->unread = (Str){reader->unread.at + length, reader->unread.length - length};
    reader->token_size += length;
    return (int)length;
}

static void on_start(void *context, const xmlChar *name, UNUSED const xmlChar *prefix,
                     UNUSED const xmlChar *uri, UNUSED int namespace_count,
                     UNUSED const xmlChar **namespaces, int attribute_count, UNUSED int defaulted,
                     const xmlChar **attributes) {
    Reader *reader = context;
    Element element = {tag_named((const char *)name), reader->depth, attribute_count, attributes};
    reader->token_size = 0;
    if (!reader->depth && element.tag != TAG_TESTSUITE && element.tag != TAG_TESTSUITES) {
        refuse(reader, xformat("not a JUnit report: its root is <%.60s>", (const char *)name));
    } else if (reader->depth == DEPTH_LIMIT) {
        refuse(reader, xformat("elements are nested more than %d deep", DEPTH_LIMIT));
    } else if (element.tag == TAG_TESTCASE && reader->visitor->head_only) {
        reader->stopped = true;
        xmlStopParser(reader->parser);
    } else {
        reader->open_tags[reader->depth++] = element.tag;
        if (reader->visitor->open)
            reader->visitor->open(reader->visitor->context, &element);
    }
}

static void on_end(void *context, UNUSED const xmlChar *name, UNUSED const xmlChar *prefix,
                   UNUSED const xmlChar *uri) {
    Reader *reader = context;
    Tag tag = reader->open_tags[--reader->depth];
    if (reader->visitor->close)
        reader->visitor->close(reader->visitor->context, tag);
}

static void on_text(void *context, const xmlChar *text, int length) {
    Reader *reader = context;
    reader->token_size = 0;
    if (reader->visitor->text)
        reader->visitor->text(reader->visitor->context, (Str){(const char *)text, (size_t)length});
}

/* An entity could hide a failure, name another file, or expand without end. */
static void on_entity(void *context, const xmlChar *name, UNUSED int type,
                      UNUSED const xmlChar *public_id, UNUSED const xmlChar *system_id,
                      UNUSED xmlChar *content) {
    refuse(context,
           xformat("it declares the entity '%.60s', and ostraka expands none", (const char *)name));
}

static void on_error(void *context, const xmlError *fault) {
    bool tolerable = fault->level == XML_ERR_WARNING || fault->domain == XML_FROM_NAMESPACE;
    if (tolerable && fault->code != XML_WAR_UNDECLARED_ENTITY)
        return;
    const char *message = fault->message ? fault->message : "";
    note_fault(
        context, fault->line ? fault->line : current_line(context),
        xformat("not well-formed XML: %.*s", (int)MIN(strcspn(message, "\n"), 200), message));
}

static void parse(Reader *reader) {
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .entityDecl = on_entity,
    };
    /* Only this thread-wide handler hears of encoding errors. Its type changed in libxml2 2.12. */
    xmlSetStructuredErrorFunc(reader, (xmlStructuredErrorFunc)on_error);
    reader->parser =
        xmlCreateIOParserCtxt(&handler, reader, read_more, NULL, reader, XML_CHAR_ENCODING_NONE);
    if (reader->parser) {
        /* With no entity declared, NOENT only decodes &amp; in attributes. */
        xmlCtxtUseOptions(reader->parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
        if (xmlParseDocument(reader->parser) != 0 || reader->depth)
            note_fault(reader, current_line(reader), xstrdup("not well-formed XML"));
        /* libxml2 takes a NUL after the root for the end of the file. */
        else if (reader->parser->input->cur < reader->parser->input->end)
            note_fault(reader, current_line(reader), xstrdup("not well-formed XML: a NUL byte"));
        xmlFreeDoc(reader->parser->myDoc);
        xmlFreeParserCtxt(reader->parser);
    } else {
        note_fault(reader, 1, xstrdup("out of memory"));
    }
    xmlSetStructuredErrorFunc(NULL, NULL);
}

/* Opening a pipe that nothing writes to would wait for ever. */
static int open_without_waiting(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

void xml_prepare_threads(void) {
    xmlInitParser();
}

bool xml_read(XmlSource source, const XmlVisitor *visitor, Error *error) {
    int fd = source.content.at ? -1 : open_without_waiting(source.path);
    if (fd < 0 && !source.content.at)
        return error_set_errno(error, "cannot read %s", source.path);
    AUTO_FREE Reader *reader = xcalloc(1, sizeof *reader);
    reader->path = source.path;
    reader->visitor = visitor;
    reader->fd = fd;
    reader->unread = source.content;
    parse(reader);
    if (fd >= 0)
        close(fd);
    return !reader->fault.message || error_take(error, reader->fault.message);
}

bool looks_like_xml(Str start) {
    static const Str utf16_starts[] = {{"\xff\xfe<\0", 4}, {"\xfe\xff\0<", 4}};
    for (size_t i = 0; i < COUNT_OF(utf16_starts); i++)
        if (str_equal((Str){start.at, MIN(start.length, 4)}, utf16_starts[i]))
            return true;
    return str_starts_with(input_skip_blanks(start), "<");
}

Str element_attribute(const Element *element, const char *name) {
    for (int i = 0; i < element->attribute_count; i++) {
        const char **fields = (const char **)element->attributes + i * ATTRIBUTE_FIELDS;
        if (*fields[0] == *name && !fields[1] && strcmp(fields[0], name) == 0)
            return (Str){fields[3], (size_t)(fields[4] - fields[3])};
    }
    return (Str){NULL, 0};
}

Nanos element_time(const Element *element) {
    Nanos time;
    return seconds_parse(str_trim(element_attribute(element, "time")), &time) ? NO_RECORD : time;
}

void case_id_read(CaseId *id, const Element *element) {
    Str class = element_attribute(element, "classname"), name = element_attribute(element, "name");
    buf_clear(&id->plain);
    buf_add_str(&id->plain, class);
    if (class.length && name.at)
        buf_add_char(&id->plain, '.');
    buf_add_str(&id->plain, name);
}

Str case_id_spelt(CaseId *id) {
    buf_clear(&id->spelt);
    id_spell(&id->spelt, buf_str(&id->plain));
    return buf_str(&id->spelt);
}

void case_id_release(CaseId *id) {
    buf_release(&id->plain);
    buf_release(&id->spelt);
}

bool element_is_disabled(const Element *element) {
    Str status = element_attribute(element, "status");
    return str_equal(status, str("notrun")) || str_equal(status, str("disabled"));
}
