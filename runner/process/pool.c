#include "runner/process/pool.h"

#include <errno.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "platform/linux.h"
#include "runner/console/say.h"
#include "runner/process/leftovers.h"

enum {
    TICK_MS = 20,
    SLOW_SECONDS = 60,
    TRICKLE_BYTES = 16 * 1024,
};

static VEC(Worker *) workers;
static int signal_fd = -1;
static unsigned interrupts;
static int first_interrupt;
static bool output_trickles;

static void add_unless_ignored(sigset_t *signals, int signal) {
    struct sigaction action;
    if (sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(signals, signal);
}

bool pool_start(Error *error) {
    if (signal_fd >= 0)
        return true;
    static const int always[] = {SIGCHLD, SIGNAL_DOORBELL, SIGINT, SIGTERM};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(always); i++)
        sigaddset(&signals, always[i]);
    add_unless_ignored(&signals, SIGHUP);
    add_unless_ignored(&signals, SIGTSTP);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    if ((signal_fd = linux_signal_descriptor(&signals)) < 0 || !linux_adopt_orphans())
        return error_set_errno(error, "cannot supervise processes");
    leftovers_note_bystanders();
    return true;
}

void pool_add(Worker *worker) {
    vec_push(&workers, worker);
}

static void fail_fork(Worker *child, char *why) {
    child->parent = NULL;
    child->has_ended = true;
    child->failure = why;
}

static void mark_ended(Worker *worker, int wait_status) {
    static const bool both[CAPTURED_STREAMS] = {true, true};
    worker->wait_status = wait_status;
    worker->has_ended = true;
    while (worker_pump(worker, both) && kill(-worker->pid, 0) != 0) {
    }
    /* Helpers such as multiprocessing's leave by themselves just after an orderly exit. */
    bool was_orderly = worker->activity == ACTIVITY_SHUTDOWN && !worker->kill_reason;
    leftovers_end_session(worker->pid, was_orderly && !worker->is_trial, worker->is_trial);
    worker_pump(worker, both);
}

static void fail_forks_of_the_ended(void) {
    vec_each (child, &workers)
        if ((*child)->parent && (*child)->parent->has_ended)
            fail_fork(*child, xstrdup("the process to fork from has ended"));
}

void pool_forked(const Worker *parent, int channel_fd, int64_t result) {
    vec_each (each, &workers) {
        Worker *child = *each;
        if (child->parent != parent || child->channel_fd != channel_fd)
            continue;
        child->was_refused = result == 0;
        if (result <= 0) {
            fail_fork(child, xformat("cannot fork a worker: %s", strerror((int)-result)));
        } else {
            child->parent = NULL;
            child->pid = (pid_t)result;
        }
    }
}

void pool_remove(Worker *worker) {
    /* Its channel must stay open until the fork has taken it. */
    while (worker->parent)
        pool_wait();
    int status = 0;
    if (worker->pid && !worker->has_ended && kill(worker->pid, SIGKILL) == 0) {
        TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
        worker->is_trial = true;
        mark_ended(worker, status);
    }
    worker->has_ended = true;
    fail_forks_of_the_ended();
    size_t kept = 0;
    vec_each (other, &workers)
        if (*other != worker)
            workers.at[kept++] = *other;
    workers.count = kept;
}

/* Each worker is waited for by its own pid, so that one whose fork is still unreported keeps its
 * status. Adopted orphans are collected only while no fork is under way. */
static void reap(void) {
    bool forks_under_way = false;
    vec_each (worker, &workers)
        forks_under_way |= (*worker)->parent != NULL;
    int status;
    for (size_t i = 0; i < workers.count; i++) {
        Worker *worker = workers.at[i];
        if (worker->pid && !worker->has_ended && waitpid(worker->pid, &status, WNOHANG) > 0)
            mark_ended(worker, status);
    }
    for (pid_t pid; !forks_under_way && (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        vec_each (worker, &workers)
            if ((*worker)->pid == pid && !(*worker)->has_ended)
                mark_ended(*worker, status);
}

static void signal_all(int signal) {
    vec_each (worker, &workers)
        if ((*worker)->pid && !(*worker)->has_ended)
            kill(-(*worker)->pid, signal);
}

/* Ctrl-Z stops the tests too, and the pause counts against no limit. */
static void suspend(void) {
    int64_t before = clock_now();
    signal_all(SIGSTOP);
    say_end_as_status();
    raise(SIGSTOP);
    signal_all(SIGCONT);
    vec_each (worker, &workers)
        (*worker)->since += clock_now() - before;
}

static void take_signals(void) {
    for (int signal; (signal = linux_next_signal(signal_fd));) {
        if (signal == SIGTSTP)
            suspend();
        else if (signal != SIGCHLD && signal != SIGNAL_DOORBELL && !interrupts++)
            first_interrupt = signal;
    }
}

static void watch_clock(Worker *worker) {
    if (!worker->is_busy || worker->has_ended || !worker->pid || worker->kill_reason)
        return;
    double seconds = clock_between(worker->since, clock_now());
    bool is_over = worker->limit && seconds > worker->limit;
    if (!is_over && (worker->is_trial || seconds < SLOW_SECONDS * (worker->times_named_slow + 1)))
        return;
    AUTO_BUF Buf activity = {0};
    worker_describe_activity(worker, &activity);
    if (is_over) {
        worker_kill(worker, xformat("%s timed out after %g s", activity.at, worker->limit));
        return;
    }
    say_label(STYLE_WARN, "SLOW");
    say_part(STYLE_PLAIN, "[>%7us] %s", SLOW_SECONDS * ++worker->times_named_slow,
             worker->activity == ACTIVITY_TEST && worker->test_id ? worker->test_id : activity.at);
    say_end();
}

void pool_wait(void) {
    static VEC(struct pollfd) watched;
    watched.count = 0;
    vec_push(&watched, (struct pollfd){signal_fd, POLLIN});
    vec_each (worker, &workers)
        for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++)
            vec_push(&watched,
                     (struct pollfd){(*worker)->has_ended ? -1 : (*worker)->pipes[stream], POLLIN});
    /* Waking for every printed line would slow the tests down. */
    bool signalled = output_trickles && poll(watched.at, 1, 1) > 0;
    poll(watched.at, watched.count, signalled ? 0 : TICK_MS);
    if (watched.at[0].revents)
        take_signals();
    size_t bytes = 0;
    for (size_t i = 0; i < workers.count; i++) {
        const struct pollfd *pipes = &watched.at[1 + i * CAPTURED_STREAMS];
        if (!workers.at[i]->has_ended)
            bytes += worker_pump(workers.at[i], (bool[]){pipes[0].revents, pipes[1].revents});
        watch_clock(workers.at[i]);
    }
    output_trickles = bytes && bytes < TRICKLE_BYTES;
    reap();
    fail_forks_of_the_ended();
}

unsigned pool_interrupts(void) {
    return interrupts;
}

const char *pool_interruption(void) {
    return first_interrupt == SIGINT    ? "the run was interrupted by SIGINT"
           : first_interrupt == SIGTERM ? "the run was interrupted by SIGTERM"
                                        : "the run was interrupted by SIGHUP";
}

void pool_sweep(bool quietly) {
    if (signal_fd >= 0)
        leftovers_end_orphans(quietly);
}
