#include "python/worker/activity.h"

#include "core/base/clock.h"
#include "python/worker/capture.h"
#include "python/worker/settings.h"
#include "python/worker/threads.h"

static struct {
    Activity activity;
    uint32_t position;
    Buf name;
    Outcome outcome;
} now = {.position = NO_INDEX};

static bool anything_failed;

void activity_begin(Activity activity, uint32_t position, Str name) {
    activity_end(0);
    now.activity = activity;
    now.position = position;
    now.outcome = OUTCOME_NONE;
    now.name.length = 0;
    buf_add_str(&now.name, name);
    link_set_position(position);
    SEND(ON_BEGIN, activity, position, clock_now(), {name});
}

void activity_end(unsigned end_flags) {
    if (now.activity == ACTIVITY_NONE)
        return;
    int64_t ended = clock_now();
    capture_mark();
    threads_claim_new(now.activity == ACTIVITY_TEST ? now.position : NO_INDEX);
    anything_failed |= outcome_is_bad(now.outcome);
    now.activity = ACTIVITY_NONE;
    SEND(ON_END, (uint8_t)end_flags, .value = ended);
}

void activity_retry(void) {
    now.outcome = OUTCOME_NONE;
    SEND(ON_RETRY, .value = clock_now());
}

Activity activity_current(void) {
    return now.activity;
}

uint32_t activity_position(void) {
    return now.position;
}

Str activity_name(void) {
    return buf_str(&now.name);
}

Outcome activity_outcome(void) {
    return now.outcome;
}

static Str clipped(Str text, Buf *room) {
    if (text.length <= MESSAGE_TEXT_LIMIT / 2)
        return text;
    AUTO(clip_release) Clip clip = {0};
    clip_add(&clip, text);
    clip_write(&clip, room);
    return buf_str(room);
}

void activity_report(uint32_t position, Problem problem, Str file, long line) {
    if (position == NO_INDEX && now.activity == ACTIVITY_NONE)
        position = now.position;
    if (position == NO_INDEX)
        now.outcome = MAX(now.outcome, problem.outcome);
    else
        anything_failed |= outcome_is_bad(problem.outcome);
    AUTO_BUF Buf room = {0};
    SEND(ON_PROBLEM, problem.outcome, position, line,
         {problem.type, problem.message, clipped(problem.text, &room), file});
}

bool activity_should_stop(void) {
    return link_channel()->stop || (anything_failed && settings.flags & WORKER_FAILFAST);
}

void activity_notice(uint32_t position, const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    SEND(ON_NOTICE, NOTICE_PLAIN, position, .text = {str(text)});
}
