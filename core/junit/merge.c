#include "core/junit/merge.h"

#include <limits.h>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/junit/load.h"
#include "core/junit/xml_in.h"

/* Lines about one kind of fault, of which only the first few are kept. */
typedef struct {
    Buf *lines;
    size_t count;
} Complaints;

#define complain(complaints, format, ...)                                                          \
    ((complaints)->count++ < EXAMPLE_LIMIT                                                         \
         ? buf_format((complaints)->lines, format "\n", __VA_ARGS__)                               \
         : (void)0)

static void sum_up(const Complaints *complaints, const char *what) {
    if (complaints->count > EXAMPLE_LIMIT)
        buf_format(complaints->lines, "and %zu more %s\n", complaints->count - EXAMPLE_LIMIT, what);
}

static void complain_of_examples(Complaints *complaints, const char *file, const Examples *found) {
    size_t count = complaints->count + found->count;
    for (Str rest = buf_str(&found->lines), line; str_next(&rest, '\n', &line);)
        complain(complaints, "%s: %.*s", file, STR_ARGS(line));
    complaints->count = count;
}

void merge_open(Merge *merge, const char *folder) {
    merge->folder = folder;
    report_files_list(&merge->files, folder, &merge->unreadable_folder);
}

typedef struct {
    Merge *merge;
    const Roll *roll;
} Reading;

static void read_files(void *context, size_t first, size_t end) {
    const Reading *reading = context;
    for (size_t i = first; i < end; i++)
        tally_read(&reading->merge->tallies[i], reading->merge->files.at[i], reading->roll);
}

static void check_file_count(Merge *merge, size_t count) {
    if (merge->unreadable_folder.message)
        buf_format(&merge->flaws, "%s\n", merge->unreadable_folder.message);
    if (merge->files.count != count)
        buf_format(&merge->flaws, "expected %zu report%s in %s, found %zu\n", count,
                   count == 1 ? "" : "s", merge->folder, merge->files.count);
}

/* Without stamps, the usual file names can still tell which report is missing. */
static void name_missing_files(Merge *merge, size_t count) {
    AUTO_FREE bool *present = xcalloc(count, sizeof *present);
    for (size_t i = 0; i < merge->files.count; i++) {
        unsigned long index = report_file_shard(merge->files.at[i]);
        if (index >= count || merge->tallies[i].stamp[STAMP_INDEX])
            return;
        present[index] = true;
    }
    Complaints missing = {&merge->flaws};
    for (size_t index = 0; index < count; index++)
        if (!present[index])
            complain(&missing, "shard-%zu.xml is missing", index);
    sum_up(&missing, "missing files");
}

static void check_files(Merge *merge) {
    Complaints unusable = {&merge->flaws}, failed = {&merge->failures};
    for (size_t i = 0; i < merge->files.count; i++) {
        const Tally *tally = &merge->tallies[i];
        const char *file = merge->files.at[i];
        Totals totals = tally->counter.totals;
        if (tally->fault.message)
            complain(&unusable, "%s", tally->fault.message);
        else if (tally->declares_trouble && !totals.failures && !totals.errors)
            complain(&unusable, "%s declares failures or errors in a header, and holds none", file);
        else if (tally->merged_beside &&
                 report_files_hold(&merge->files, tally->merged_beside, file))
            complain(&unusable, "%s was merged from the reports beside it, and repeats them", file);
        complain_of_examples(&failed, file, &tally->failed);
        merge->verdict.cases += totals.cases;
        merge->verdict.failures += totals.failures;
        merge->verdict.errors += totals.errors;
    }
    sum_up(&unusable, "unusable files");
    sum_up(&failed, "tests that did not pass");
    if (!merge->verdict.cases && !merge->verdict.errors && merge->files.count && !unusable.count)
        buf_add_text(&merge->flaws, "the reports hold no test case\n");
}

/* Whether the file's stamp agrees with that of the file `model` in all but the index. */
static bool check_same_run(const Merge *merge, size_t file, size_t model, Complaints *foreign) {
    static const char *const origins[STAMP_FIELD_COUNT] = {[STAMP_COUNT] = "shard count",
                                                           [STAMP_LIST] = "list of tests",
                                                           [STAMP_SPLIT] = "split",
                                                           [STAMP_RUN] = "run"};
    for (StampField field = STAMP_COUNT; field < STAMP_FIELD_COUNT; field++) {
        const char *own = merge->tallies[file].stamp[field];
        const char *other = merge->tallies[model].stamp[field];
        if (str_equal(str(own), str(other)))
            continue;
        complain(foreign, "%s is from another %s (%.64s) than %s (%.64s)", merge->files.at[file],
                 origins[field], own ? own : "none", merge->files.at[model],
                 other ? other : "none");
        return false;
    }
    return true;
}

/* A stamp's number, or one past any limit if it is not one. */
static unsigned long stamped_number(const Tally *tally, StampField field) {
    const char *text = tally->stamp[field];
    return text && *text && !text[strspn(text, "0123456789")] ? strtoul(text, NULL, 10) : ULONG_MAX;
}

/* The first of the files whose stamp most share, if most share one; `files.count` if none has a
 * stamp. A majority vote, so that the odd file out is the one that gets named. */
static size_t find_model(const Merge *merge) {
    size_t model = merge->files.count, lead = 0;
    Complaints unheard = {NULL, EXAMPLE_LIMIT};
    for (size_t i = 0; i < merge->files.count; i++) {
        if (!merge->tallies[i].stamp[STAMP_INDEX])
            continue;
        if (!lead)
            model = i;
        lead = check_same_run(merge, i, model, &unheard) ? lead + 1 : lead - 1;
    }
    return model;
}

static void check_stamps(Merge *merge) {
    size_t model = find_model(merge);
    if (model == merge->files.count)
        return;
    unsigned long count = stamped_number(&merge->tallies[model], STAMP_COUNT);
    count = count <= SHARD_COUNT_LIMIT ? count : 0;
    AUTO_FREE const char **file_of = xcalloc(count, sizeof *file_of);
    Complaints misfits = {&merge->flaws}, missing = {&merge->flaws};
    for (size_t i = 0; i < merge->files.count; i++) {
        const char *file = merge->files.at[i];
        if (!merge->tallies[i].stamp[STAMP_INDEX] || !check_same_run(merge, i, model, &misfits))
            continue;
        unsigned long index = stamped_number(&merge->tallies[i], STAMP_INDEX);
        if (index >= count)
            complain(&misfits, "%s has a stamp that names no possible shard", file);
        else if (file_of[index])
            complain(&misfits, "shard %lu is doubled: in %s and in %s", index, file_of[index],
                     file);
        else
            file_of[index] = file;
    }
    sum_up(&misfits, "reports that do not belong");
    for (unsigned long index = 0; index < count; index++)
        if (!file_of[index])
            complain(&missing, "shard %lu of %lu is missing", index, count);
    sum_up(&missing, "missing shards");
}

/* A merged report has no index, so a copy of one shows only in its times. */
static void check_copies(Merge *merge) {
    AUTO_NAMES Names fingerprints = {0};
    AUTO_VEC Strings originals = {0};
    Complaints copies = {&merge->flaws};
    for (size_t i = 0; i < merge->files.count; i++) {
        const Tally *tally = &merge->tallies[i];
        if (!tally->fingerprint || tally->stamp[STAMP_INDEX])
            continue;
        uint32_t first = names_add(
            &fingerprints, (Str){(const char *)&tally->fingerprint, sizeof tally->fingerprint});
        if (first < originals.count)
            complain(&copies, "%s holds the same run as %s", merge->files.at[i],
                     originals.at[first]);
        else
            vec_push(&originals, merge->files.at[i]);
    }
    sum_up(&copies, "copies");
}

static void check_roll(Merge *merge, const Roll *roll) {
    Complaints unlisted = {&merge->flaws}, miscounted = {&merge->flaws};
    for (size_t i = 0; i < merge->files.count; i++)
        complain_of_examples(&unlisted, merge->files.at[i], &merge->tallies[i].unlisted);
    sum_up(&unlisted, "cases that are not in the list");
    for (size_t i = 0; i < roll->ids.count; i++) {
        size_t found = roll->found[i], wanted = roll->wanted.at[i];
        Str id = text_head(roll->ids.at[i], EXAMPLE_LENGTH);
        if (!found)
            complain(&miscounted, "%.*s is in the list, and in no report", STR_ARGS(id));
        else if (found != wanted)
            complain(&miscounted, "%.*s: the reports have %zu of it, and the list %zu",
                     STR_ARGS(id), found, wanted);
    }
    sum_up(&miscounted, "listed tests that are missing or doubled");
}

void merge_judge(Merge *merge, size_t count, const Strings *list) {
    AUTO_ROLL Roll roll = list ? roll_make(list) : (Roll){0};
    merge->tallies = xcalloc(merge->files.count, sizeof *merge->tallies);
    xml_prepare_threads();
    parallel_for(merge->files.count, 1, read_files, &(Reading){merge, list ? &roll : NULL});
    check_file_count(merge, count);
    if (merge->files.count && merge->files.count < count)
        name_missing_files(merge, count);
    check_files(merge);
    check_stamps(merge);
    check_copies(merge);
    if (list)
        check_roll(merge, &roll);
    Verdict *verdict = &merge->verdict;
    verdict->shards = merge->files.count;
    verdict->passed =
        verdict->cases && !verdict->failures && !verdict->errors && !merge->flaws.length;
}

bool merge_load(const Merge *merge, Results *results, Error *error) {
    AUTO_VEC ReportFiles readable = {0};
    for (size_t i = 0; i < merge->files.count; i++)
        if (!merge->tallies[i].fault.message)
            vec_push(&readable, merge->files.at[i]);
    return junit_load_files(&readable, results, error);
}

void merge_release(Merge *merge) {
    for (size_t i = 0; merge->tallies && i < merge->files.count; i++)
        tally_release(&merge->tallies[i]);
    free(merge->tallies);
    report_files_release(&merge->files);
    error_release(&merge->unreadable_folder);
    buf_release(&merge->flaws);
    buf_release(&merge->failures);
}
