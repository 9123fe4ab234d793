/* Writes the merged report. Cases are copied as they stream past, less what the schema forbids. */
#include <errno.h>

#include "core/junit/head.h"
#include "core/junit/merge.h"
#include "core/junit/write.h"
#include "core/timing/seconds.h"

/* An element whose text is being gathered. */
typedef struct {
    Tag tag;
    int depth; /* how many elements are open from it inwards; 0 once it has ended */
    Buf type, message;
    Clip text;
} Pending;

typedef struct {
    XmlOut *out;
    bool locations;
    Counter counter;
    Buf suite; /* the name of the latest */
    Pending current;
    Pending skip; /* held back, since some systems let a skip hide a failure in the same case */
} Copier;

static void pending_release(Pending *pending) {
    buf_release(&pending->type);
    buf_release(&pending->message);
    clip_release(&pending->text);
}

static void pending_start(Pending *pending, Tag tag, Str type, Str message) {
    pending->tag = tag;
    pending->depth = 1;
    buf_clear(&pending->type);
    buf_add_str(&pending->type, type);
    buf_clear(&pending->message);
    buf_add_str(&pending->message, message);
    clip_clear(&pending->text);
}

static void pending_write(XmlOut *out, const Pending *pending) {
    if (!tag_is_output(pending->tag)) {
        report_write_trouble(out, pending->tag, buf_str(&pending->type), buf_str(&pending->message),
                             &pending->text);
    } else if (pending->text.total) {
        Buf *text = xml_scratch(out);
        clip_write(&pending->text, text);
        xml_open(out, pending->tag);
        xml_text(out, buf_str(text));
        xml_close(out);
    }
}

static void end_element(Copier *copier) {
    if (!copier->current.depth)
        return;
    if (copier->current.tag == TAG_SKIPPED) {
        Pending held = copier->skip;
        copier->skip = copier->current;
        copier->current = held;
    } else if (copier->counter.in_case) {
        pending_write(copier->out, &copier->current);
    } else {
        xml_open_case(copier->out, buf_str(&copier->suite), str(SUITE_CASE_NAME), str("0.000000"));
        pending_write(copier->out, &copier->current);
        xml_close(copier->out);
    }
    copier->current.depth = 0;
}

static void end_case(Copier *copier) {
    end_element(copier);
    if (!copier->counter.in_case)
        return;
    if (copier->counter.outcome == OUTCOME_SKIPPED)
        pending_write(copier->out, &copier->skip);
    xml_close(copier->out);
    counter_end_case(&copier->counter);
}

static void copy_attribute(XmlOut *out, const Element *element, const char *name) {
    Str value = element_attribute(element, name);
    if (value.length)
        xml_attribute(out, name, value);
}

static void start_case(Copier *copier, const Element *element) {
    end_case(copier);
    bool disabled = element_is_disabled(element);
    counter_start_case(&copier->counter, disabled);
    if (disabled)
        pending_start(&copier->skip, TAG_SKIPPED, str(""), element_attribute(element, "status"));
    Buf *seconds = xml_scratch(copier->out);
    seconds_write(seconds, MAX(element_time(element), 0));
    xml_open_case(copier->out, element_attribute(element, "classname"),
                  element_attribute(element, "name"), buf_str(seconds));
    if (copier->locations) {
        copy_attribute(copier->out, element, "file");
        copy_attribute(copier->out, element, "line");
    }
}

static void start_element(Copier *copier, const Element *element) {
    end_element(copier);
    if (tag_is_outcome(element->tag))
        counter_add_outcome(&copier->counter, tag_outcome(element->tag));
    pending_start(&copier->current, element->tag, element_attribute(element, "type"),
                  element_attribute(element, "message"));
}

static void on_open(void *context, const Element *element) {
    Copier *copier = context;
    Tag tag = element->tag;
    bool in_case = copier->counter.in_case;
    /* An attempt's own output is folded into its text. */
    bool starts_part = tag == TAG_SKIPPED ||
                       (!copier->current.depth && (tag_is_attempt(tag) || tag_is_output(tag)));
    if (tag == TAG_TESTCASE) {
        start_case(copier, element);
    } else if (tag == TAG_FAILURE || tag == TAG_ERROR || (in_case && starts_part)) {
        start_element(copier, element);
    } else if (copier->current.depth) {
        copier->current.depth++;
    } else if (tag == TAG_TESTSUITE) {
        buf_clear(&copier->suite);
        buf_add_str(&copier->suite, element_attribute(element, "name"));
    }
}

static void on_text(void *context, Str piece) {
    Copier *copier = context;
    if (copier->current.depth)
        clip_add(&copier->current.text, piece);
}

static void on_close(void *context, Tag tag) {
    Copier *copier = context;
    if (tag == TAG_TESTCASE)
        end_case(copier);
    else if (copier->current.depth > 1)
        copier->current.depth--;
    else
        end_element(copier);
}

/* False if the file is no longer the one that was judged. */
static bool copy_cases(XmlOut *out, const char *path, const Tally *tally, bool locations) {
    Copier copier = {out, locations || tally->is_ours};
    AUTO_ERROR Error error = {0};
    bool read =
        xml_read((XmlSource){path}, &(XmlVisitor){&copier, on_open, on_text, on_close}, &error);
    buf_release(&copier.suite);
    pending_release(&copier.current);
    pending_release(&copier.skip);
    return read && memcmp(&copier.counter.totals, &tally->counter.totals, sizeof(Totals)) == 0;
}

static void visit_head(void *heads, const Element *element) {
    heads_visit(heads, element);
}

/* Gathers what must be written ahead of the cases, and returns their totals. */
static Totals read_heads(const Merge *merge, Heads *heads) {
    Totals sum = {0};
    for (size_t i = 0; i < merge->files.count; i++) {
        const Tally *tally = &merge->tallies[i];
        if (tally->fault.message)
            continue;
        AUTO_ERROR Error seen_again_when_copying = {0};
        xml_read((XmlSource){merge->files.at[i]},
                 &(XmlVisitor){heads, visit_head, .head_only = tally->has_time},
                 &seen_again_when_copying);
        Totals totals = tally->counter.totals;
        heads_end_file(heads, (CaseRange){sum.cases, totals.cases + tally->counter.strays});
        sum.cases += totals.cases + tally->counter.strays;
        sum.failures += totals.failures;
        sum.errors += totals.errors;
        sum.skipped += totals.skipped;
    }
    return sum;
}

/* The merged report is no shard, and only the latest merge describes it. */
static void restamp(Results *head, const Merge *merge) {
    size_t kept = 0;
    vec_each (property, &head->properties)
        if (strcmp(property->name, stamp_properties[STAMP_INDEX]) != 0 &&
            !str_starts_with(str(property->name), PROPERTY_MERGED))
            head->properties.at[kept++] = *property;
    head->properties.count = kept;
    AUTO_FREE char *count = xformat("%zu", merge->files.count);
    results_add_property(head, PROPERTY_MERGED, count);
    if (merge->write_beside && merge->files.count)
        results_add_property(head, PROPERTY_MERGED_BESIDE, path_file_name(merge->files.at[0]));
}

static void write_flaws(XmlOut *out, const Merge *merge) {
    Case flaws = {.id = MERGE_CASE_ID};
    Str text = buf_str(&merge->flaws), rest = text, first;
    str_next(&rest, '\n', &first);
    case_add_problem(&flaws, (Problem){OUTCOME_ERROR, str("merge"), first, text});
    report_write_case(out, &flaws, &merge->style);
    case_release(&flaws);
}

bool merge_write_junit(int fd, const void *judged) {
    const Merge *merge = judged;
    AUTO_RESULTS Results head = {0};
    AUTO(heads_release) Heads heads = {&head};
    Totals totals = read_heads(merge, &heads);
    restamp(&head, merge);
    bool flawed = merge->flaws.length, unchanged = true;
    totals.cases += flawed;
    totals.errors += flawed;
    XmlOut *out = report_start(fd, &merge->style, totals, &head, heads.ranges.at);
    for (size_t i = 0; i < merge->files.count && unchanged; i++)
        unchanged = merge->tallies[i].fault.message ||
                    copy_cases(out, merge->files.at[i], &merge->tallies[i], merge->style.locations);
    if (flawed)
        write_flaws(out, merge);
    bool written = xml_out_finish(out);
    if (written && !unchanged)
        errno = ESTALE;
    return written && unchanged;
}
