/* The output directory: run.log, and the folders that tests get from ostraka.output_path.
 * Start with the first three fields. */
#pragma once

#include <stdio.h>

#include "core/base/error.h"
#include "core/run/results.h"

typedef struct {
    const char *root; /* absolute; borrowed */
    bool keeps_all;
    const char *suffix; /* for the folders of tests that are kept; borrowed, or NULL */

    FILE *log; /* or NULL */
    size_t log_allowance;
    Names folders;
    Strings owners; /* parallel to `folders`: a test's id, or NULL for a fixture */
} TestFiles;

/* Creates the directory and starts run.log. */
bool test_files_open_log(TestFiles *files, Error *error);
void test_files_log_start(TestFiles *files, const Case *test);
void test_files_log_end(TestFiles *files, const Case *test);
void test_files_log_output(TestFiles *files, Str bytes);
void test_files_flush(TestFiles *files);

/* `owner` must outlive `files`. */
void test_files_add_folder(TestFiles *files, Str folder, const char *owner);
/* Removes the folders of tests that passed in every one of `runs`, says where the rest are, and
 * releases `files`. */
void test_files_settle(TestFiles *files, Results *const *runs, size_t count);
