/* A lane for each shard or worker. Within a process only the totals of imports and fixtures are
 * known, so they are drawn first, and the tests follow in the order run. */
#include "core/html/sections.h"

enum {
    LANE_LIMIT = 64,
    BLOCKS_PER_LANE = 200, /* tests narrower than one of these are drawn together */
    TICKS = 4,
    NAME_LIMIT = 300,
};

typedef struct {
    uint32_t process, worker;
    size_t first_case, cases;
} Stint;

typedef VEC(Stint) Stints;

typedef struct {
    const Stint *stints;
    size_t stint_count, cases;
    double busy, end;
} Lane;

typedef VEC(Lane) Lanes;

typedef struct {
    Buf *out;
    const Results *results;
    double span;  /* seconds across the whole width */
    double drawn; /* the start of the last failure mark */
} Canvas;

static int by_worker(const void *left, const void *right) {
    const Stint *a = left, *b = right;
    return a->worker != b->worker ? COMPARE(a->worker, b->worker) : COMPARE(a->process, b->process);
}

static int last_to_end_first(const void *left, const void *right) {
    return COMPARE(((const Lane *)right)->end, ((const Lane *)left)->end);
}

static void gather_stints(const Results *results, Stints *stints) {
    for (uint32_t i = 0; i < results->processes.count; i++)
        vec_push(stints, (Stint){i, results->processes.at[i].worker});
    for (size_t i = 0; i < results->cases.count; i++) {
        uint32_t process = results->cases.at[i].process;
        if (process < stints->count && !stints->at[process].cases++)
            stints->at[process].first_case = i;
    }
    vec_sort(stints, by_worker);
}

static void gather_lanes(const Results *results, const Stints *stints, Lanes *lanes) {
    vec_each (stint, stints) {
        if (!lanes->count || vec_last(lanes)->stints->worker != stint->worker)
            vec_push(lanes, (Lane){stint});
        const Process *process = &results->processes.at[stint->process];
        Lane *lane = vec_last(lanes);
        lane->stint_count++;
        lane->cases += stint->cases;
        lane->busy += process->seconds;
        lane->end = MAX(lane->end, process->started + process->seconds);
    }
}

static void draw(const Canvas *canvas, const char *kind, double start, double seconds, Str name) {
    double width = 100 * seconds / canvas->span;
    if (!(width >= 0.05))
        return;
    buf_format(canvas->out, "<rect class=%s x=\"%.2f%%\" width=\"%.2f%%\"><title>", kind,
               100 * start / canvas->span, width);
    markup_line(canvas->out, name, NAME_LIMIT);
    buf_add_text(canvas->out, ": ");
    markup_seconds(canvas->out, seconds);
    buf_add_text(canvas->out, "</title></rect>");
}

static void draw_group(const Canvas *canvas, const Case *first, size_t count, double start,
                       double seconds) {
    AUTO_FREE char *group = xformat("%zu tests from %s", count, first->id);
    bool failed = count == 1 && outcome_is_bad(first->outcome);
    draw(canvas, failed ? "failed" : "test", start, seconds, str(count == 1 ? first->id : group));
}

static void draw_tests(const Canvas *canvas, const Case *first, const Case *end, double start) {
    double narrow = canvas->span / BLOCKS_PER_LANE;
    while (first < end) {
        const Case *next = first + 1;
        double seconds = first->seconds;
        for (; first->seconds < narrow && next < end && next->seconds < narrow; next++)
            seconds += next->seconds;
        draw_group(canvas, first, (size_t)(next - first), start, seconds);
        start += seconds;
        first = next;
    }
}

/* A failure is marked however short it was. */
static void mark_failures(Canvas *canvas, const Case *first, const Case *end, double start) {
    for (const Case *test = first; test < end; start += test++->seconds) {
        if (!outcome_is_bad(test->outcome) ||
            start - canvas->drawn < canvas->span / BLOCKS_PER_LANE)
            continue;
        canvas->drawn = start;
        buf_format(canvas->out, "<rect class=failed x=\"%.2f%%\" width=4><title>",
                   MIN(100 * start / canvas->span, 99.5));
        markup_line(canvas->out, str(test->id), NAME_LIMIT);
        buf_add_text(canvas->out, "</title></rect>");
    }
}

static void draw_stint(Canvas *canvas, const Stint *stint) {
    const Process *process = &canvas->results->processes.at[stint->process];
    double fixtures = process->started + process->import_seconds;
    double tests = fixtures + process->fixture_seconds;
    draw(canvas, "process", process->started, process->seconds, str("the whole process"));
    draw(canvas, "import", process->started, process->import_seconds, str("imports"));
    draw(canvas, "fixture", fixtures, process->fixture_seconds, str("fixtures"));
    if (!stint->cases)
        return;
    const Case *first = &canvas->results->cases.at[stint->first_case];
    draw_tests(canvas, first, first + stint->cases, tests);
    mark_failures(canvas, first, first + stint->cases, tests);
}

static void add_lane(Canvas *canvas, const Lane *lane) {
    Buf *out = canvas->out;
    canvas->drawn = -canvas->span;
    buf_format(out, "<tr><th>%u<td><svg>", lane->stints->worker);
    for (size_t i = 0; i < lane->stint_count; i++)
        draw_stint(canvas, &lane->stints[i]);
    buf_add_text(out, "</svg><td>");
    markup_seconds(out, lane->busy);
    buf_add_text(out, "<td>");
    markup_count(out, lane->cases);
    buf_add_text(out, lane->cases == 1 ? " test\n" : " tests\n");
}

static void add_axis(Buf *out, double span) {
    buf_add_text(out, "<tr><th><td><div class=axis>");
    for (int tick = 0; tick <= TICKS; tick++) {
        buf_add_text(out, "<span>");
        markup_seconds(out, span * tick / TICKS);
        buf_add_text(out, "</span>");
    }
    buf_add_text(out, "</div><td><td></table>\n<p class=legend><i class=import></i>imports"
                      "<i class=fixture></i>fixtures<i class=test></i>tests<i class=failed></i>"
                      "failures<i class=process></i>start-up and the rest</p>");
}

static void add_balance(Buf *out, const Results *results, const Lanes *lanes) {
    double busy = 0, longest = 0, fixtures = 0, imports = 0;
    vec_each (lane, lanes) {
        busy += lane->busy;
        longest = MAX(longest, lane->busy);
    }
    vec_each (process, &results->processes) {
        fixtures += process->fixture_seconds;
        imports += process->import_seconds;
    }
    if (!(busy > 0))
        return;
    buf_add_text(out, "<p class=note>");
    if (lanes->count > 1)
        buf_format(out, "The longest of %zu shards or workers took <b>%.2f times</b> the mean. ",
                   lanes->count, longest * (double)lanes->count / busy);
    buf_format(out, "Fixtures took <b>%.0f%%</b> of the time, and imports <b>%.0f%%</b>.",
               100 * fixtures / busy, 100 * imports / busy);
    if (lanes->count > LANE_LIMIT)
        buf_format(out, " The last %d to finish are shown.", LANE_LIMIT);
    buf_add_text(out, "</p>\n");
}

void html_add_timeline(Buf *out, const Results *results) {
    AUTO_VEC Stints stints = {0};
    AUTO_VEC Lanes lanes = {0};
    gather_stints(results, &stints);
    gather_lanes(results, &stints, &lanes);
    Canvas canvas = {out, results};
    vec_each (lane, &lanes)
        canvas.span = MAX(canvas.span, lane->end);
    if (!(canvas.span > 0))
        return;
    buf_add_text(out, "<section id=timeline><h2>Timeline</h2>\n");
    add_balance(out, results, &lanes);
    if (lanes.count > LANE_LIMIT)
        vec_sort(&lanes, last_to_end_first);
    buf_add_text(out, "<table class=lanes>\n");
    for (size_t i = 0; i < MIN(lanes.count, LANE_LIMIT); i++)
        add_lane(&canvas, &lanes.at[i]);
    add_axis(out, canvas.span);
    buf_add_text(out, "</section>\n");
}
