#include "runner/trials/hunt.h"

#include "core/run/arrange.h"
#include "runner/trials/inquiry.h"

enum {
    SHUFFLES = 6,
    SHUFFLES_IF_SMALL = 24,
    SMALL_SUITE = 64,
    ALONE_AT_ONCE = 512,
};

static const double quick_run = 0.25;

Suspect *hunt_suspect(const Hunt *hunt, const char *id) {
    return &hunt->suspects[catalog_find(lab_catalog(hunt->lab), id)->id];
}

void hunt_covered(Hunt *hunt, const char *sentence) {
    vec_push(&hunt->lab->findings.covered, sentence);
}

/* What preceded a sighting. Of a test that recurs only the last run counts, since no real order
 * repeats one. */
static Strings tests_before(const Hunt *hunt, Sighting sighting) {
    const Order *order = &hunt->orders.at[sighting.order - 1];
    AUTO_NAMES Names seen = {0};
    Strings before = {0};
    for (size_t i = sighting.place; i--;)
        if (names_add(&seen, str(order->ids.at[i])) == before.count)
            vec_push(&before, order->ids.at[i]);
    arrange_reversed(&before);
    return before;
}

static bool learn_alone(Hunt *hunt, const char *id) {
    Suspect *suspect = hunt_suspect(hunt, id);
    AUTO_TRIALS Trials trials = {0};
    if (suspect->is_known_alone)
        return true;
    trials_add_order(&trials, SOURCE_FORK, NULL, id);
    if (!lab_run(hunt->lab, &trials))
        return false;
    suspect->is_known_alone = true;
    suspect->is_bad_alone = trial_is_bad(trials.at);
    return true;
}

/* One polluter often has many victims, so the causes of earlier findings are worth a trial. */
static bool try_known_causes(Hunt *hunt, const char *id, const Strings *before, Strings *causes) {
    const Findings *findings = &hunt->lab->findings;
    AUTO_NAMES Names preceding = {0};
    AUTO_TRIALS Trials trials = {0};
    vec_each (other, before)
        names_add(&preceding, str(*other));
    vec_each (finding, &findings->all) {
        bool fits = finding->causes.count &&
                    (finding == findings->all.at || !finding_same_causes(finding, finding - 1));
        vec_each (cause, &finding->causes)
            fits &= names_find(&preceding, str(cause->name)) != NO_INDEX;
        if (!fits)
            continue;
        Trial *trial = trials_add(&trials, SOURCE_FORK);
        vec_each (cause, &finding->causes)
            trial_add(trial, ACTION_RUN, cause->name);
        trial_add(trial, ACTION_RUN, id);
    }
    if (!lab_run(hunt->lab, &trials))
        return false;
    vec_each (trial, &trials)
        if (!causes->count && trial_is_bad(trial) != hunt_suspect(hunt, id)->is_bad_alone)
            for (size_t i = 0; i + 1 < trial->moves.count; i++)
                vec_push(causes, trial->moves.at[i].name);
    return true;
}

static bool examine(Hunt *hunt, const char *id) {
    Lab *lab = hunt->lab;
    Suspect *suspect = hunt_suspect(hunt, id);
    lab_begin_stage(lab, lab_keep(lab, "to explain %s", id), 0);
    if (!learn_alone(hunt, id))
        return false;
    Sighting *odd = &suspect->seen[!suspect->is_bad_alone];
    AUTO_VEC Strings before = tests_before(hunt, *odd);
    AUTO_VEC Strings known = {0};
    const Strings *order = &hunt->orders.at[odd->order - 1].ids;
    Strings after = {order->at + odd->place + 1, order->count - odd->place - 1};
    if (!try_known_causes(hunt, id, &before, &known))
        return false;
    Conclusion conclusion = inquire_order(lab, id, known.count ? &known : &before, &after);
    bool has_vanished = conclusion == CONCLUSION_PASSES || conclusion == CONCLUSION_FAILS;
    /* Unless the order had repeats, the very same one has now given both outcomes. */
    if (has_vanished && hunt->orders.at[odd->order - 1].recurring.count)
        *odd = (Sighting){0};
    else if (has_vanished)
        inquiry_find_flaky(lab, id);
    suspect->is_settled = odd->order;
    return conclusion != CONCLUSION_NONE;
}

static bool examine_all(Hunt *hunt) {
    vec_each (id, hunt->ids) {
        const Suspect *suspect = hunt_suspect(hunt, *id);
        bool has_moved = suspect->is_known_alone
                             ? suspect->seen[!suspect->is_bad_alone].order
                             : suspect->seen[false].order && suspect->seen[true].order;
        if (has_moved && !suspect->is_settled && !examine(hunt, *id))
            return false;
    }
    return true;
}

static void record_sightings(Hunt *hunt, Order order, const Results *results) {
    vec_push(&hunt->orders, order);
    /* A test that cannot run twice is not order-dependent, so recurring ones prove nothing. */
    for (uint32_t place = 0; place < results->cases.count; place++) {
        const Case *test = &results->cases.at[place];
        Sighting *sighting = &hunt_suspect(hunt, test->id)->seen[outcome_is_bad(test->outcome)];
        if (!sighting->order && names_find(&order.recurring, str(test->id)) == NO_INDEX)
            *sighting = (Sighting){(uint32_t)hunt->orders.count, place};
    }
}

bool hunt_try_orders(Hunt *hunt, Order *orders, size_t count) {
    AUTO_TRIALS Trials trials = {0};
    for (size_t i = 0; i < count; i++)
        trial_add_runs(trials_add(&trials, SOURCE_FORK), &orders[i].ids);
    bool is_whole = lab_run(hunt->lab, &trials);
    if (is_whole && !hunt->orders.count) {
        const Results *given = &trials.at->results;
        hunt->run_seconds = given->seconds;
        vec_each (cost, &given->costs)
            results_add_cost(&hunt->fixtures, cost->kind, str(cost->name), cost->seconds,
                             cost->times);
    }
    for (size_t i = 0; i < count; i++)
        record_sightings(hunt, orders[i], is_whole ? &trials.at[i].results : &(Results){0});
    return is_whole && examine_all(hunt);
}

static Order copy_of_ids(const Hunt *hunt) {
    Order order = {0};
    vec_each (id, hunt->ids)
        vec_push(&order.ids, *id);
    return order;
}

static bool try_given_and_reversed(Hunt *hunt) {
    Order orders[] = {copy_of_ids(hunt), copy_of_ids(hunt)};
    arrange_reversed(&orders[1].ids);
    catalog_sort_by_rank(lab_catalog(hunt->lab), &orders[1].ids);
    lab_begin_stage(hunt->lab, "the given order, and its reverse", COUNT_OF(orders));
    if (!hunt_try_orders(hunt, orders, COUNT_OF(orders)))
        return false;
    hunt_covered(hunt, "the given order, and its reverse");
    return true;
}

static void record_alone(Hunt *hunt, const Trial *trial) {
    Suspect *suspect = hunt_suspect(hunt, trial_subject(trial)->id);
    suspect->is_known_alone = true;
    suspect->is_bad_alone = trial_is_bad(trial);
    AUTO_BUF Buf summary = {0};
    vec_each (change, &trial->changes)
        if (!(change->flags & CHANGE_HARMLESS))
            buf_format(&summary, "%s=%s\n", change->path, change->after);
    suspect->changes = summary.length ? lab_keep(hunt->lab, "%s", summary.at) : NULL;
}

/* Each test runs in a fork of one process that has taken a snapshot, and is diffed against it.
 * Without a test, the trial makes that process. */
static void add_watched_trial(Trials *trials, const char *id) {
    Trial *trial = trials_add(trials, SOURCE_FORK);
    trial_add(trial, ACTION_SNAPSHOT, NULL);
    trial->shared = trial->moves.count;
    if (id)
        trial_add(trial, ACTION_RUN, id);
    trial_add(trial, ACTION_CLOSE, NULL);
    if (id)
        trial_add(trial, ACTION_DIFF, NULL);
}

static bool try_each_alone(Hunt *hunt) {
    lab_begin_stage(hunt->lab, "each test alone", hunt->ids->count + 1);
    AUTO_TRIALS Trials preparation = {0};
    add_watched_trial(&preparation, NULL);
    if (!lab_run(hunt->lab, &preparation))
        return false;
    for (size_t first = 0; first < hunt->ids->count; first += ALONE_AT_ONCE) {
        AUTO_TRIALS Trials trials = {0};
        for (size_t i = first; i < MIN(first + ALONE_AT_ONCE, hunt->ids->count); i++)
            add_watched_trial(&trials, hunt->ids->at[i]);
        if (!lab_run(hunt->lab, &trials))
            return false;
        vec_each (trial, &trials)
            record_alone(hunt, trial);
    }
    /* A snapshot keeps objects alive, which a test may notice, so a surprise is checked without. */
    vec_each (id, hunt->ids) {
        Suspect *suspect = hunt_suspect(hunt, *id);
        suspect->is_known_alone =
            suspect->is_settled || !suspect->seen[!suspect->is_bad_alone].order;
        if (!learn_alone(hunt, *id))
            return false;
    }
    if (!examine_all(hunt))
        return false;
    hunt_covered(hunt, "each test alone");
    return true;
}

static bool try_shuffles(Hunt *hunt) {
    Lab *lab = hunt->lab;
    bool is_small = hunt->ids->count <= SMALL_SUITE && hunt->run_seconds < quick_run;
    size_t count = is_small ? SHUFFLES_IF_SMALL : SHUFFLES;
    const char *what = lab_keep(lab, "%zu shuffles", count);
    Order orders[SHUFFLES_IF_SMALL];
    for (size_t i = 0; i < count; i++) {
        orders[i] = copy_of_ids(hunt);
        arrange_shuffled(&orders[i].ids, lab_catalog(lab),
                         lab->findings.seed * SHUFFLES_IF_SMALL + i);
        catalog_sort_by_rank(lab_catalog(lab), &orders[i].ids);
    }
    lab_begin_stage(lab, what, count);
    if (!hunt_try_orders(hunt, orders, count))
        return false;
    hunt_covered(hunt, what);
    return true;
}

bool hunt_run(Hunt *hunt) {
    hunt->suspects = xcalloc(lab_catalog(hunt->lab)->ids.count, sizeof(Suspect));
    return try_given_and_reversed(hunt) && try_each_alone(hunt) && try_shuffles(hunt) &&
           hunt_pairs(hunt) && hunt_imports(hunt);
}

void hunt_release(Hunt *hunt) {
    vec_each (order, &hunt->orders) {
        vec_release(&order->ids);
        names_release(&order->recurring);
    }
    vec_release(&hunt->orders);
    results_release(&hunt->fixtures);
    free(hunt->suspects);
}
