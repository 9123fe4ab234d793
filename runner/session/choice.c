#include "runner/session/choice.h"

#include "core/base/text.h"
#include "core/ids/id.h"
#include "core/junit/junit.h"
#include "core/run/arrange.h"
#include "runner/ci/system.h"
#include "runner/console/say.h"
#include "runner/session/hash_seed.h"
#include "runner/session/rerun.h"
#include "runner/session/scratch.h"

bool parse_seed(const char *text, uint64_t *seed, Error *error) {
    long long number = (long long)(strtoull(scratch_token(), NULL, 16) % 1000000);
    if (text && !parse_count(text, "a seed", 0, INT64_MAX, &number, error))
        return false;
    *seed = (uint64_t)number;
    return true;
}

static bool parse_order(Choice *choice, const char *text, Error *error) {
    static const char *const names[] = {[ORDER_REVERSE] = "reverse", "shuffle", "fast-first"};
    if (!text)
        return parse_seed(NULL, &choice->seed, error);
    bool has_seed = str_starts_with(str(text), "shuffle:");
    Nearest nearest = {.word = text};
    for (OrderKind kind = ORDER_REVERSE; kind <= ORDER_FAST_FIRST; kind++) {
        nearest_offer(&nearest, names[kind]);
        if (strcmp(has_seed ? "shuffle" : text, names[kind]) == 0)
            choice->order = kind;
    }
    if (choice->order == ORDER_GIVEN && nearest.best)
        return error_set(error, "unknown order '%s'; did you mean '%s'?", text, nearest.best);
    if (choice->order == ORDER_GIVEN)
        return error_set(error, "--order must be reverse, shuffle[:SEED] or fast-first, not '%s'",
                         text);
    return parse_seed(has_seed ? strchr(text, ':') + 1 : NULL, &choice->seed, error);
}

static bool parse_shard(Choice *choice, const char *text, Error *error) {
    choice->is_sharded = text;
    if (!text)
        return true;
    if (str_starts_with(str(text), "auto"))
        return ci_find_shard(text, &choice->shard, &choice->rule.count, error);
    const char *slash = strchr(text, '/');
    if (!slash)
        return error_set(error, "--shard needs INDEX/COUNT or auto, not '%s'", text);
    AUTO_FREE char *index_text = str_copy((Str){text, (size_t)(slash - text)});
    long long index, count;
    if (!parse_count(slash + 1, "--shard's COUNT", 1, SHARD_COUNT_LIMIT, &count, error) ||
        !parse_count(index_text, "--shard's INDEX", 0, count - 1, &index, error))
        return false;
    choice->shard = (uint32_t)index;
    choice->rule.count = (uint32_t)count;
    return true;
}

static bool read_timings(Choice *choice, const Options *options, Error *error) {
    if (!options->timings && (options->balance || choice->order == ORDER_FAST_FIRST))
        return error_set(error, "%s needs --timings",
                         options->balance ? "--balance" : "--order fast-first");
    if (!options->timings)
        return true;
    if (!(choice->timings = timings_read(options->timings, true, error)))
        return false;
    if (!timings_count(choice->timings))
        say("there are no timings in %s, so no test has a record", options->timings);
    choice->rule.timings = choice->timings;
    choice->rule.balance = options->balance;
    return true;
}

/* The case called `id` that failed or, if none did, the first; or NULL. */
static const Case *find_case(const Results *results, const char *id) {
    const Case *found = NULL;
    vec_each (test, &results->cases)
        if (strcmp(test->id, id) == 0 &&
            (!found || (outcome_is_bad(test->outcome) && !outcome_is_bad(found->outcome))))
            found = test;
    return found;
}

static bool read_report(Choice *choice, const Options *options, const char *about, Error *error) {
    const Results *report = &choice->report;
    long long worker = -1;
    if ((options->worker &&
         !parse_count(options->worker, "--worker", 0, NO_INDEX, &worker, error)) ||
        !junit_load(options->report, &choice->report, error))
        return false;
    const Case *subject = about ? find_case(report, about) : NULL;
    vec_each (test, &report->cases) {
        bool ran = test->process < report->processes.count;
        if (subject ? test->process == subject->process
                    : worker < 0 || (ran && report->processes.at[test->process].worker == worker))
            vec_push(&choice->ids, test->id);
    }
    return worker < 0 || choice->ids.count ||
           error_set(error, "%s records no worker %lld", options->report, worker);
}

static bool read_ids(Choice *choice, const Options *options, const char *about, Error *error) {
    int sources = !!options->list + !!options->ids.count + !!options->failed + !!options->report;
    choice->is_listed = sources;
    if (sources > 1)
        return error_set(error, "give only one of --list, --id, --failed and --report");
    if (options->worker && !options->report)
        return error_set(error, "--worker needs --report");
    if (options->list && !id_list_read(&choice->list, options->list, error))
        return false;
    vec_each (id, options->list ? &choice->list.ids : &options->ids)
        vec_push(&choice->ids, *id);
    return options->failed   ? rerun_read(choice, options->failed, error)
           : options->report ? read_report(choice, options, about, error)
                             : true;
}

bool choice_read(Choice *choice, const Options *options, const char *about, Error *error) {
    bool is_read = parse_order(choice, options->order, error) &&
                   parse_shard(choice, options->shard, error) &&
                   split_by_parse(options->by, &choice->rule.by, error) &&
                   read_ids(choice, options, about, error) && read_timings(choice, options, error);
    hash_seed_use_recorded(&choice->report);
    return is_read && hash_seed_use_option(options->hash_seed, error);
}

Split choice_split(const Choice *choice, const Session *session, const Strings *ids,
                   uint32_t count) {
    SplitRule rule = choice->rule;
    rule.count = count;
    Split split = split_make(ids, &rule);
    if (rule.balance && !session->options->quiet) {
        AUTO_BUF Buf loads = {0};
        split_describe(&loads, ids, &rule, &split);
        say_block("", buf_str(&loads));
    }
    for (uint32_t shard = 0; shard < count; shard++)
        catalog_sort_by_rank(&session->origin.catalog, &split.shards[shard]);
    return split;
}

static void keep_shard(Choice *choice, const Session *session) {
    AUTO_NAMES Names unique = {0};
    AUTO_VEC Strings whole = {0};
    vec_each (id, &choice->ids)
        if (names_add(&unique, str(*id)) == whole.count)
            vec_push(&whole, *id);
    ids_sort(&whole);
    AUTO(split_release) Split split = choice_split(choice, session, &whole, choice->rule.count);
    const char *run_id = session->options->run_id;
    choice->stamp = stamp_make(&whole, &split, run_id ? run_id : ci_run_id());
    const Strings *own = &split.shards[choice->shard];
    if (choice->is_listed) {
        arrange_keep_only(&choice->ids, own);
        return;
    }
    choice->ids.count = 0;
    vec_each (id, own)
        vec_push(&choice->ids, *id);
}

void choice_make(Choice *choice, const Session *session) {
    const Catalog *catalog = &session->origin.catalog;
    if (!choice->is_listed)
        choice->ids = session_ids(session);
    choice->has_tests = session->options->failed
                            ? rerun_choose(choice, session)
                            : choice->is_listed || session_has_tests(session, choice->ids.count);
    if (choice->is_sharded)
        keep_shard(choice, session);
    if (choice->order == ORDER_REVERSE)
        arrange_reversed(&choice->ids);
    else if (choice->order == ORDER_SHUFFLE)
        arrange_shuffled(&choice->ids, catalog, choice->seed);
    else if (choice->order == ORDER_FAST_FIRST)
        order_by_time_and_fixture(&choice->ids, choice->timings);
    else if (!choice->is_listed || session->options->failed)
        catalog_sort_by_rank(catalog, &choice->ids);
}

bool choice_is_natural(const Choice *choice, const Session *session) {
    return !choice->is_listed && !choice->is_sharded && choice->order == ORDER_GIVEN &&
           !session->origin.catalog.has_ranks;
}

void choice_release(Choice *choice) {
    timings_free(choice->timings);
    vec_release(&choice->ids);
    id_list_release(&choice->list);
    results_release(&choice->report);
}
