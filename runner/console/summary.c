#include "runner/console/summary.h"

#include "core/base/text.h"
#include "runner/console/progress.h"
#include "runner/console/say.h"

enum {
    SLOWEST_SHOWN = 5,
    FAILURES_SHOWN = 50,
    MESSAGE_SHOWN = 100,
};

static const double noticeable_seconds = 0.01;

typedef struct {
    double seconds;
    const char *name, *kind;
} Slow;

static void offer(Slow *slowest, Slow slow) {
    if (slow.seconds < noticeable_seconds)
        return;
    for (size_t i = 0; i < SLOWEST_SHOWN; i++) {
        if (slow.seconds > slowest[i].seconds) {
            Slow displaced = slowest[i];
            slowest[i] = slow;
            slow = displaced;
        }
    }
}

void summary_show_slowest(const Results *results) {
    static const char *const kinds[COST_KIND_COUNT] = {" (import)", " (import)",
                                                       " (module fixture)", " (class fixture)"};
    Slow slowest[SLOWEST_SHOWN] = {0};
    vec_each (test, &results->cases)
        offer(slowest, (Slow){test->seconds, test->id, ""});
    vec_each (cost, &results->costs)
        offer(slowest, (Slow){cost->seconds / MAX(cost->times, 1), cost->name, kinds[cost->kind]});
    for (size_t i = 0; i < SLOWEST_SHOWN && slowest[i].name; i++) {
        say_label(STYLE_BOLD, i ? "" : "Slowest");
        say_part(STYLE_PLAIN, "[%8.3fs] %s", slowest[i].seconds, slowest[i].name);
        say_part(STYLE_DIM, "%s", slowest[i].kind);
        say_end();
    }
}

static void add_count(size_t count, Style style, const char *one, const char *many) {
    if (!count)
        return;
    say_part(STYLE_PLAIN, ", ");
    say_part(style, "%zu %s", count, count == 1 ? one : many);
}

static void show_case(const Case *test) {
    progress_add_case(test);
    Str rest = str(test->detail ? test->detail->trouble.message : NULL), first_line;
    if (str_next(&rest, '\n', &first_line))
        say_part(STYLE_DIM, "  %.*s", STR_ARGS(text_head(first_line, MESSAGE_SHOWN)));
    say_end();
}

void summary_show_counts(const Results *results) {
    Counts counts = results_count(results);
    size_t bad = counts.of[OUTCOME_FAILURE] + counts.of[OUTCOME_ERROR],
           total = results->cases.count;
    say_label(bad || !total ? STYLE_BAD : STYLE_GOOD, "Summary");
    say_part(STYLE_PLAIN, "[%8.3fs] %zu test%s: ", results->seconds, total, total == 1 ? "" : "s");
    say_part(counts.of[OUTCOME_PASSED] ? STYLE_GOOD : STYLE_PLAIN, "%zu passed",
             counts.of[OUTCOME_PASSED]);
    if (counts.flaky)
        say_part(STYLE_WARN, " (%zu flaky)", counts.flaky);
    add_count(counts.of[OUTCOME_FAILURE], STYLE_BAD, "failed", "failed");
    add_count(counts.of[OUTCOME_ERROR], STYLE_BAD, "error", "errors");
    add_count(counts.of[OUTCOME_SKIPPED], STYLE_WARN, "skipped", "skipped");
    say_end();
    size_t named = 0;
    vec_each (test, &results->cases)
        if ((outcome_is_bad(test->outcome) || case_is_flaky(test)) && named++ < FAILURES_SHOWN)
            show_case(test);
    if (named > FAILURES_SHOWN) {
        say_label(STYLE_PLAIN, "");
        say_part(STYLE_PLAIN, "and %zu more", named - FAILURES_SHOWN);
        say_end();
    }
}
