#include "core/junit/write.h"

#include "core/base/text.h"
#include "core/ids/id.h"
#include "core/junit/attachments.h"
#include "core/timing/seconds.h"

enum {
    SUMMARY_LENGTH = 200
};

static const char no_result[] = "no result was recorded for this test";

static void write_identity(XmlOut *out, const Case *test) {
    Str id = str(test->id), class = id_parent(id);
    if (test->class_length && test->class_length < id.length && id.at[test->class_length] == '.')
        class.length = test->class_length;
    if (class.length == id.length)
        class.length = 0;
    size_t name_start = class.length ? class.length + 1 : 0;
    Buf *text = xml_scratch(out);
    id_unspell(text, class);
    size_t class_end = text->length;
    id_unspell(text, (Str){id.at + name_start, id.length - name_start});
    size_t name_end = text->length;
    seconds_write(text, nanos_from_seconds(test->seconds));
    xml_open_case(out, (Str){text->at, class_end},
                  (Str){text->at + class_end, name_end - class_end},
                  (Str){text->at + name_end, text->length - name_end});
}

static void write_location(XmlOut *out, const Detail *detail) {
    if (!detail->file)
        return;
    xml_attribute(out, "file", str(detail->file));
    if (detail->line)
        xml_count_attribute(out, "line", detail->line);
}

/* Some systems show only the message and others only the text, so each stands in for the other. */
void report_write_trouble(XmlOut *out, Tag tag, Str type, Str message, const Clip *details) {
    Buf *text = xml_scratch(out);
    clip_write(details, text);
    Str words = str_trim(buf_str(text));
    if (!message.length && (tag == TAG_SKIPPED || !type.length))
        str_next(&(Str){words.at, text_head(words, SUMMARY_LENGTH).length}, '\n', &message);
    else if (!message.length)
        message = type;
    xml_open(out, tag);
    if (type.length || tag_is_attempt(tag))
        xml_attribute(out, "type", type);
    xml_attribute(out, "message", message);
    if (tag_is_attempt(tag))
        xml_open(out, TAG_STACK_TRACE);
    xml_text(out, !words.length ? message : tag_is_attempt(tag) ? words : buf_str(text));
    if (tag_is_attempt(tag))
        xml_close(out);
    xml_close(out);
}

static void write_trouble(XmlOut *out, Tag tag, const Trouble *trouble) {
    report_write_trouble(out, tag, str(trouble->type), str(trouble->message), &trouble->text);
}

static void write_outcome(XmlOut *out, const Case *test) {
    static const Tag tags[OUTCOME_COUNT] = {[OUTCOME_SKIPPED] = TAG_SKIPPED,
                                            [OUTCOME_FAILURE] = TAG_FAILURE,
                                            [OUTCOME_ERROR] = TAG_ERROR};
    if (test->outcome == OUTCOME_NONE)
        write_trouble(out, TAG_ERROR,
                      &(Trouble){.type = "no-result", .message = (char *)no_result});
    else if (test->outcome != OUTCOME_PASSED)
        write_trouble(out, tags[test->outcome],
                      test->detail ? &test->detail->trouble : &(Trouble){0});
}

static void write_attempts(XmlOut *out, const Case *test) {
    bool flaky = test->outcome != OUTCOME_NONE && case_is_flaky(test);
    vec_each (attempt, &test->detail->attempts) {
        if (attempt->outcome == OUTCOME_ERROR)
            write_trouble(out, flaky ? TAG_FLAKY_ERROR : TAG_RERUN_ERROR, attempt);
        else
            write_trouble(out, flaky ? TAG_FLAKY_FAILURE : TAG_RERUN_FAILURE, attempt);
    }
}

static void write_output(XmlOut *out, Tag tag, const Clip *output, const char *folder) {
    if (!output->total && !folder)
        return;
    AUTO_BUF Buf captured = {0};
    clip_write(output, &captured);
    Buf *text = xml_scratch(out);
    attachments_defuse(text, buf_str(&captured));
    if (folder)
        attachments_list(text, folder);
    if (!text->length)
        return;
    xml_open(out, tag);
    xml_text(out, buf_str(text));
    xml_close(out);
}

void report_write_case(XmlOut *out, const Case *test, const JunitStyle *style) {
    const Detail *detail = test->detail;
    write_identity(out, test);
    if (detail && style->locations)
        write_location(out, detail);
    write_outcome(out, test);
    if (detail) {
        write_attempts(out, test);
        write_output(out, TAG_SYSTEM_OUT, &detail->out, detail->folder);
        write_output(out, TAG_SYSTEM_ERR, &detail->err, NULL);
    }
    xml_close(out);
}

XmlOut *report_start(int fd, const JunitStyle *style, Totals totals, const Results *results,
                     const CaseRange *ranges) {
    XmlOut *out = xml_out_start(fd);
    xml_open(out, TAG_TESTSUITE);
    xml_attribute(out, "name", str(style->name ? style->name : DEFAULT_SUITE_NAME));
    xml_count_attribute(out, "tests", totals.cases);
    xml_count_attribute(out, "failures", totals.failures);
    xml_count_attribute(out, "errors", totals.errors);
    xml_count_attribute(out, "skipped", totals.skipped);
    AUTO_FREE char *time = xformat("%.3f", nanos_to_seconds(nanos_from_seconds(results->seconds)));
    xml_attribute(out, "time", str(time));
    properties_write(out, results, ranges);
    return out;
}

static CaseRange *ranges_of_processes(const Results *results) {
    CaseRange *ranges = xcalloc(results->processes.count, sizeof *ranges);
    for (size_t i = 0; i < results->cases.count; i++) {
        uint32_t process = results->cases.at[i].process;
        if (process >= results->processes.count)
            continue;
        if (!ranges[process].count)
            ranges[process].first = i;
        ranges[process].count = i + 1 - ranges[process].first;
    }
    return ranges;
}

bool junit_write(int fd, const Results *results, const JunitStyle *style) {
    Counts counts = results_count(results);
    Totals totals = {results->cases.count, counts.of[OUTCOME_FAILURE],
                     counts.of[OUTCOME_ERROR] + counts.of[OUTCOME_NONE],
                     counts.of[OUTCOME_SKIPPED]};
    AUTO_FREE CaseRange *ranges = ranges_of_processes(results);
    XmlOut *out = report_start(fd, style, totals, results, ranges);
    vec_each (test, &results->cases)
        report_write_case(out, test, style);
    return xml_out_finish(out);
}
