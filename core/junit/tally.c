#include "core/junit/tally.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/text.h"
#include "core/junit/properties.h"

typedef struct {
    Tally tally;
    const Roll *roll;
    CaseId id;
} Reader;

static void add_example(Examples *examples, Str id, const char *what) {
    if (examples->count++ < EXAMPLE_LIMIT)
        buf_format(&examples->lines, "%.*s %s\n", STR_ARGS(text_head(id, EXAMPLE_LENGTH)), what);
}

static void read_case(Reader *reader, const Element *element) {
    Tally *tally = &reader->tally;
    counter_start_case(&tally->counter, element_is_disabled(element));
    if (reader->roll || tally->failed.count < EXAMPLE_LIMIT)
        case_id_read(&reader->id, element);
    if (reader->roll && !roll_call(reader->roll, case_id_spelt(&reader->id)))
        add_example(&tally->unlisted, case_id_spelt(&reader->id), "is not in the list");
}

static void read_outcome(Reader *reader, Outcome outcome) {
    Tally *tally = &reader->tally;
    bool first_of_case = !tally->counter.in_case || !outcome_is_bad(tally->counter.outcome);
    if (outcome_is_bad(outcome) && first_of_case) {
        Str id = tally->counter.in_case ? case_id_spelt(&reader->id) : str("a suite as a whole");
        add_example(&tally->failed, id.length ? id : str("a case with no name"),
                    outcome == OUTCOME_ERROR ? "had an error" : "failed");
    }
    counter_add_outcome(&tally->counter, outcome);
}

static bool declares_some(const Element *suite, const char *attribute) {
    Str count = str_trim(element_attribute(suite, attribute));
    for (size_t i = 0; i < count.length && count.at[i] != '-'; i++)
        if (count.at[i] >= '1' && count.at[i] <= '9')
            return true;
    return false;
}

static void read_header(Tally *tally, const Element *suite) {
    tally->declares_trouble |= declares_some(suite, "failures") || declares_some(suite, "errors");
    tally->has_time |= !suite->depth && element_attribute(suite, "time").length;
}

static void keep_value(char **kept, const Element *property) {
    if (!*kept)
        *kept = str_copy(text_head(element_attribute(property, "value"), EXAMPLE_LENGTH * 10));
}

static void read_property(Tally *tally, const Element *property) {
    Str name = element_attribute(property, "name");
    tally->is_ours |= str_equal(name, str(PROPERTY_FORMAT));
    if (str_equal(name, str(PROPERTY_MERGED_BESIDE)))
        keep_value(&tally->merged_beside, property);
    for (StampField field = 0; field < STAMP_FIELD_COUNT; field++)
        if (str_equal(name, str(stamp_properties[field])))
            keep_value(&tally->stamp[field], property);
    Str value = element_attribute(property, "value");
    if (tally->stamp[STAMP_LIST] && str_starts_with(name, PROPERTY_PROCESS_PREFIX))
        tally->fingerprint = XXH64(value.at, value.length, tally->fingerprint);
}

static void on_open(void *context, const Element *element) {
    Reader *reader = context;
    if (element->tag == TAG_TESTCASE)
        read_case(reader, element);
    else if (tag_is_outcome(element->tag))
        read_outcome(reader, tag_outcome(element->tag));
    else if (element->tag == TAG_TESTSUITE || element->tag == TAG_TESTSUITES)
        read_header(&reader->tally, element);
    else if (element->tag == TAG_PROPERTY)
        read_property(&reader->tally, element);
}

static void on_close(void *context, Tag tag) {
    Reader *reader = context;
    if (tag == TAG_TESTCASE)
        counter_end_case(&reader->tally.counter);
}

void tally_read(Tally *tally, const char *path, const Roll *roll) {
    /* Counted apart, since neighbouring tallies that other threads fill share cache lines. */
    Reader reader = {.roll = roll};
    if (xml_read((XmlSource){path}, &(XmlVisitor){&reader, on_open, NULL, on_close}, &tally->fault))
        *tally = reader.tally;
    else
        tally_release(&reader.tally);
    case_id_release(&reader.id);
}

void tally_release(Tally *tally) {
    error_release(&tally->fault);
    for (StampField field = 0; field < STAMP_FIELD_COUNT; field++)
        free(tally->stamp[field]);
    free(tally->merged_beside);
    buf_release(&tally->failed.lines);
    buf_release(&tally->unlisted.lines);
}
