#include "runner/process/schedule.h"

#include "core/base/clock.h"
#include "platform/linux.h"
#include "runner/process/batch.h"
#include "runner/process/growth.h"
#include "runner/process/lane.h"
#include "runner/process/pool.h"

#define TICK (100 * MILLISECOND)

enum {
    JOBS_LIMIT = 1024
};

bool schedule_set_jobs(Schedule *schedule, const char *jobs, unsigned by_default, Error *error) {
    long long count = by_default;
    schedule->grows = jobs && strcmp(jobs, "auto") == 0;
    if (jobs && !schedule->grows &&
        !parse_count(jobs, "-j, unless it is auto,", 1, JOBS_LIMIT, &count, error))
        return false;
    schedule->parallel = schedule->grows || !count ? linux_usable_cores() : (unsigned)count;
    return true;
}

unsigned schedule_interrupts(const Schedule *schedule) {
    return pool_interrupts() + (schedule->deadline && clock_now() >= schedule->deadline);
}

static bool fits(const Schedule *schedule, Needs needs) {
    bool asks_for_cores = needs.cores > 1, has_company = false;
    vec_each (lane, &schedule->lanes) {
        if (!(*lane)->is_running && !(*lane)->holds_machine)
            continue;
        has_company = true;
        asks_for_cores |= (*lane)->needs.cores > 1;
        needs.cores += (*lane)->needs.cores;
        needs.bytes += (*lane)->needs.bytes;
        needs.alone |= (*lane)->needs.alone;
    }
    return !has_company ||
           (!needs.alone && (!needs.bytes || needs.bytes <= linux_usable_memory()) &&
            (!asks_for_cores || needs.cores <= MIN(schedule->parallel, linux_usable_cores())));
}

bool schedule_admits(Schedule *schedule, Lane *lane, Needs needs) {
    if (lane->holds_machine) {
        lane->needs = needs;
        return true;
    }
    if (schedule->first_waiting && schedule->first_waiting != lane)
        return false;
    bool admitted = fits(schedule, needs);
    schedule->first_waiting = admitted ? NULL : lane;
    if (admitted)
        lane->needs = needs;
    lane->holds_machine = admitted && lane->job->runs_alone;
    return admitted;
}

static void open_job(Job *job) {
    plan_seal(&job->plan);
    for (size_t i = job->plan.steps.count; i--;)
        vec_push(&job->queue, job->plan.steps.at[i]);
}

static bool wants_lane(const Job *job) {
    return !job->lanes_started || (job->is_shared && job->queue.count && !job->is_stopped &&
                                   !job->failure && !job->was_interrupted);
}

static void close_lane(Schedule *schedule, Lane *lane) {
    Job *job = lane->job;
    if (schedule->first_waiting == lane)
        schedule->first_waiting = NULL;
    lane_free(lane);
    if (job->lanes_running)
        return;
    job->is_done = true;
    plan_conclude(&job->plan);
    Results *results = &job->plan.results;
    if (results->processes.count)
        results->seconds =
            clock_between(schedule->began, clock_now()) - results->processes.at[0].started;
}

/* Returns whether a lane has ended. */
static bool advance_lanes(Schedule *schedule) {
    size_t before = schedule->lanes.count;
    vec_each (lane, &schedule->lanes)
        batch_share_if_slow(*lane);
    for (size_t i = 0; i < schedule->lanes.count;) {
        Lane *lane = schedule->lanes.at[i];
        if (lane_advance(lane)) {
            i++;
            continue;
        }
        schedule->lanes.at[i] = schedule->lanes.at[--schedule->lanes.count];
        close_lane(schedule, lane);
    }
    return schedule->lanes.count < before;
}

static bool add_lane(Schedule *schedule, Job *jobs, size_t count, size_t *next) {
    while (*next < count && jobs[*next].lanes_started &&
           (jobs[*next].is_done || !jobs[*next].is_shared))
        ++*next;
    if (*next == count || schedule->lanes.count >= schedule->parallel || !wants_lane(&jobs[*next]))
        return false;
    if (!jobs[*next].lanes_started)
        open_job(&jobs[*next]);
    vec_push(&schedule->lanes, lane_new(schedule, &jobs[*next]));
    return true;
}

static void report_progress(const Schedule *schedule) {
    AUTO_VEC Strings running = {0};
    vec_each (lane, &schedule->lanes)
        if (lane_running_test(*lane))
            vec_push(&running, lane_running_test(*lane));
    if (schedule->observer.tick)
        schedule->observer.tick(schedule->observer.context, &running);
}

void schedule_run(Schedule *schedule, Job *jobs, size_t count) {
    Growth growth = {0};
    int64_t next_tick = clock_now() + TICK;
    for (size_t next = 0;;) {
        const Lane *was_waiting = schedule->first_waiting;
        bool has_moved = advance_lanes(schedule) || was_waiting != schedule->first_waiting;
        if (add_lane(schedule, jobs, count, &next) || has_moved)
            continue;
        if (!schedule->lanes.count)
            break;
        pool_wait();
        if (schedule->grows)
            schedule->parallel = growth_advise(&growth, schedule);
        if (clock_now() >= next_tick) {
            report_progress(schedule);
            next_tick = clock_now() + TICK;
        }
    }
    vec_release(&schedule->lanes);
}

void job_release(Job *job) {
    plan_release(&job->plan);
    buf_release(&job->settings);
    vec_release(&job->queue);
    worker_free(job->spare);
    free(job->failure);
}
