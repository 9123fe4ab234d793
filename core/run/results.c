#include "core/run/results.h"

#include "core/base/text.h"

enum {
    MESSAGE_LIMIT = 2000
};

/* A C string cannot hold a NUL, so these short fields are cleaned as they are stored. */
static char *summary_of(Str text) {
    Buf summary = {0};
    text_clean(&summary, text_head(text, MESSAGE_LIMIT));
    if (text.length > MESSAGE_LIMIT)
        buf_add_text(&summary, " [...]");
    return buf_take(&summary);
}

void trouble_add(Trouble *trouble, Problem problem) {
    if (problem.outcome > trouble->outcome) {
        free(trouble->type);
        free(trouble->message);
        trouble->outcome = problem.outcome;
        trouble->type = summary_of(problem.type);
        trouble->message = summary_of(problem.message);
    }
    if (trouble->text.total)
        clip_add(&trouble->text, str("\n"));
    clip_add(&trouble->text, problem.text.length ? problem.text : problem.message);
}

void trouble_release(Trouble *trouble) {
    free(trouble->type);
    free(trouble->message);
    clip_release(&trouble->text);
    *trouble = (Trouble){0};
}

Detail *case_detail(Case *test) {
    if (!test->detail)
        test->detail = xcalloc(1, sizeof *test->detail);
    return test->detail;
}

void case_add_problem(Case *test, Problem problem) {
    trouble_add(&case_detail(test)->trouble, problem);
    test->outcome = MAX(test->outcome, problem.outcome);
}

bool case_has_type(const Case *test, const char *type) {
    return test->detail && str_equal(str(test->detail->trouble.type), str(type));
}

bool case_is_flaky(const Case *test) {
    return !outcome_is_bad(test->outcome) && test->detail && test->detail->attempts.count;
}

void case_release(Case *test) {
    Detail *detail = test->detail;
    if (!detail)
        return;
    trouble_release(&detail->trouble);
    vec_each (attempt, &detail->attempts)
        trouble_release(attempt);
    vec_release(&detail->attempts);
    clip_release(&detail->out);
    clip_release(&detail->err);
    free(detail->file);
    free(detail->failure_file);
    free(detail->folder);
    free(detail);
    test->detail = NULL;
}

static Buf cost_key(CostKind kind, Str name) {
    Buf key = {0};
    buf_add_char(&key, (char)kind);
    buf_add_str(&key, name);
    return key;
}

double results_cost(const Results *results, CostKind kind, const char *name) {
    AUTO_BUF Buf key = cost_key(kind, str(name));
    uint32_t index = names_find(&results->cost_keys, buf_str(&key));
    const Cost *cost = index == NO_INDEX ? NULL : &results->costs.at[index];
    return cost ? cost->seconds / MAX(cost->times, 1) : 0;
}

void results_add_cost(Results *results, CostKind kind, Str name, double seconds, uint32_t times) {
    AUTO_BUF Buf key = cost_key(kind, name);
    uint32_t index = names_add(&results->cost_keys, buf_str(&key));
    if (index == results->costs.count)
        vec_push(&results->costs, (Cost){kind, names_keep(&results->strings, name), 0, 0});
    results->costs.at[index].seconds += seconds;
    results->costs.at[index].times += times;
}

void results_add_property(Results *results, const char *name, const char *value) {
    Property property = {names_keep(&results->strings, str(name)),
                         names_keep(&results->strings, str(value))};
    vec_push(&results->properties, property);
}

Counts results_count(const Results *results) {
    Counts counts = {0};
    vec_each (test, &results->cases) {
        counts.of[test->outcome]++;
        counts.flaky += case_is_flaky(test);
    }
    return counts;
}

void results_absorb(Results *whole, Results *part) {
    vec_each (test, &part->cases) {
        test->id = names_keep(&whole->strings, str(test->id));
        if (test->process != NO_INDEX)
            test->process += (uint32_t)whole->processes.count;
        vec_push(&whole->cases, *test);
    }
    part->cases.count = 0;
    vec_each (process, &part->processes)
        vec_push(&whole->processes, *process);
    vec_each (cost, &part->costs)
        results_add_cost(whole, cost->kind, str(cost->name), cost->seconds, cost->times);
    whole->seconds = MAX(whole->seconds, part->seconds);
    results_release(part);
}

void results_release(Results *results) {
    vec_each (test, &results->cases)
        case_release(test);
    vec_release(&results->cases);
    vec_release(&results->processes);
    vec_release(&results->costs);
    vec_release(&results->properties);
    names_release(&results->strings);
    names_release(&results->cost_keys);
    results->seconds = 0;
}
