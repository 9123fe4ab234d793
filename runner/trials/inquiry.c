#include "runner/trials/inquiry.h"

#include "core/base/random.h"
#include "core/search/reduce.h"
#include "runner/trials/describe.h"

enum {
    /* A flaky test fakes this many agreeing pairs of trials once in a million times at most. */
    REPEATS = 10,
    REPEATS_IF_SLOW = 4,
    LEAST_WORTH_A_GUESS = 32,
};

static const double slow_trial = 0.25;

const char *inquiry_failure_of(Lab *lab, const Case *test) {
    const Detail *detail = test->detail;
    if (!detail || !outcome_is_bad(test->outcome))
        return NULL;
    if (!detail->failure_file)
        return lab_keep(lab, "%s", detail->trouble.type);
    return lab_keep(lab, "%s at %s:%u", detail->trouble.type, detail->failure_file,
                    detail->failure_line);
}

static size_t import_rank(const Catalog *catalog, const char *name) {
    vec_each (module, &catalog->modules)
        if (strcmp(module->name, name) == 0)
            return (size_t)(module - catalog->modules.at);
    return SIZE_MAX;
}

bool inquiry_home_precedes(const Inquiry *inquiry, const char *module) {
    const Catalog *catalog = lab_catalog(inquiry->lab);
    return inquiry->home && import_rank(catalog, inquiry->home) < import_rank(catalog, module);
}

void inquiry_add_causes(const Inquiry *inquiry, const Strings *causes, Trial *trial) {
    bool has_home = false;
    vec_each (cause, causes) {
        if (!has_home && inquiry_home_precedes(inquiry, *cause)) {
            trial_add(trial, ACTION_RUN, inquiry->home);
            has_home = true;
        }
        trial_add(trial, ACTION_RUN, *cause);
    }
}

bool inquiry_shows(const Inquiry *inquiry, const Trial *trial) {
    return trial_is_bad(trial) != inquiry->is_bad_alone;
}

static Trial *add_trial(const Inquiry *inquiry, Trials *trials, const Strings *causes) {
    Trial *trial = trials_add(trials, inquiry->source);
    inquiry_add_causes(inquiry, causes, trial);
    trial_add(trial, ACTION_RUN, inquiry->id);
    return trial;
}

static void note_failure(Inquiry *inquiry, const Trial *trial) {
    if (trial_is_bad(trial))
        inquiry->failure = inquiry_failure_of(inquiry->lab, trial_subject(trial));
}

static Strings pick(const Strings *from, const Indexes *items) {
    Strings picked = {0};
    vec_each (item, items)
        vec_push(&picked, from->at[*item]);
    return picked;
}

static bool ask(void *context, Probe *probes, size_t count) {
    Inquiry *inquiry = context;
    AUTO_TRIALS Trials trials = {0};
    for (size_t i = 0; i < count; i++) {
        AUTO_VEC Strings causes = pick(&inquiry->causes, &probes[i].items);
        add_trial(inquiry, &trials, &causes)->shared = probes[i].shared;
    }
    if (!lab_run(inquiry->lab, &trials))
        return false;
    for (size_t i = 0; i < count; i++) {
        probes[i].shows = inquiry_shows(inquiry, &trials.at[i]);
        if (probes[i].shows)
            inquiry->seconds_a_trial = trials.at[i].results.seconds;
    }
    return true;
}

static bool reduce_causes(Inquiry *inquiry) {
    AUTO_VEC Indexes items = {0};
    for (uint32_t i = 0; i < inquiry->causes.count; i++)
        vec_push(&items, i);
    if (!reduce(&items, &(Oracle){ask, inquiry, inquiry->lab->schedule.parallel}))
        return false;
    Strings fewer = pick(&inquiry->causes, &items);
    vec_release(&inquiry->causes);
    inquiry->causes = fewer;
    return true;
}

Conclusion inquiry_find_flaky(Lab *lab, const char *id) {
    Finding finding = {FINDING_FLAKY, lab_keep(lab, "%s", id)};
    describe_sharing(lab, &finding);
    findings_add(&lab->findings, &finding);
    return CONCLUSION_FLAKY;
}

/* Repeats the test alone and after its causes, in no regular pattern, and the causes once more in
 * a fresh interpreter, which is the first of `trials`. */
static bool repeat(const Inquiry *inquiry, Trials *trials) {
    size_t repeats = inquiry->seconds_a_trial < slow_trial ? REPEATS : REPEATS_IF_SLOW;
    size_t left[2] = {repeats, inquiry->causes.count ? repeats : 0};
    if (inquiry->causes.count)
        add_trial(inquiry, trials, &inquiry->causes)->source =
            inquiry->home ? SOURCE_BARE_FRESH : SOURCE_FRESH;
    for (Random random = {1}; left[0] + left[1];) {
        bool with_causes = random_below(&random, left[0] + left[1]) < left[1];
        left[with_causes]--;
        add_trial(inquiry, trials, with_causes ? &inquiry->causes : &(Strings){0})->jitter =
            (uint32_t)(left[0] + left[1]);
    }
    return lab_run(inquiry->lab, trials);
}

/* Settles an inquiry whose causes are as few as they can be, or none. */
static Conclusion conclude(Inquiry *inquiry) {
    AUTO_TRIALS Trials trials = {0};
    if (!repeat(inquiry, &trials))
        return CONCLUSION_NONE;
    vec_each (trial, &trials)
        if (inquiry_shows(inquiry, trial) != (trial->moves.count > 1))
            return inquiry_find_flaky(inquiry->lab, inquiry->id);
    if (!inquiry->causes.count)
        return inquiry->is_bad_alone ? CONCLUSION_FAILS : CONCLUSION_PASSES;
    note_failure(inquiry, &trials.at[0]);
    describe_dependence(inquiry, &trials.at[0]);
    return CONCLUSION_DEPENDS;
}

static bool run_alone(Inquiry *inquiry) {
    AUTO_TRIALS Trials trials = {0};
    add_trial(inquiry, &trials, &(Strings){0});
    if (!lab_run(inquiry->lab, &trials))
        return false;
    inquiry->is_bad_alone = trial_is_bad(trials.at);
    inquiry->seconds_a_trial = trials.at->results.seconds;
    note_failure(inquiry, trials.at);
    return true;
}

/* The cause is often in the test's own module, which makes for far shorter trials. */
static Strings guess_causes(const Inquiry *inquiry) {
    const Catalog *catalog = lab_catalog(inquiry->lab);
    const Entry *own = inquiry->home ? NULL : catalog_find(catalog, inquiry->id);
    Strings guess = {0};
    for (size_t i = 0; own && i < inquiry->causes.count; i++) {
        const Entry *entry = catalog_find(catalog, inquiry->causes.at[i]);
        if (entry && catalog_class(catalog, entry)->home == catalog_class(catalog, own)->home)
            vec_push(&guess, inquiry->causes.at[i]);
    }
    if (inquiry->causes.count < MAX(LEAST_WORTH_A_GUESS, 4 * guess.count))
        vec_release(&guess);
    return guess;
}

/* Keeps the causes only if they show anything, and fewer of them if a guess does too. */
static bool try_all_causes(Inquiry *inquiry) {
    AUTO_TRIALS Trials trials = {0};
    AUTO_VEC Strings guess = guess_causes(inquiry);
    add_trial(inquiry, &trials, &inquiry->causes);
    if (guess.count)
        add_trial(inquiry, &trials, &guess);
    if (!lab_run(inquiry->lab, &trials))
        return false;
    if (!inquiry_shows(inquiry, trials.at)) {
        inquiry->causes.count = 0;
    } else if (guess.count && inquiry_shows(inquiry, &trials.at[1])) {
        vec_release(&inquiry->causes);
        inquiry->causes = guess;
        guess = (Strings){0};
    }
    return true;
}

static void release_inquiry(Inquiry *inquiry) {
    vec_release(&inquiry->causes);
}

static void add_all(Strings *to, const Strings *from) {
    vec_each (text, from)
        vec_push(to, *text);
}

/* The tests at the start of `after` that run before the test's fixtures close. */
static Strings followers_of(const Inquiry *inquiry, const Strings *after) {
    const Catalog *catalog = lab_catalog(inquiry->lab);
    const Entry *own = catalog_find(catalog, inquiry->id);
    Strings followers = {after->at};
    while (own && followers.count < after->count &&
           catalog_share_fixture(catalog, own, catalog_find(catalog, after->at[followers.count])))
        followers.count++;
    return followers;
}

/* A teardown fails every test under it, so a later test can be the cause. It then has the same
 * effect when it runs first. */
static bool try_followers(Inquiry *inquiry, const Strings *before, const Strings *after) {
    Strings followers = followers_of(inquiry, after);
    AUTO_TRIALS Trials trials = {0};
    if (inquiry->causes.count || !followers.count)
        return true;
    trial_add_runs(add_trial(inquiry, &trials, before), &followers);
    if (!lab_run(inquiry->lab, &trials))
        return false;
    if (outcome_is_bad(trial_subject(trials.at)[-(ptrdiff_t)followers.count].outcome) ==
        inquiry->is_bad_alone)
        return true;
    add_all(&inquiry->causes, before);
    add_all(&inquiry->causes, &followers);
    return try_all_causes(inquiry);
}

Conclusion inquire_order(Lab *lab, const char *id, const Strings *before, const Strings *after) {
    AUTO(release_inquiry) Inquiry inquiry = {lab, id, SOURCE_FORK};
    add_all(&inquiry.causes, before);
    if (!run_alone(&inquiry) || (before->count && !try_all_causes(&inquiry)) ||
        !try_followers(&inquiry, before, after) || !reduce_causes(&inquiry))
        return CONCLUSION_NONE;
    return conclude(&inquiry);
}

Conclusion inquire_imports(Lab *lab, const char *id) {
    const Catalog *catalog = lab_catalog(lab);
    const Entry *entry = catalog_find(catalog, id);
    const char *home = !entry                        ? ""
                       : entry->flags & ENTRY_BROKEN ? id
                                                     : catalog_class(catalog, entry)->home;
    AUTO(release_inquiry) Inquiry inquiry = {lab, id, SOURCE_BARE, home};
    vec_each (module, &catalog->modules)
        if (*home && strcmp(module->name, home) != 0)
            vec_push(&inquiry.causes, module->name);
    vec_each (module, &catalog->broken)
        if (*home && strcmp(module->name, home) != 0)
            vec_push(&inquiry.causes, module->name);
    if (!inquiry.causes.count)
        return CONCLUSION_PASSES;
    if (!run_alone(&inquiry) || !try_all_causes(&inquiry) || !reduce_causes(&inquiry))
        return CONCLUSION_NONE;
    return inquiry.causes.count ? conclude(&inquiry) : CONCLUSION_PASSES;
}
