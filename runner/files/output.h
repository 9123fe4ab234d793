/* Files that ostraka writes. One is never stale or half-written, and nothing that the user made
 * is replaced: read all inputs, call output_prepare, do the work, call output_write. */
#pragma once

#include "core/base/error.h"

/* What an existing regular file must hold, unless it is empty, to be replaced. */
typedef enum {
    OUTPUT_XML,
    OUTPUT_HTML,
    OUTPUT_JSON,
} OutputKind;

/* Writes the content to `fd`; on failure errno says why. */
typedef bool OutputWriter(int fd, const void *content);

/* Removes the old file, creates its folder and checks that it can be written. A device or a pipe
 * is left as it is. A NULL path does nothing. */
bool output_prepare(const char *path, OutputKind kind, Error *error);
/* Writes by rename, or in place to a device or a pipe. A NULL path does nothing. */
bool output_write(const char *path, OutputWriter *writer, const void *content, Error *error);

/* Readies the folder of `gate --reports`: creates it and removes earlier shard reports, or
 * refuses, having removed nothing, if it holds any other XML file. */
bool output_prepare_reports(const char *folder, Error *error);
/* The path of a shard's report in that folder, which the caller frees. */
char *output_report_path(const char *folder, unsigned index);
