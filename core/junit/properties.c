#include "core/junit/properties.h"

#include <inttypes.h>
#include <math.h>

#include "core/timing/seconds.h"

static const char *const cost_prefixes[COST_KIND_COUNT] = {
    [COST_IMPORT] = "ostraka.cost.import.",
    [COST_LOAD] = "ostraka.cost.load.",
    [COST_MODULE] = "ostraka.cost.module.",
    [COST_CLASS] = "ostraka.cost.class.",
};

static void write_property(XmlOut *out, const char *name, const char *value) {
    xml_open(out, TAG_PROPERTY);
    xml_attribute(out, "name", str(name));
    xml_attribute(out, "value", str(value));
    xml_close(out);
}

static void write_cost(XmlOut *out, const Cost *cost) {
    AUTO_FREE char *name = xformat("%s%s", cost_prefixes[cost->kind], cost->name);
    AUTO_FREE char *value = xformat("seconds=%.6f times=%" PRIu32, cost->seconds, cost->times);
    write_property(out, name, value);
}

static void write_process(XmlOut *out, size_t index, const Process *process, CaseRange range) {
    AUTO_FREE char *name = xformat(PROPERTY_PROCESS_PREFIX "%zu", index);
    AUTO_FREE char *value =
        xformat("worker=%" PRIu32 " first=%zu cases=%zu started=%.6f seconds=%.6f "
                "fixtures=%.6f imports=%.6f",
                process->worker, range.first, range.count, process->started, process->seconds,
                process->fixture_seconds, process->import_seconds);
    write_property(out, name, value);
}

void properties_write(XmlOut *out, const Results *results, const CaseRange *ranges) {
    xml_open(out, TAG_PROPERTIES);
    write_property(out, PROPERTY_FORMAT, FORMAT_VERSION);
    vec_each (property, &results->properties)
        write_property(out, property->name, property->value);
    for (size_t i = 0; i < results->processes.count; i++)
        write_process(out, i, &results->processes.at[i], ranges[i]);
    vec_each (cost, &results->costs)
        write_cost(out, cost);
    xml_close(out);
}

/* The number after `key` among the value's words, or 0. */
static double field(const Element *property, const char *key) {
    Str rest = element_attribute(property, "value");
    for (Str word; str_next(&rest, ' ', &word);) {
        Nanos number;
        if (str_starts_with(word, key) &&
            !seconds_parse((Str){word.at + strlen(key), word.length - strlen(key)}, &number))
            return nanos_to_seconds(number);
    }
    return 0;
}

static uint32_t count_field(const Element *property, const char *key) {
    return (uint32_t)lround(field(property, key));
}

bool property_read_cost(const Element *property, Cost *cost, Buf *name) {
    Str key = element_attribute(property, "name");
    for (CostKind kind = 0; kind < COST_KIND_COUNT; kind++) {
        if (!str_starts_with(key, cost_prefixes[kind]))
            continue;
        size_t prefix = strlen(cost_prefixes[kind]);
        buf_add(name, key.at + prefix, key.length - prefix);
        *cost = (Cost){kind, NULL, field(property, "seconds="), count_field(property, "times=")};
        return true;
    }
    return false;
}

bool property_read_process(const Element *property, Process *process, CaseRange *range) {
    if (!str_starts_with(element_attribute(property, "name"), PROPERTY_PROCESS_PREFIX))
        return false;
    *process = (Process){
        .worker = count_field(property, "worker="),
        .started = field(property, "started="),
        .seconds = field(property, "seconds="),
        .fixture_seconds = field(property, "fixtures="),
        .import_seconds = field(property, "imports="),
    };
    *range = (CaseRange){count_field(property, "first="), count_field(property, "cases=")};
    return true;
}

typedef struct {
    const char *name;
    char *value;
} Wanted;

static void take_if_wanted(void *context, const Element *element) {
    Wanted *wanted = context;
    if (element->tag == TAG_PROPERTY && !wanted->value &&
        str_equal(element_attribute(element, "name"), str(wanted->name)))
        wanted->value = str_copy(element_attribute(element, "value"));
}

char *report_property(const char *path, const char *name) {
    Wanted wanted = {name, NULL};
    AUTO_ERROR Error unreadable = {0};
    xml_read((XmlSource){path}, &(XmlVisitor){&wanted, take_if_wanted, .head_only = true},
             &unreadable);
    return wanted.value;
}
