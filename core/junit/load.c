#include "core/junit/load.h"

#include <sys/stat.h>

#include "core/ids/id.h"
#include "core/junit/attachments.h"
#include "core/junit/head.h"
#include "core/timing/seconds.h"

typedef struct {
    Results *results;
    Heads heads;
    CaseId id;
    Buf suite; /* the name of the latest */
    int open_cases;
    /* The outermost open element whose text is wanted: */
    int text_depth; /* how many elements are open from it inwards; 0 if there is none */
    Buf type, message;
    Clip text;
} Loader;

static void add_case(Loader *loader, Str id, Str class, double seconds) {
    AUTO_BUF Buf spelt_class = {0};
    id_spell(&spelt_class, class);
    vec_push(&loader->results->cases, (Case){
                                          .id = names_keep(&loader->results->strings, id),
                                          .class_length = (uint32_t)spelt_class.length,
                                          .seconds = seconds,
                                          .outcome = OUTCOME_PASSED,
                                          .process = NO_INDEX,
                                      });
}

static void open_case(Loader *loader, const Element *element) {
    case_id_read(&loader->id, element);
    add_case(loader, case_id_spelt(&loader->id), element_attribute(element, "classname"),
             nanos_to_seconds(MAX(element_time(element), 0)));
    Case *test = vec_last(&loader->results->cases);
    Str file = element_attribute(element, "file");
    if (file.length) {
        AUTO_FREE char *line = str_copy(element_attribute(element, "line"));
        case_detail(test)->file = str_copy(file);
        test->detail->line = (uint32_t)strtoul(line, NULL, 10);
    }
    if (element_is_disabled(element))
        test->outcome = OUTCOME_SKIPPED;
    loader->open_cases++;
}

static void add_suite_case(Loader *loader) {
    AUTO_FREE char *plain =
        xformat("%s%s" SUITE_CASE_NAME, buf_text(&loader->suite), loader->suite.length ? "." : "");
    AUTO_BUF Buf id = {0};
    id_spell(&id, str(plain));
    add_case(loader, buf_str(&id), buf_str(&loader->suite), 0);
}

static void set_to_attribute(Buf *value, const Element *element, const char *name) {
    buf_clear(value);
    buf_add_str(value, element_attribute(element, name));
}

static void start_text(Loader *loader, const Element *element) {
    set_to_attribute(&loader->type, element, "type");
    set_to_attribute(&loader->message, element, "message");
    clip_clear(&loader->text);
    loader->text_depth = 1;
}

static void on_open(void *context, const Element *element) {
    Loader *loader = context;
    Tag tag = element->tag;
    if (loader->text_depth) {
        loader->text_depth++;
    } else if (tag == TAG_TESTCASE) {
        open_case(loader, element);
    } else if (loader->open_cases) {
        if (tag_outcome(tag) || tag_is_output(tag))
            start_text(loader, element);
    } else if (tag == TAG_FAILURE || tag == TAG_ERROR) {
        add_suite_case(loader);
        start_text(loader, element);
    } else {
        if (tag == TAG_TESTSUITE)
            set_to_attribute(&loader->suite, element, "name");
        heads_visit(&loader->heads, element);
    }
}

static void on_text(void *context, Str piece) {
    Loader *loader = context;
    if (loader->text_depth)
        clip_add(&loader->text, piece);
}

static void end_text(Loader *loader, Tag tag) {
    Case *test = vec_last(&loader->results->cases);
    AUTO_BUF Buf text = {0};
    clip_write(&loader->text, &text);
    Problem problem = {tag_outcome(tag), buf_str(&loader->type), buf_str(&loader->message),
                       buf_str(&text)};
    if (tag_is_outcome(tag)) {
        case_add_problem(test, problem);
    } else if (tag_is_attempt(tag)) {
        Detail *detail = case_detail(test);
        problem.text = str_trim(problem.text);
        vec_push(&detail->attempts, (Trouble){0});
        trouble_add(vec_last(&detail->attempts), problem);
    } else if (text.length) {
        Detail *detail = case_detail(test);
        if (tag == TAG_SYSTEM_OUT && loader->heads.is_ours && !detail->folder)
            detail->folder = attachments_take(&text);
        clip_add(tag == TAG_SYSTEM_OUT ? &detail->out : &detail->err, buf_str(&text));
    }
}

static void on_close(void *context, Tag tag) {
    Loader *loader = context;
    if (!loader->text_depth)
        loader->open_cases -= tag == TAG_TESTCASE;
    else if (--loader->text_depth == 0)
        end_text(loader, tag);
}

/* Ranges follow one another; one that overlaps an earlier one gives way. */
static void assign_processes(Results *results, const CaseRanges *ranges) {
    size_t first_process = results->processes.count - ranges->count;
    for (size_t i = 0; i < ranges->count; i++) {
        CaseRange range = ranges->at[i];
        for (size_t at = range.first; at < range.first + range.count; at++) {
            if (results->cases.at[at].process != NO_INDEX)
                break;
            results->cases.at[at].process = (uint32_t)(first_process + i);
        }
    }
}

bool junit_load_files(const ReportFiles *files, Results *results, Error *error) {
    Loader loader = {results, {results}};
    XmlVisitor visitor = {&loader, on_open, on_text, on_close};
    bool complete = true;
    for (size_t i = 0; i < files->count && complete; i++) {
        size_t first = results->cases.count;
        buf_clear(&loader.suite);
        complete = xml_read((XmlSource){files->at[i]}, &visitor, error);
        heads_end_file(&loader.heads, (CaseRange){first, results->cases.count - first});
    }
    assign_processes(results, &loader.heads.ranges);
    heads_release(&loader.heads);
    case_id_release(&loader.id);
    buf_release(&loader.suite);
    buf_release(&loader.type);
    buf_release(&loader.message);
    clip_release(&loader.text);
    return complete;
}

/* Leaves out a merged report that stands beside the reports that it repeats. */
static void drop_merged(ReportFiles *files) {
    for (size_t i = files->count; i--;) {
        AUTO_FREE char *source = report_property(files->at[i], PROPERTY_MERGED_BESIDE);
        if (source && report_files_hold(files, source, files->at[i]))
            report_files_remove(files, i);
    }
}

bool junit_load(const char *path, Results *results, Error *error) {
    AUTO_REPORT_FILES ReportFiles files = {0};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        vec_push(&files, xstrdup(path));
    } else if (!report_files_list(&files, path, error)) {
        return false;
    } else if (!files.count) {
        return error_set(error, "%s holds no report (*.xml)", path);
    } else {
        drop_merged(&files);
    }
    return junit_load_files(&files, results, error);
}
