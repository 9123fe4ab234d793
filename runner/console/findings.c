#include "runner/console/findings.h"

#include "runner/console/say.h"

static void show_line(Style style, const char *text) {
    say_part(style, "%s", text);
    say_end();
}

static void show_causes(const Finding *finding) {
    vec_each (cause, &finding->causes) {
        say_part(STYLE_PLAIN, "  ");
        if (cause->via)
            say_part(STYLE_PLAIN, "the %s of ", cause->via);
        say_part(STYLE_BAD, "%s", cause->name);
        if (cause->where)
            say_part(STYLE_DIM, "  (%s)", cause->where);
        say_end();
    }
}

static void show_state(const Finding *finding) {
    if (!finding->state.count) {
        show_line(STYLE_PLAIN,
                  "No changed state was found: it may be held in C code or outside the "
                  "process.");
        return;
    }
    show_line(STYLE_PLAIN,
              finding->causes.count == 1 ? "which leaves behind" : "which leave behind");
    vec_each (leak, &finding->state) {
        say_part(STYLE_WARN, "  %s", leak->path);
        say_part(STYLE_PLAIN, ": %s -> %s", leak->before, leak->after);
        if (leak->confirmed)
            say_part(STYLE_DIM, "    (putting %s back makes the test %s)",
                     finding->is_joint ? "all of these" : "it",
                     finding->kind == FINDING_VICTIM ? "pass" : "fail");
        else
            say_part(STYLE_DIM, "    (not confirmed)");
        say_end();
    }
}

static bool same_state(const Finding *a, const Finding *b) {
    for (size_t i = 0; a->state.count == b->state.count && i < a->state.count; i++)
        if (strcmp(a->state.at[i].path, b->state.at[i].path) != 0)
            return false;
    return a->state.count == b->state.count;
}

static void show_one(const Finding *finding) {
    static const char *const verbs[] = {" passes alone, and fails after",
                                        " fails alone, and passes after",
                                        " is flaky: it both passes and fails in the same order"};
    say_part(STYLE_BOLD, "%s", finding->test);
    show_line(STYLE_PLAIN, verbs[finding->kind]);
    show_causes(finding);
    if (finding->causes.count)
        show_state(finding);
    vec_each (note, &finding->notes)
        show_line(STYLE_DIM, *note);
    if (finding->repeat) {
        say_part(STYLE_PLAIN, "Repeat it: %s", finding->repeat);
        say_end();
    }
}

void findings_show(const Findings *findings) {
    const Finding *lead = NULL;
    vec_each (finding, &findings->all) {
        if (lead && lead->causes.count && finding_same_causes(lead, finding) &&
            same_state(lead, finding)) {
            if (finding == lead + 1)
                show_line(STYLE_PLAIN, "The same goes for");
            say_part(STYLE_BOLD, "  %s", finding->test);
            say_end();
            continue;
        }
        if (lead)
            say_end();
        show_one(lead = finding);
    }
}
