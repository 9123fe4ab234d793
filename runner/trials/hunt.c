#include "runner/trials/hunt.h"

#include "core/run/arrange.h"
#include "runner/trials/inquiry.h"

enum {
    SHUFFLES = 6,
    SHUFFLES_IF_SMALL = 24,
    SMALL_SUITE = 64,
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

bool hunt_learn_alone(Hunt *hunt, const char *id) {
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
    if (!hunt_learn_alone(hunt, id))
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

bool hunt_examine_all(Hunt *hunt) {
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
        Suspect *suspect = hunt_suspect(hunt, test->id);
        suspect->has_hung |= case_has_type(test, TYPE_TIMEOUT);
        Sighting *sighting = &suspect->seen[outcome_is_bad(test->outcome)];
        if (!sighting->order && names_find(&order.recurring, str(test->id)) == NO_INDEX)
            *sighting = (Sighting){(uint32_t)hunt->orders.count, place};
    }
}

/* A hang that is explained is not worth waiting for again. */
static void drop_known_hangs(const Hunt *hunt, Strings *ids) {
    size_t kept = 0;
    vec_each (id, ids) {
        const Suspect *suspect = hunt_suspect(hunt, *id);
        if (!suspect->has_hung || !(suspect->is_settled || suspect->is_bad_alone))
            ids->at[kept++] = *id;
    }
    ids->count = kept;
}

bool hunt_try_orders(Hunt *hunt, Order *orders, size_t count) {
    AUTO_TRIALS Trials trials = {0};
    for (size_t i = 0; i < count; i++) {
        drop_known_hangs(hunt, &orders[i].ids);
        trial_add_runs(trials_add(&trials, SOURCE_FORK), &orders[i].ids);
    }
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
    return is_whole && hunt_examine_all(hunt);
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

Strings hunt_always_failing(const Hunt *hunt) {
    Strings failing = {0};
    for (size_t i = 0; hunt->suspects && i < hunt->ids->count; i++) {
        const Suspect *suspect = hunt_suspect(hunt, hunt->ids->at[i]);
        if (suspect->seen[true].order && !suspect->seen[false].order && !suspect->is_settled)
            vec_push(&failing, hunt->ids->at[i]);
    }
    return failing;
}

bool hunt_run(Hunt *hunt) {
    hunt->suspects = xcalloc(lab_catalog(hunt->lab)->ids.count, sizeof(Suspect));
    if (!try_given_and_reversed(hunt))
        return false;
    AUTO_VEC Strings failing = hunt_always_failing(hunt);
    if (lab_abandon_forks(hunt->lab, &failing)) {
        hunt_release(hunt);
        *hunt = (Hunt){hunt->lab, hunt->ids};
        findings_clear(&hunt->lab->findings);
        return hunt_run(hunt);
    }
    return hunt_alone(hunt) && try_shuffles(hunt) && hunt_pairs(hunt) && hunt_imports(hunt);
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
