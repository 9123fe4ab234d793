#include "python/worker/problem.h"

#include "python/worker/steps.h"

#include "python/worker/discover.h"
#include "python/worker/environment.h"
#include "python/worker/fixtures.h"
#include "python/worker/hooks.h"
#include "python/worker/nesting.h"
#include "python/worker/result.h"
#include "python/worker/shelf.h"
#include "python/worker/threads.h"
#include "python/worker/trial.h"
#include "python/worker/wrapper.h"

typedef struct {
    uint32_t position;
    uint32_t shelved;  /* NO_INDEX if it is yet to be loaded */
    uint8_t kind;      /* Action | StepFlags */
    char *name, *home; /* owned; NULL for a test that is on the shelf */
} Queued;

typedef VEC(Turn) Turns;

static VEC(Queued) queue;
static bool has_begun;

static uint32_t find_occurrence(Str id, int64_t occurrence) {
    uint32_t shelved = occurrence < 0 ? NO_INDEX : shelf_find(id);
    for (; shelved != NO_INDEX && occurrence > 0; occurrence--)
        shelved = shelf_at(shelved)->next_alike;
    return shelved;
}

void steps_add(const Message *command) {
    Queued step = {command->index, find_occurrence(command->text[0], command->value),
                   command->kind};
    if (step.shelved == NO_INDEX || !shelf_at(step.shelved)->test) {
        step.shelved = NO_INDEX;
        step.name = str_copy(command->text[0]);
        step.home = str_copy(command->text[1]);
    }
    vec_push(&queue, step);
}

/* Runs the first turn, with the others that its wrapper takes along; returns how many. */
static size_t run_turns(Turn *turns, size_t count) {
    uint32_t wrapper = nesting_wrapper_of(turns->shelved);
    size_t taken = 1;
    while (taken < count && nesting_takes(turns, taken))
        taken++;
    if (wrapper == NO_INDEX)
        turn_run(turns);
    else
        wrapper_run(turns, taken);
    return taken;
}

static void add_turns_by_id(Turns *turns, const Queued *step) {
    for (uint32_t i = shelf_find(str(step->name)); i != NO_INDEX; i = shelf_at(i)->next_alike)
        if (shelf_at(i)->test)
            vec_push(turns, (Turn){step->position, i, true});
}

/* Finds the tests of a step whose id discovery did not yield. */
static Turns load(const Queued *step) {
    Turns turns = {0};
    activity_begin(ACTIVITY_LOAD, step->position, str(step->name));
    add_turns_by_id(&turns, step);
    if (!turns.count && *step->home) {
        discover_module(str(step->home));
        add_turns_by_id(&turns, step);
    }
    uint32_t first = shelf_count();
    bool has_case = turns.count || discover_name(str(step->name));
    for (uint32_t i = first; i < shelf_count(); i++)
        vec_push(&turns, (Turn){step->position, i, true});
    activity_end(has_case ? END_COSTLY : END_NO_CASE);
    hooks_before_tests();
    return turns;
}

static void open_fixtures(const Turn *turn, Action action) {
    const Shelved *shelved = shelf_at(turn->shelved);
    if (!shelved->is_stub && action == ACTION_OPEN_MODULE)
        fixtures_open_module(shelved->test, turn->position);
    else if (!shelved->is_stub)
        fixtures_open(shelved->test, turn->position);
}

static Turn turn_of(const Queued *step) {
    return (Turn){step->position, step->shelved, step->kind & STEP_KEEP};
}

static bool is_plain_run(const Queued *step) {
    return (step->kind & ACTION_MASK) == ACTION_RUN && step->shelved != NO_INDEX;
}

/* Runs a step whose test is on the shelf, with any neighbours in its wrapper; returns how many. */
static size_t run_shelved(const Queued *step, size_t count) {
    static Turns turns;
    turns.count = 0;
    vec_push(&turns, turn_of(step));
    bool is_wrapped = nesting_wrapper_of(step->shelved) != NO_INDEX;
    while (is_wrapped && turns.count < count && is_plain_run(&step[turns.count]) &&
           !(step[turns.count].kind & STEP_UNIT)) {
        vec_push(&turns, turn_of(&step[turns.count]));
        if (!nesting_takes(turns.at, turns.count - 1))
            break;
    }
    return run_turns(turns.at, turns.count);
}

static void run_other(const Queued *step) {
    Action action = step->kind & ACTION_MASK;
    if (action == ACTION_CLOSE) {
        fixtures_close();
    } else if (action == ACTION_CLOSE_CLASS) {
        fixtures_close_class();
    } else if (action >= ACTION_SNAPSHOT) {
        trial_act(action, step->position, str(step->name));
    } else if (step->shelved != NO_INDEX) {
        Turn turn = turn_of(step);
        open_fixtures(&turn, action);
    } else {
        AUTO_VEC Turns turns = load(step);
        if (action != ACTION_RUN && turns.count)
            open_fixtures(turns.at, action);
        for (size_t i = 0; action == ACTION_RUN && i < turns.count;)
            i += run_turns(turns.at + i, turns.count - i);
    }
}

uint32_t steps_run(void) {
    if (!has_begun) {
        hooks_before_tests();
        environment_enter_tests();
        result_start_run();
        threads_watch_hook();
    }
    has_begun = true;
    size_t next = 0;
    while (next < queue.count && !activity_should_stop()) {
        const Queued *step = &queue.at[next];
        if (next && step->kind & STEP_UNIT && !channel_claim(link_channel(), step->position))
            break;
        if (is_plain_run(step)) {
            next += run_shelved(step, queue.count - next);
        } else {
            run_other(step);
            next++;
        }
    }
    uint32_t undone = next < queue.count ? queue.at[next].position : NO_INDEX;
    vec_each (step, &queue) {
        free(step->name);
        free(step->home);
    }
    queue.count = 0;
    return undone;
}

void steps_finish(void) {
    /* An interrupt that came between tests was not meant for a teardown. */
    PyErr_CheckSignals();
    PyErr_Clear();
    fixtures_close();
    result_stop_run();
    environment_leave_tests();
}
