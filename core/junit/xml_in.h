/* Streams a JUnit file past a visitor. Nothing but that file is ever opened: a document that
 * declares entities is refused, as is one that is too deep or has another root. */
#pragma once

#include "core/base/error.h"
#include "core/junit/tags.h"
#include "core/timing/seconds.h"

typedef struct {
    const char *path;
    Str content; /* if `at` is set, this is read, and `path` only names it */
} XmlSource;

/* Valid during the call that is handed it. */
typedef struct {
    Tag tag;   /* by local name */
    int depth; /* 0 for the root */
    int attribute_count;
    const unsigned char **attributes;
} Element;

/* Reused from case to case. A zeroed one is empty. */
typedef struct {
    Buf plain, spelt;
} CaseId;

/* Any function may be NULL. */
typedef struct {
    void *context;
    void (*open)(void *context, const Element *element);
    void (*text)(void *context, Str piece);
    void (*close)(void *context, Tag tag);
    bool head_only; /* stop before the first case */
} XmlVisitor;

/* Call this before threads read. */
void xml_prepare_threads(void);
/* The error names the file, the line and the cause. */
bool xml_read(XmlSource source, const XmlVisitor *visitor, Error *error);
/* Whether a file that starts so is meant as XML. */
bool looks_like_xml(Str start);

/* The attribute's value; `at` is NULL if the element has none of that name. */
Str element_attribute(const Element *element, const char *name);
/* Its `time`, or NO_RECORD if that is absent, negative or not a number. */
Nanos element_time(const Element *element);
/* Replaces `id` with that of a testcase. */
void case_id_read(CaseId *id, const Element *element);
/* Its list spelling, valid until the next call. */
Str case_id_spelt(CaseId *id);
void case_id_release(CaseId *id);
/* Whether a testcase's `status`, as googletest and CTest write it, says that it was left out. */
bool element_is_disabled(const Element *element);
