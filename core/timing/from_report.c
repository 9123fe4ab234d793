/* Times from a JUnit report, read as a stream. */
#include "core/ids/id.h"
#include "core/junit/junit.h"
#include "core/junit/properties.h"
#include "core/timing/sources.h"

typedef struct {
    Timings *timings;
    CaseId id;
    Nanos time; /* of the case that is open */
} Reader;

static void add_cost(Timings *timings, const Element *property) {
    AUTO_BUF Buf name = {0};
    Cost cost;
    if (property_read_cost(property, &cost, &name))
        samples_add(&timings->costs[cost.kind], buf_str(&name),
                    nanos_from_seconds(cost.seconds / MAX(cost.times, 1)));
}

static bool shows_test_never_ran(const Element *element, Nanos time) {
    if (element->tag == TAG_SKIPPED)
        return str_equal(element_attribute(element, "type"), str(TYPE_NOT_RUN));
    return element->tag == TAG_ERROR && time == 0;
}

static void on_open(void *context, const Element *element) {
    Reader *reader = context;
    if (element->tag == TAG_TESTCASE) {
        case_id_read(&reader->id, element);
        reader->time = element_time(element);
    } else if (element->tag == TAG_PROPERTY) {
        add_cost(reader->timings, element);
    } else if (shows_test_never_ran(element, reader->time)) {
        reader->time = NO_RECORD;
    }
}

static void on_close(void *context, Tag tag) {
    Reader *reader = context;
    if (tag != TAG_TESTCASE)
        return;
    Str id = case_id_spelt(&reader->id);
    bool stands_in = str_equal(id, str(MERGE_CASE_ID)) || str_ends_with(id, SUITE_CASE_NAME);
    if (id.length && id.length <= ID_MAX_LENGTH && !(stands_in && reader->time == NO_RECORD))
        samples_add(&reader->timings->tests, id, reader->time);
}

bool timings_add_report(Timings *timings, XmlSource source, Error *error) {
    Reader reader = {timings};
    bool complete = xml_read(source, &(XmlVisitor){&reader, on_open, NULL, on_close}, error);
    case_id_release(&reader.id);
    return complete;
}
