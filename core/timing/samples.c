#include "core/timing/samples.h"

uint32_t samples_add(Samples *samples, Str name, Nanos time) {
    uint32_t index = names_add(&samples->names, name);
    if (index == samples->times.count)
        vec_push(&samples->times, time);
    else if (samples->times.at[index] == NO_RECORD)
        samples->times.at[index] = time;
    else if (time != NO_RECORD)
        vec_push(&samples->repeats, (Keyed){(uint64_t)time, index});
    return index;
}

void samples_settle(Samples *samples) {
    if (!samples->repeats.count)
        return;
    AUTO_FREE uint32_t *counts = xcalloc(samples->times.count, sizeof *counts);
    vec_each (repeat, &samples->repeats)
        counts[repeat->index]++;
    /* Each count becomes the rank, from 1, of its name's median. */
    for (uint32_t i = 0; i < samples->times.count; i++) {
        if (counts[i]) {
            vec_push(&samples->repeats, (Keyed){(uint64_t)samples->times.at[i], i});
            counts[i] = counts[i] / 2 + 1;
        }
    }
    keyed_sort(samples->repeats.at, samples->repeats.count);
    vec_each (repeat, &samples->repeats)
        if (counts[repeat->index] && --counts[repeat->index] == 0)
            samples->times.at[repeat->index] = (Nanos)repeat->key;
    vec_release(&samples->repeats);
}

Nanos samples_find(const Samples *samples, Str name) {
    uint32_t index = names_find(&samples->names, name);
    return index == NO_INDEX ? NO_RECORD : samples->times.at[index];
}

void samples_release(Samples *samples) {
    names_release(&samples->names);
    vec_release(&samples->times);
    vec_release(&samples->repeats);
}
