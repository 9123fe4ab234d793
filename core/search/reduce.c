#include "core/search/reduce.h"

#include <string.h>

typedef VEC(Probe) Probes;

static void release_probes(Probes *probes) {
    vec_each (probe, probes)
        vec_release(&probe->items);
    vec_release(probes);
}

static void add_range(Indexes *to, const uint32_t *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        vec_push(to, from[i]);
}

/* The first `length` items, then those known to be needed. */
static void add_prefix_probe(Probes *probes, const Indexes *items, size_t length,
                             const Indexes *needed) {
    Probe probe = {.shared = length};
    add_range(&probe.items, items->at, length);
    add_range(&probe.items, needed->at, needed->count);
    vec_push(probes, probe);
}

/* Narrows (`*lacks`, `*shows`], lengths of prefixes, with one round of probes. */
static bool narrow(const Indexes *items, const Indexes *needed, const Oracle *oracle, size_t *lacks,
                   size_t *shows) {
    AUTO(release_probes) Probes probes = {0};
    size_t span = *shows - *lacks, cuts = MIN(MAX(oracle->width, 1), span - 1);
    for (size_t cut = 1; cut <= cuts; cut++)
        add_prefix_probe(&probes, items, *lacks + span * cut / (cuts + 1), needed);
    if (!oracle->ask(oracle->context, probes.at, probes.count))
        return false;
    vec_each (probe, &probes) {
        *(probe->shows ? shows : lacks) = probe->shared;
        if (probe->shows)
            break;
    }
    return true;
}

/* Asks whether `needed` is enough, and whether the item before it is needed too, as it is when
 * many items act together. Sets `*lacks` to a length of prefix that is too short, or SIZE_MAX. */
static bool start_round(const Indexes *items, const Indexes *needed, const Oracle *oracle,
                        size_t length, size_t *lacks) {
    AUTO(release_probes) Probes probes = {0};
    add_prefix_probe(&probes, items, 0, needed);
    if (needed->count > 1 && length > 1)
        add_prefix_probe(&probes, items, length - 1, needed);
    if (!oracle->ask(oracle->context, probes.at, probes.count))
        return false;
    *lacks = probes.at[0].shows         ? SIZE_MAX
             : vec_last(&probes)->shows ? 0
                                        : vec_last(&probes)->shared;
    return true;
}

/* Where a prefix that lacks the effect is one item shorter than one that shows it, that item is a
 * cause, whatever cleans up elsewhere. Each round finds one, from the last to the first. */
static bool collect_needed(const Indexes *items, const Oracle *oracle, Indexes *needed) {
    for (size_t shows = items->count, lacks = 0; shows > 0 && lacks != SIZE_MAX;) {
        while (shows - lacks > 1)
            if (!narrow(items, needed, oracle, &lacks, &shows))
                return false;
        vec_push(needed, 0);
        memmove(needed->at + 1, needed->at, (needed->count - 1) * sizeof *needed->at);
        needed->at[0] = items->at[--shows];
        if (shows && !start_round(items, needed, oracle, shows, &lacks))
            return false;
    }
    return true;
}

/* Replaces `items` with those of the first probe that shows the effect, if one does. */
static bool ask_to_shrink(Indexes *items, Probes *probes, const Oracle *oracle, bool *has_shrunk) {
    if (!oracle->ask(oracle->context, probes->at, probes->count))
        return false;
    *has_shrunk = false;
    vec_each (probe, probes) {
        if (probe->shows && !*has_shrunk) {
            items->count = 0;
            add_range(items, probe->items.at, probe->items.count);
            *has_shrunk = true;
        }
    }
    return true;
}

/* An item may have been needed only to counter another that is now gone. */
static bool drop_needless(Indexes *items, const Oracle *oracle) {
    for (bool has_dropped = true; has_dropped && items->count > 1;) {
        AUTO(release_probes) Probes probes = {0};
        for (size_t without = 0; without < items->count; without++) {
            Indexes rest = {items->at + without + 1, items->count - without - 1};
            add_prefix_probe(&probes, items, without, &rest);
            vec_last(&probes)->shared = 0;
        }
        if (!ask_to_shrink(items, &probes, oracle, &has_dropped))
            return false;
    }
    return true;
}

/* Most effects have one cause, so one part of the items usually shows it by itself, and parts are
 * cheaper to try than prefixes. */
static bool keep_one_part(Indexes *items, const Oracle *oracle) {
    for (bool has_shrunk = true; has_shrunk && items->count > 1;) {
        AUTO(release_probes) Probes probes = {0};
        size_t parts = MIN(MAX(oracle->width, 2), items->count);
        for (size_t part = 0; part < parts; part++) {
            size_t start = items->count * part / parts, end = items->count * (part + 1) / parts;
            add_prefix_probe(&probes, items, 0, &(Indexes){items->at + start, end - start});
        }
        if (!ask_to_shrink(items, &probes, oracle, &has_shrunk))
            return false;
    }
    return true;
}

bool reduce(Indexes *items, const Oracle *oracle) {
    AUTO_VEC Indexes needed = {0};
    if (!keep_one_part(items, oracle) || !collect_needed(items, oracle, &needed))
        return false;
    items->count = 0;
    add_range(items, needed.at, needed.count);
    return drop_needless(items, oracle);
}
