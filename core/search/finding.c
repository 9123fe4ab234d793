#include "core/search/finding.h"

#include <jansson.h>
#include <unistd.h>

#include "core/base/text.h"

const char *finding_kind_name(FindingKind kind) {
    static const char *const names[] = {"victim", "brittle", "flaky"};
    return names[kind];
}

bool finding_same_causes(const Finding *a, const Finding *b) {
    if (a->kind != b->kind || a->causes.count != b->causes.count)
        return false;
    for (size_t i = 0; i < a->causes.count; i++)
        if (strcmp(a->causes.at[i].name, b->causes.at[i].name) != 0)
            return false;
    return true;
}

void finding_release(Finding *finding) {
    vec_release(&finding->causes);
    vec_release(&finding->state);
    vec_release(&finding->notes);
}

void findings_add(Findings *findings, Finding *finding) {
    size_t place = findings->all.count;
    for (size_t i = 0; i < findings->all.count; i++)
        if (finding_same_causes(&findings->all.at[i], finding))
            place = i + 1;
    vec_push(&findings->all, *finding);
    Finding *slot = &findings->all.at[place];
    memmove(slot + 1, slot, (findings->all.count - 1 - place) * sizeof *slot);
    *slot = *finding;
    *finding = (Finding){0};
}

size_t findings_dependent(const Findings *findings) {
    size_t count = 0;
    vec_each (finding, &findings->all)
        count += finding->kind != FINDING_FLAKY;
    return count;
}

static json_t *text_json(const char *text) {
    AUTO_BUF Buf clean = {0};
    text_clean(&clean, str(text));
    return text ? json_string(buf_text(&clean)) : json_null();
}

static json_t *strings_json(const Strings *strings) {
    json_t *array = json_array();
    vec_each (text, strings)
        json_array_append_new(array, text_json(*text));
    return array;
}

static json_t *finding_json(const Finding *finding) {
    json_t *causes = json_array(), *details = json_array(), *state = json_array();
    vec_each (cause, &finding->causes) {
        json_array_append_new(causes, text_json(cause->name));
        json_array_append_new(details, json_pack("{soso}", "where", text_json(cause->where), "via",
                                                 text_json(cause->via)));
    }
    vec_each (leak, &finding->state)
        json_array_append_new(state,
                              json_pack("{sosososb}", "path", text_json(leak->path), "before",
                                        text_json(leak->before), "after", text_json(leak->after),
                                        "confirmed", (int)leak->confirmed));
    return json_pack("{sssososososososo}", "kind", finding_kind_name(finding->kind), "test",
                     text_json(finding->test), "causes", causes, "state", state, "cause_details",
                     details, "failure", text_json(finding->failure), "repeat",
                     text_json(finding->repeat), "notes", strings_json(&finding->notes));
}

bool findings_write_json(int fd, const Findings *findings) {
    json_t *all = json_array();
    vec_each (finding, &findings->all)
        json_array_append_new(all, finding_json(finding));
    json_auto_t *root =
        json_pack("{sosbsIsoso}", "findings", all, "complete", (int)findings->complete, "seed",
                  (json_int_t)findings->seed, "covered", strings_json(&findings->covered),
                  "always_failing", strings_json(&findings->always_failing));
    return json_dumpfd(root, fd, JSON_INDENT(2)) == 0 && write(fd, "\n", 1) == 1;
}

void findings_clear(Findings *findings) {
    vec_each (finding, &findings->all)
        finding_release(finding);
    vec_release(&findings->all);
    vec_release(&findings->covered);
    vec_release(&findings->always_failing);
}

void findings_release(Findings *findings) {
    findings_clear(findings);
    names_release(&findings->strings);
}
