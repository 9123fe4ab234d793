#include "core/junit/head.h"

#include "core/timing/seconds.h"

static void add_plain_property(Heads *heads, Str name, Str value) {
    AUTO_BUF Buf pair = {0};
    buf_add_str(&pair, name);
    buf_add_char(&pair, '\0');
    buf_add_str(&pair, value);
    size_t known = heads->seen.count;
    if (names_add(&heads->seen, buf_str(&pair)) == known)
        results_add_property(heads->results, pair.at, pair.at + name.length + 1);
}

static void add_property(Heads *heads, const Element *property) {
    Str name = element_attribute(property, "name");
    AUTO_BUF Buf cost_name = {0};
    Cost cost;
    Process process;
    CaseRange range;
    if (str_equal(name, str(PROPERTY_FORMAT))) {
        heads->is_ours = true;
    } else if (property_read_cost(property, &cost, &cost_name)) {
        results_add_cost(heads->results, cost.kind, buf_str(&cost_name), cost.seconds, cost.times);
    } else if (property_read_process(property, &process, &range)) {
        vec_push(&heads->results->processes, process);
        vec_push(&heads->ranges, range);
    } else if (heads->is_ours) {
        /* Other tools dump their whole environment here, secrets included. */
        add_plain_property(heads, name, element_attribute(property, "value"));
    }
}

void heads_visit(Heads *heads, const Element *element) {
    if (element->tag == TAG_PROPERTY)
        add_property(heads, element);
    else if (element->depth == 0)
        heads->root_seconds = nanos_to_seconds(MAX(element_time(element), 0));
    else if (element->depth == 1 && element->tag == TAG_TESTSUITE)
        heads->suite_seconds += nanos_to_seconds(MAX(element_time(element), 0));
}

static void renumber_workers(Heads *heads, Process *processes, size_t count) {
    uint32_t lowest = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        lowest = MIN(lowest, processes[i].worker);
    uint32_t shift = lowest < heads->free_worker ? heads->free_worker - lowest : 0;
    heads->free_worker++;
    for (size_t i = 0; i < count; i++) {
        processes[i].worker += shift;
        heads->free_worker = MAX(heads->free_worker, processes[i].worker + 1);
    }
}

void heads_end_file(Heads *heads, CaseRange cases) {
    Results *results = heads->results;
    double seconds = heads->root_seconds > 0 ? heads->root_seconds : heads->suite_seconds;
    if (heads->first_range == heads->ranges.count && cases.count) {
        vec_push(&results->processes, (Process){.seconds = seconds});
        vec_push(&heads->ranges, (CaseRange){0, cases.count});
    }
    size_t added = heads->ranges.count - heads->first_range;
    for (size_t i = heads->first_range; i < heads->ranges.count; i++) {
        CaseRange *range = &heads->ranges.at[i];
        size_t first = MIN(range->first, cases.count);
        *range = (CaseRange){cases.first + first, MIN(range->count, cases.count - first)};
    }
    renumber_workers(heads, added ? vec_last(&results->processes) + 1 - added : NULL, added);
    results->seconds = MAX(results->seconds, seconds);
    heads->first_range = heads->ranges.count;
    heads->is_ours = false;
    heads->root_seconds = heads->suite_seconds = 0;
}

void heads_release(Heads *heads) {
    vec_release(&heads->ranges);
    names_release(&heads->seen);
}
