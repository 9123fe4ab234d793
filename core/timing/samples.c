#include "core/timing/samples.h"

#include "core/ids/sort.h"

void samples_add(Samples *samples, Str name, Nanos time) {
    samples_add_borrowed(samples, names_keep(&samples->copies, name), time);
}

void samples_add_borrowed(Samples *samples, const char *name, Nanos time) {
    vec_push(&samples->names, name);
    vec_push(&samples->times, time);
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const Nanos *)a, *(const Nanos *)b);
}

static Nanos median(Nanos *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    size_t untimed = 0;
    while (untimed + 1 < count && times[untimed] == NO_RECORD)
        untimed++;
    return times[untimed + (count - untimed - 1) / 2];
}

void samples_settle(Samples *samples) {
    const char **names = samples->names.at;
    size_t count = samples->names.count, kept = 0;
    AUTO_FREE uint32_t *origins = ids_sort_tracked(&samples->names);
    if (origins) {
        AUTO_FREE Nanos *unsorted = samples->times.at;
        samples->times.at = xcalloc(samples->times.capacity = count, sizeof *unsorted);
        for (size_t i = 0; i < count; i++)
            samples->times.at[i] = unsorted[origins[i]];
    }
    Nanos *times = samples->times.at;
    for (size_t start = 0, end = 1; start < count; start = end++, kept++) {
        ids_prefetch(&samples->names, start);
        while (end < count && strcmp(names[start], names[end]) == 0)
            end++;
        names[kept] = names[start];
        times[kept] = end - start == 1 ? times[start] : median(times + start, end - start);
    }
    samples->names.count = samples->times.count = kept;
}

static int compare_name(const char *known, Str name) {
    int order = strncmp(known, name.at, name.length);
    return order ? order : known[name.length] != '\0';
}

/* Sets `place` to that of the first name after `name`. */
static Nanos search(const Samples *samples, Str name, size_t *place) {
    size_t low = 0, high = samples->names.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_name(samples->names.at[middle], name) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    bool found = low && compare_name(samples->names.at[low - 1], name) == 0;
    return found ? samples->times.at[low - 1] : NO_RECORD;
}

Nanos samples_find(const Samples *samples, Str name) {
    size_t place;
    return search(samples, name, &place);
}

Nanos samples_find_next(const Samples *samples, const char *name, size_t *cursor) {
    ids_prefetch(&samples->names, *cursor);
    if (*cursor < samples->names.count &&
        (samples->names.at[*cursor] == name || strcmp(samples->names.at[*cursor], name) == 0))
        return samples->times.at[(*cursor)++];
    return search(samples, str(name), cursor);
}

void samples_release(Samples *samples) {
    vec_release(&samples->names);
    vec_release(&samples->times);
    names_release(&samples->copies);
}
