#include "core/run/ledger_private.h"

#include "core/base/clock.h"
#include "core/base/text.h"

enum {
    REPEATED_TEXT_LIMIT = 8192 /* for a fixture's traceback, in all cases but the first */
};

Step *ledger_step(const Ledger *ledger, uint32_t position) {
    return position < ledger->sent.count ? &ledger->sent.at[position] : NULL;
}

Case *ledger_case_at(const Ledger *ledger, uint32_t test) {
    return test == NO_INDEX ? NULL : &ledger->plan->results.cases.at[test];
}

Case *ledger_case(const Ledger *ledger, uint32_t position) {
    const Step *step = ledger_step(ledger, position);
    return step ? ledger_case_at(ledger, step->test) : NULL;
}

static Process *process_of(const Ledger *ledger) {
    return &ledger->plan->results.processes.at[ledger->process];
}

void ledger_open(Ledger *ledger, uint32_t worker, double started) {
    Results *results = &ledger->plan->results;
    ledger->process = (uint32_t)results->processes.count;
    vec_push(&results->processes, (Process){.worker = worker, .started = started});
    ledger->sent.count = ledger->batch = 0;
    ledger->last_test = NO_INDEX;
    ledger->activity = ACTIVITY_NONE;
}

const Step *ledger_send(Ledger *ledger) {
    vec_push(&ledger->sent, ledger->pending.at[--ledger->pending.count]);
    return vec_last(&ledger->sent);
}

static void push_once(Indexes *tests, uint32_t test) {
    if (!tests->count || *vec_last(tests) != test)
        vec_push(tests, test);
}

Case *ledger_reach(Ledger *ledger, Step *step) {
    step->settled = true;
    Case *test = ledger_case_at(ledger, step->test);
    if (test && test->process == NO_INDEX) {
        test->process = ledger->process;
        vec_push(&ledger->plan->turns, step->test);
    }
    ledger->last_test = test ? step->test : ledger->last_test;
    return test;
}

void ledger_give(Ledger *ledger, Case *test, Problem problem) {
    if (!test)
        return;
    case_add_problem(test, problem);
    ledger->settled(ledger->context, test);
}

static Problem problem_of(const Trouble *trouble, Buf *text) {
    clip_write(&trouble->text, text);
    return (Problem){trouble->outcome, str(trouble->type), str(trouble->message), buf_str(text)};
}

static void attach_output(Case *test, Clip output[CAPTURED_STREAMS]) {
    for (Stream stream = 0; test && stream < CAPTURED_STREAMS; stream++) {
        AUTO_BUF Buf text = {0};
        clip_write(&output[stream], &text);
        Detail *detail = case_detail(test);
        clip_add(stream == STREAM_OUT ? &detail->out : &detail->err, buf_str(&text));
        clip_clear(&output[stream]);
    }
}

static Problem shortened(Problem problem) {
    problem.text = text_head(problem.text, REPEATED_TEXT_LIMIT);
    return problem;
}

/* The case that answers for trouble which belongs to none: the last one run, else the next. */
static Case *scapegoat(Ledger *ledger) {
    if (ledger->last_test != NO_INDEX)
        return ledger_case_at(ledger, ledger->last_test);
    vec_each (step, &ledger->sent)
        if (!step->settled && ledger_reach(ledger, step))
            return ledger_case_at(ledger, step->test);
    return ledger->plan->turns.count ? ledger_case_at(ledger, *vec_last(&ledger->plan->turns))
                                     : NULL;
}

/* The first failure stays the outcome unless a retry passed. */
static void sort_out_attempts(Ledger *ledger, Case *test, bool passed) {
    if (!ledger->attempts.count)
        return;
    if (!passed || ledger->trouble.outcome != OUTCOME_NONE) {
        if (outcome_is_bad(ledger->trouble.outcome))
            vec_push(&ledger->attempts, ledger->trouble);
        else
            trouble_release(&ledger->trouble);
        ledger->trouble = ledger->attempts.at[0];
        ledger->attempts.at[0] = (Trouble){0};
    }
    vec_each (attempt, &ledger->attempts)
        if (attempt->outcome != OUTCOME_NONE)
            vec_push(&case_detail(test)->attempts, *attempt);
    ledger->attempts.count = 0;
    ledger->keeps_output = true;
}

static void settle(Ledger *ledger, Case *test, Clip output[CAPTURED_STREAMS]) {
    if (outcome_is_bad(ledger->trouble.outcome) || ledger->keeps_output)
        attach_output(test, output);
    if (ledger->trouble.outcome != OUTCOME_NONE) {
        AUTO_BUF Buf text = {0};
        case_add_problem(test, problem_of(&ledger->trouble, &text));
    }
    test->outcome = MAX(test->outcome, OUTCOME_PASSED);
    ledger->settled(ledger->context, test);
}

static void end_test(Ledger *ledger, Step *step, unsigned flags, double seconds, Clip *output) {
    bool passed = flags & END_PASSED;
    Case *test = ledger_reach(ledger, step);
    if (!test)
        return;
    test->seconds += seconds;
    push_once(&ledger->in_class, step->test);
    push_once(&ledger->in_module, step->test);
    sort_out_attempts(ledger, test, passed);
    bool is_silent = !passed && ledger->trouble.outcome == OUTCOME_NONE;
    if (is_silent && flags & END_PAUSED)
        return;
    if (is_silent)
        trouble_add(&ledger->trouble, (Problem){OUTCOME_ERROR, str("NoResult"),
                                                str("the test ended without reporting a result")});
    settle(ledger, test, output);
}

static void end_load(Ledger *ledger, Step *step, unsigned flags, Clip *output) {
    if (flags & END_NO_CASE && step->entry)
        trouble_add(&ledger->trouble,
                    (Problem){OUTCOME_ERROR, str("ImportError"),
                              str("the module did not import when its tests were being listed")});
    if (ledger->trouble.outcome != OUTCOME_NONE) {
        Case *test = ledger_reach(ledger, step);
        if (test)
            settle(ledger, test, output);
    } else if (flags & END_NO_CASE) {
        step->settled = true;
        if (step->test != NO_INDEX)
            vec_push(&ledger->plan->dropped, step->test);
    }
}

static void end_teardown(Ledger *ledger, Indexes *tests, Clip *output) {
    /* A skip this late cannot undo the tests that passed. */
    if (outcome_is_bad(ledger->trouble.outcome)) {
        AUTO_BUF Buf text = {0};
        Problem problem = problem_of(&ledger->trouble, &text);
        attach_output(tests->count ? ledger_case_at(ledger, tests->at[0]) : NULL, output);
        vec_each (test, tests)
            ledger_give(ledger, ledger_case_at(ledger, *test),
                        test == tests->at ? problem : shortened(problem));
    }
    tests->count = 0;
}

static void end_setup(Ledger *ledger, Trouble *kept, Clip *output) {
    trouble_release(kept);
    *kept = ledger->trouble;
    ledger->trouble = (Trouble){0};
    if (outcome_is_bad(kept->outcome))
        attach_output(ledger_case(ledger, ledger->position), output);
}

static void end_other(Ledger *ledger, Step *step, Clip *output) {
    if (ledger->trouble.outcome == OUTCOME_NONE)
        return;
    Case *test =
        ledger->activity == ACTIVITY_SUITE && step ? ledger_reach(ledger, step) : scapegoat(ledger);
    if (test)
        settle(ledger, test, output);
}

static void record_cost(Ledger *ledger, unsigned flags, double seconds) {
    Activity activity = ledger->activity;
    bool opens = activity <= ACTIVITY_CLASS_SETUP;
    bool of_class = activity == ACTIVITY_CLASS_SETUP || activity == ACTIVITY_CLASS_TEARDOWN;
    if (activity == ACTIVITY_IMPORT || activity == ACTIVITY_LOAD)
        process_of(ledger)->import_seconds += seconds;
    else if (activity != ACTIVITY_TEST)
        process_of(ledger)->fixture_seconds += seconds;
    CostKind kind = activity == ACTIVITY_LOAD ? COST_LOAD : of_class ? COST_CLASS : COST_MODULE;
    if (flags & END_COSTLY)
        results_add_cost(&ledger->plan->results, kind, buf_str(&ledger->subject), seconds, opens);
}

void ledger_end(Ledger *ledger, unsigned flags, int64_t now, Clip output[CAPTURED_STREAMS]) {
    Activity activity = ledger->activity;
    Step *step = ledger_step(ledger, ledger->position);
    double seconds = clock_between(ledger->since, now);
    record_cost(ledger, flags, seconds);
    if (activity == ACTIVITY_TEST && step)
        end_test(ledger, step, flags, seconds, output);
    else if (activity == ACTIVITY_LOAD && step)
        end_load(ledger, step, flags, output);
    else if (activity == ACTIVITY_CLASS_TEARDOWN || activity == ACTIVITY_MODULE_TEARDOWN)
        end_teardown(ledger,
                     activity == ACTIVITY_CLASS_TEARDOWN ? &ledger->in_class : &ledger->in_module,
                     output);
    else if (activity == ACTIVITY_CLASS_SETUP || activity == ACTIVITY_MODULE_SETUP)
        end_setup(ledger,
                  activity == ACTIVITY_CLASS_SETUP ? &ledger->class_trouble
                                                   : &ledger->module_trouble,
                  output);
    else
        end_other(ledger, step, output);
    /* What a set-up printed goes with the test that follows it. */
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++)
        if (activity != ACTIVITY_CLASS_SETUP && activity != ACTIVITY_MODULE_SETUP)
            clip_clear(&output[stream]);
    trouble_release(&ledger->trouble);
    ledger->keeps_output = false;
    ledger->activity = ACTIVITY_NONE;
}

static void begin(Ledger *ledger, const Message *event, Clip output[CAPTURED_STREAMS]) {
    if (ledger->activity != ACTIVITY_NONE)
        ledger_end(ledger, 0, event->value, output);
    ledger->activity = event->kind < ACTIVITY_COUNT ? event->kind : ACTIVITY_HOOK;
    ledger->position = event->index;
    ledger->since = event->value;
    ledger->subject.length = 0;
    buf_add_str(&ledger->subject, event->text[0]);
}

void ledger_block(Ledger *ledger, Step *step, Problem problem, bool by_class) {
    Case *test = ledger_reach(ledger, step);
    if (test && by_class)
        push_once(&ledger->in_module, step->test);
    ledger_give(ledger, test, problem);
}

static void take_blocked(Ledger *ledger, const Message *event) {
    bool by_class = event->kind == ACTIVITY_CLASS_SETUP;
    Step *step = ledger_step(ledger, event->index);
    AUTO_BUF Buf text = {0};
    Problem problem =
        problem_of(by_class ? &ledger->class_trouble : &ledger->module_trouble, &text);
    if (problem.outcome == OUTCOME_NONE)
        problem = (Problem){OUTCOME_ERROR, str("FixtureError"), str("its fixture did not open")};
    if (step)
        ledger_block(ledger, step, event->index == ledger->position ? problem : shortened(problem),
                     by_class);
}

/* Whether an event for `position` is about the test that is running. */
static bool is_current(const Ledger *ledger, uint32_t position) {
    return ledger->activity == ACTIVITY_TEST && position == ledger->position;
}

static void add_problem(Ledger *ledger, uint32_t position, Problem problem) {
    Step *step = ledger_step(ledger, position);
    if (is_current(ledger, position) || (!step && ledger->activity != ACTIVITY_NONE))
        trouble_add(&ledger->trouble, problem);
    else
        ledger_give(ledger,
                    step && step->test != NO_INDEX ? ledger_reach(ledger, step) : scapegoat(ledger),
                    problem);
}

static void take_problem(Ledger *ledger, const Message *event) {
    bool is_known = event->kind >= OUTCOME_SKIPPED && event->kind <= OUTCOME_ERROR;
    Problem problem = {is_known ? event->kind : OUTCOME_ERROR, event->text[0], event->text[1],
                       event->text[2]};
    Case *test = ledger_case(ledger, event->index == NO_INDEX ? ledger->position : event->index);
    if (test && event->text[3].length && !case_detail(test)->failure_file) {
        str_replace(&test->detail->failure_file, event->text[3]);
        test->detail->failure_line = (uint32_t)event->value;
    }
    add_problem(ledger, event->index, problem);
}

static void take_detail(Ledger *ledger, const Message *event) {
    Case *test = ledger_case(ledger, ledger->position);
    if (test && event->type == ON_FOLDER) {
        str_replace(&case_detail(test)->folder, event->text[0]);
    } else if (test) {
        str_replace(&case_detail(test)->file, event->text[0]);
        test->detail->line = (uint32_t)event->value;
    }
}

static void take_notice(Ledger *ledger, const Message *event) {
    Case *test = event->kind == NOTICE_KEEPS_OUTPUT ? ledger_case(ledger, event->index) : NULL;
    if (test && is_current(ledger, event->index))
        ledger->keeps_output = true;
    else if (test)
        clip_add(&case_detail(test)->err, event->text[0]);
}

void ledger_take(Ledger *ledger, const Message *event, Clip output[CAPTURED_STREAMS]) {
    static const char strayed[] = "a child that the test forked fell back into the runner, and was "
                                  "ended; a forked child must leave through os._exit";
    switch (event->type) {
    case ON_BEGIN:
        begin(ledger, event, output);
        break;
    case ON_END:
        ledger_end(ledger, event->kind, event->value, output);
        break;
    case ON_PROBLEM:
        take_problem(ledger, event);
        break;
    case ON_RETRY:
        vec_push(&ledger->attempts, ledger->trouble);
        ledger->trouble = (Trouble){0};
        ledger->since = event->value;
        break;
    case ON_BLOCKED:
        take_blocked(ledger, event);
        break;
    case ON_STRAYED:
        add_problem(ledger, event->index, (Problem){OUTCOME_ERROR, str("StrayFork"), str(strayed)});
        break;
    case ON_WHERE:
    case ON_FOLDER:
        take_detail(ledger, event);
        break;
    case ON_NOTICE:
        take_notice(ledger, event);
        break;
    default:
        break;
    }
}

void ledger_blame(Ledger *ledger, Problem problem) {
    add_problem(ledger, NO_INDEX, problem);
}

void ledger_release(Ledger *ledger) {
    vec_release(&ledger->pending);
    vec_release(&ledger->sent);
    vec_release(&ledger->in_class);
    vec_release(&ledger->in_module);
    buf_release(&ledger->subject);
    trouble_release(&ledger->trouble);
    trouble_release(&ledger->class_trouble);
    trouble_release(&ledger->module_trouble);
    vec_each (attempt, &ledger->attempts)
        trouble_release(attempt);
    vec_release(&ledger->attempts);
}
