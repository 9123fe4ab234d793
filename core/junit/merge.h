/* One verdict from the reports in a folder. Memory does not grow with the number of cases, unless
 * a list demands them. A zeroed Merge has no files. */
#pragma once

#include "core/junit/folder.h"
#include "core/junit/junit.h"
#include "core/junit/tally.h"
#include "core/junit/verdict.h"

typedef struct {
    /* Set by the caller, or by merge_open: */
    const char *folder;
    ReportFiles files;
    Error unreadable_folder;
    JunitStyle style;  /* of the merged report */
    bool write_beside; /* the merged report goes into `folder` */

    /* Set by merge_judge: */
    Tally *tallies; /* parallel to `files` */
    Verdict verdict;
    Buf flaws;    /* lines, bounded: what is wrong with the reports as a set */
    Buf failures; /* lines, bounded: the tests that failed */
} Merge;

#define AUTO_MERGE AUTO(merge_release)

/* Finds the files. A folder that cannot be read has none. */
void merge_open(Merge *merge, const char *folder);
/* Reads the files, of which there should be `count`. `list` may be NULL. */
void merge_judge(Merge *merge, size_t count, const Strings *list);
void merge_release(Merge *merge);

/* Writes a judged Merge to `fd` as one report, reading the files again. Its flaws become one more
 * case, so that the report passes only if the verdict does. On failure errno says why. */
bool merge_write_junit(int fd, const void *merge);
/* Appends the cases of the files that could be read. */
bool merge_load(const Merge *merge, Results *results, Error *error);
