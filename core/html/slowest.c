/* The slowest tests, beside the costliest fixtures and imports. */
#include "core/html/sections.h"

enum {
    RANKING_LENGTH = 10
};

typedef struct {
    const char *name, *kind;
    double seconds;
    const char *remark; /* or NULL */
} Entry;

/* The longest entries offered so far, longest first. */
typedef struct {
    Entry at[RANKING_LENGTH + 1];
    size_t count;
} Ranking;

static void ranking_offer(Ranking *ranking, Entry entry) {
    if (!(entry.seconds > 0))
        return;
    size_t place = ranking->count;
    for (; place && ranking->at[place - 1].seconds < entry.seconds; place--)
        ranking->at[place] = ranking->at[place - 1];
    ranking->at[place] = entry;
    ranking->count = MIN(ranking->count + 1, RANKING_LENGTH);
}

static void add_ranking(Buf *out, const char *id, const char *heading, const Ranking *ranking) {
    if (!ranking->count)
        return;
    buf_format(out, "<section id=%s><h2>%s</h2><table class=ranking>\n", id, heading);
    for (const Entry *entry = ranking->at; entry < ranking->at + ranking->count; entry++) {
        buf_add_text(out, "<tr><td>");
        markup_seconds(out, entry->seconds);
        buf_format(out, "<td><svg><rect class=%s width=\"%.1f%%\"></rect></svg><td>", entry->kind,
                   100 * entry->seconds / ranking->at[0].seconds);
        markup_id(out, entry->name);
        buf_format(out, " <span class=aside>%s</span>\n", str(entry->remark).at);
    }
    buf_add_text(out, "</table></section>\n");
}

void html_add_slowest(Buf *out, const Results *results) {
    Ranking tests = {0}, costs = {0};
    vec_each (test, &results->cases)
        ranking_offer(&tests, (Entry){test->id, outcome_is_bad(test->outcome) ? "failed" : "test",
                                      test->seconds});
    vec_each (cost, &results->costs) {
        bool import = cost->kind == COST_IMPORT || cost->kind == COST_LOAD;
        const char *fixture = cost->kind == COST_CLASS ? "class fixture" : "module fixture";
        ranking_offer(&costs, (Entry){cost->name, import ? "import" : "fixture", cost->seconds,
                                      import ? "import" : fixture});
    }
    buf_add_text(out, "<div class=columns>\n");
    add_ranking(out, "slowest", "Slowest tests", &tests);
    add_ranking(out, "costs", "Costliest fixtures and imports", &costs);
    buf_add_text(out, "</div>\n");
}
