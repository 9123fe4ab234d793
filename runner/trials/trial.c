#include "runner/trials/trial.h"

Trial *trials_add(Trials *trials, Source source) {
    vec_push(trials, (Trial){source});
    return vec_last(trials);
}

Trial *trials_add_order(Trials *trials, Source source, const Strings *before, const char *id) {
    Trial *trial = trials_add(trials, source);
    if (before)
        trial_add_runs(trial, before);
    trial_add(trial, ACTION_RUN, id);
    return trial;
}

void trials_release(Trials *trials) {
    vec_each (trial, trials) {
        vec_release(&trial->moves);
        vec_release(&trial->changes);
        results_release(&trial->results);
    }
    vec_release(trials);
}

void trial_add(Trial *trial, Action action, const char *name) {
    vec_push(&trial->moves, (Move){action, name});
}

void trial_add_runs(Trial *trial, const Strings *names) {
    vec_each (name, names)
        trial_add(trial, ACTION_RUN, *name);
}

const Case *trial_subject(const Trial *trial) {
    static const Case nothing = {"", .outcome = OUTCOME_PASSED};
    const Move *move = trial->moves.at + trial->moves.count;
    while (move > trial->moves.at && (--move)->action != ACTION_RUN) {
    }
    const Case *last = trial->results.cases.count ? vec_last(&trial->results.cases) : NULL;
    return last && str_equal(str(last->id), str(move->name)) ? last : &nothing;
}

bool trial_is_bad(const Trial *trial) {
    return outcome_is_bad(trial_subject(trial)->outcome);
}

bool source_is_bare(Source source) {
    return source >= SOURCE_BARE;
}

Str change_module(const Change *change) {
    static const char prefix[] = "sys.modules['", suffix[] = "']";
    Str path = str(change->path);
    if (!str_starts_with(path, prefix) || !str_ends_with(path, suffix))
        return str("");
    return (Str){path.at + strlen(prefix), path.length - strlen(prefix) - strlen(suffix)};
}
