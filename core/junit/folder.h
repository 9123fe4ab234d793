/* The reports in a folder. */
#pragma once

#include <limits.h>

#include "core/base/error.h"
#include "core/base/vec.h"

/* Owned paths. A zeroed one is empty. */
typedef VEC(char *) ReportFiles;

#define AUTO_REPORT_FILES AUTO(report_files_release)

/* Appends what a shell would match with `*.xml` in `folder`, with shard-2 before shard-10. */
bool report_files_list(ReportFiles *files, const char *folder, Error *error);
/* Whether one of the files, other than `except`, has that name. */
bool report_files_hold(const ReportFiles *files, const char *name, const char *except);
void report_files_remove(ReportFiles *files, size_t index);
void report_files_release(ReportFiles *files);

#define NOT_A_SHARD ULONG_MAX
/* The index in a name such as shard-3.xml, or NOT_A_SHARD. */
unsigned long report_file_shard(const char *path);

/* What follows the last slash. */
const char *path_file_name(const char *path);
/* A new string, which the caller frees. */
char *path_in_folder(const char *folder, const char *name);
