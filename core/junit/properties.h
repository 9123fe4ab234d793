/* The suite properties in which a report keeps what JUnit has no place for. */
#pragma once

#include "core/junit/xml_in.h"
#include "core/junit/xml_out.h"

/* Rises when a reader of the earlier layout would misread the new one. */
#define PROPERTY_FORMAT "ostraka.format"
#define FORMAT_VERSION "1"
#define PROPERTY_PROCESS_PREFIX "ostraka.process."
/* How many files a merged report was made from. */
#define PROPERTY_MERGED "ostraka.merged"
/* The name of one of them, if the merged report was written into their folder. */
#define PROPERTY_MERGED_BESIDE "ostraka.merged.beside"

/* The cases that one process ran, by their place in the report. */
typedef struct {
    size_t first, count;
} CaseRange;

typedef VEC(CaseRange) CaseRanges;

/* Writes the `properties` element. `ranges` is parallel to the processes. */
void properties_write(XmlOut *out, const Results *results, const CaseRange *ranges);

/* Whether the property records a cost. If so, `name` takes its name, and `cost` the rest. */
bool property_read_cost(const Element *property, Cost *cost, Buf *name);
/* Whether the property records a process. */
bool property_read_process(const Element *property, Process *process, CaseRange *range);
/* The value, which the caller frees, of a property ahead of the report's first case; or NULL. */
char *report_property(const char *path, const char *name);
