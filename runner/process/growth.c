#include "runner/process/growth.h"

#include <unistd.h>

#include "core/base/clock.h"
#include "platform/linux.h"
#include "runner/process/lane.h"

#define WINDOW (40 * MILLISECOND)

enum {
    LANES_PER_CORE = 8
};

static const double busy_enough = 0.7;

static int64_t workers_cpu_time(const Schedule *schedule) {
    int64_t total = 0;
    clockid_t clock;
    vec_each (lane, &schedule->lanes) {
        const Worker *worker = (*lane)->worker;
        if (worker && worker->pid && clock_getcpuclockid(worker->pid, &clock) == 0)
            total += clock_read(clock);
    }
    return total;
}

unsigned growth_advise(Growth *growth, const Schedule *schedule) {
    int64_t now = clock_now();
    if (!growth->cores)
        *growth = (Growth){linux_usable_cores(), now, .cpu_time = workers_cpu_time(schedule)};
    growth->samples++;
    growth->runnable += MAX(linux_runnable_threads(), 1) - 1; /* less this one */
    if (now - growth->since < WINDOW)
        return schedule->parallel;
    int64_t cpu_time = workers_cpu_time(schedule);
    /* The workers' own time shows a cgroup's quota running out. The machine's runnable threads
     * show the programs that tests start, and everyone else. */
    double ours = (double)(cpu_time - growth->cpu_time) / (double)(now - growth->since);
    double everyone = (double)growth->runnable / growth->samples;
    bool is_idle = ours >= 0 && ours < busy_enough * growth->cores &&
                   everyone < (double)sysconf(_SC_NPROCESSORS_ONLN);
    bool is_full = schedule->lanes.count >= schedule->parallel && !schedule->first_waiting;
    *growth = (Growth){growth->cores, now, .cpu_time = cpu_time};
    unsigned more = is_idle && is_full ? MAX(growth->cores / 2, 1) : 0;
    return MIN(schedule->parallel + more, growth->cores * LANES_PER_CORE);
}
