/* Whatever is in a worker's event log, every planned id gets one case, and none passes unless the
 * log says so. */
#include <assert.h>

#include "core/run/ledger.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ignore(UNUSED void *context, UNUSED Case *test) {
}

/* Random bytes rarely make a frame, so each four of them make an event too. */
static Buf events_from(const uint8_t *data, size_t size) {
    Buf log = {0};
    for (size_t i = 0; i + 4 <= size; i += 4)
        message_encode(&log, &(Message){data[i] % MESSAGE_TYPE_COUNT,
                                        data[i + 1] % 16,
                                        data[i + 2] % 8 - 1U,
                                        (int8_t)data[i + 3],
                                        {{(const char *)data + i + 3, 1}}});
    buf_add(&log, data, size);
    return log;
}

static void start_process(Ledger *ledger) {
    ledger_open(ledger, ledger->plan->results.processes.count % 2, 0);
    while (ledger->pending.count)
        ledger_send(ledger);
}

/* Returns how many events told of a success. */
static size_t replay(Str log, Ledger *ledger) {
    Clip output[CAPTURED_STREAMS] = {0};
    size_t successes = 0;
    start_process(ledger);
    for (Message event; message_decode(&log, &event) == DECODE_OK;) {
        successes += event.type == ON_END && event.kind & END_PASSED;
        ledger_take(ledger, &event, output);
        if (event.type == ON_IDLE)
            ledger_idle(ledger, event.index, event.kind % 2);
        if (event.type != ON_FATAL)
            continue;
        ledger_crash(ledger, (Problem){OUTCOME_ERROR}, event.value, output);
        start_process(ledger);
    }
    return successes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_BUF Buf log = events_from(data, size);
    AUTO(catalog_release) Catalog catalog = {0};
    Str rest = buf_str(&log);
    for (Message event; message_decode(&rest, &event) == DECODE_OK;)
        catalog_take(&catalog, &event);
    AUTO(plan_release) Plan plan = {&catalog};
    vec_each (id, &catalog.ids)
        plan_add_id(&plan, id->at);
    size_t planned = plan.results.cases.count;
    AUTO(ledger_release) Ledger ledger = {&plan, ignore};
    for (size_t i = plan.steps.count; i--;)
        vec_push(&ledger.pending, plan.steps.at[i]);
    size_t successes = replay(buf_str(&log), &ledger);
    size_t dropped = plan.dropped.count;
    plan_conclude(&plan);
    Counts counts = results_count(&plan.results);
    assert(plan.results.cases.count <= planned && plan.results.cases.count + dropped >= planned);
    assert(!counts.of[OUTCOME_NONE] && counts.of[OUTCOME_PASSED] <= successes);
    return 0;
}
