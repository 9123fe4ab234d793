#include "runner/process/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "platform/linux.h"
#include "runner/process/pool.h"

enum {
    READ_SIZE = 64 * 1024,
    STACK_WAIT_MS = 300,
};

static bool open_channel(Worker *worker, bool captures) {
    if ((worker->channel_fd = linux_shared_memory(sizeof(Channel))) < 0)
        return false;
    void *memory =
        mmap(NULL, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, worker->channel_fd, 0);
    if (memory == MAP_FAILED)
        return false;
    worker->channel = memory;
    worker->channel->captures = captures;
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        if ((worker->channel->pipes[stream] = worker->pipes[stream] = linux_two_way_pipe()) < 0)
            return false;
    return sem_init(&worker->channel->commanded, 1, 0) == 0;
}

static Worker *create(bool captures, Error *error) {
    if (!pool_start(error))
        return NULL;
    Worker *worker = xcalloc(1, sizeof *worker);
    *worker = (Worker){.channel_fd = -1, .pipes = {-1, -1, -1}};
    worker->since = worker->born = clock_now();
    pool_add(worker);
    if (open_channel(worker, captures))
        return worker;
    error_describe_errno(error, "cannot make a channel to a worker");
    worker_free(worker);
    return NULL;
}

/* Python's own start-up errors must be captured too, so the pipes are in place before it runs. */
static void redirect(const Worker *worker, posix_spawn_file_actions_t *actions) {
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++) {
        AUTO_FREE char *path = linux_descriptor_path(getpid(), worker->pipes[stream]);
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO + (int)stream, path, O_WRONLY, 0);
    }
}

static int spawn(Worker *worker, const Launch *launch) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, interrupt;
    sigemptyset(&none);
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    posix_spawn_file_actions_init(&actions);
    if (worker->channel->captures)
        redirect(worker, &actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    /* It winds a worker up, and a shell starts background jobs with it ignored. */
    posix_spawnattr_setsigdefault(&attributes, &interrupt);
    /* In a session of its own, a test that signals its process group cannot reach ostraka. */
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int cause = posix_spawn(&worker->pid, launch->program, &actions, &attributes,
                            (char *const *)launch->arguments.at, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

Worker *worker_spawn(const Interpreter *interpreter, const Options *options, Error *error) {
    Worker *worker = create(!options->no_capture, error);
    if (!worker)
        return NULL;
    AUTO(launch_release)
    Launch launch = interpreter_launch(interpreter, options, worker->channel_fd);
    if ((errno = spawn(worker, &launch)) == 0)
        return worker;
    error_describe_errno(error, "cannot start %s", launch.program);
    worker->pid = 0;
    worker_free(worker);
    return NULL;
}

Worker *worker_fork(Worker *parent, bool only_if_safe, Error *error) {
    Worker *worker = create(parent->channel->captures, error);
    if (!worker)
        return NULL;
    worker->parent = parent;
    worker_send(parent, &(Message){DO_FORK, only_if_safe, .value = worker->channel_fd});
    worker_flush(parent);
    return worker;
}

void worker_free(Worker *worker) {
    if (!worker)
        return;
    worker->listener = (Listener){0};
    pool_remove(worker);
    if (worker->channel)
        munmap(worker->channel, sizeof(Channel));
    file_close(&worker->channel_fd);
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        file_close(&worker->pipes[stream]);
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++) {
        clip_release(&worker->output[stream]);
        buf_release(&worker->intake[stream].read);
    }
    buf_release(&worker->inbox);
    buf_release(&worker->outbox);
    buf_release(&worker->subject);
    free(worker->failure);
    free(worker->traceback);
    free(worker->kill_reason);
    free(worker->version);
    free(worker);
}

void worker_send(Worker *worker, const Message *command) {
    message_encode(&worker->outbox, command);
    if (command->type == DO_SET || command->type == DO_STEP || command->type == DO_FORK)
        return;
    if (!worker->is_busy)
        worker->since = clock_now();
    worker->is_busy = true;
}

void worker_set(Worker *worker, Setting setting, const char *text) {
    worker_send(worker, &(Message){DO_SET, setting, .text = {str(text)}});
}

void worker_flush(Worker *worker) {
    Buf *outbox = &worker->outbox;
    if (!outbox->length)
        return;
    Str unsent = {outbox->at + worker->outbox_sent, outbox->length - worker->outbox_sent};
    size_t sent = ring_write(&worker->channel->commands, unsent);
    worker->outbox_sent += sent;
    worker->channel->backlog = sent < unsent.length;
    if (sent == unsent.length)
        outbox->length = worker->outbox_sent = 0;
    if (sent)
        sem_post(&worker->channel->commanded);
}

/* The odd count tells the worker that what is in the pipe and what was read do not add up. */
static size_t drain(Worker *worker, Stream stream) {
    Intake *intake = &worker->intake[stream];
    buf_consume(&intake->read, intake->used);
    intake->used = 0;
    buf_reserve(&intake->read, READ_SIZE);
    worker->channel->drained[stream] = intake->drained * 2 + 1;
    ssize_t length = read(worker->pipes[stream], intake->read.at + intake->read.length, READ_SIZE);
    size_t got = (size_t)MAX(length, 0);
    intake->read.length += got;
    intake->drained += got;
    worker->channel->drained[stream] = intake->drained * 2;
    return got;
}

/* Passes on the stream's bytes until `total` of them have been. */
static void pass_output(Worker *worker, Stream stream, uint64_t total) {
    Intake *intake = &worker->intake[stream];
    while (intake->passed < total && (intake->passed < intake->drained || drain(worker, stream))) {
        Str bytes = {intake->read.at + intake->used, MIN(total, intake->drained) - intake->passed};
        intake->used += bytes.length;
        intake->passed += bytes.length;
        clip_add(&worker->output[stream], bytes);
        if (worker->listener.output)
            worker->listener.output(worker->listener.context, bytes);
    }
}

static void follow(Worker *worker, const Message *event) {
    if (event->type == ON_BEGIN || event->type == ON_END || event->type == ON_RETRY) {
        worker->since = event->value;
        worker->times_named_slow = 0;
    }
    if (event->type == ON_BEGIN) {
        worker->activity = event->kind < ACTIVITY_COUNT ? event->kind : ACTIVITY_NONE;
        worker->subject.length = 0;
        buf_add_str(&worker->subject, event->text[0]);
        worker->is_busy = true;
    } else if (event->type == ON_END) {
        worker->activity = ACTIVITY_NONE;
    } else if (event->type == ON_IDLE || event->type == ON_READY) {
        worker->is_busy = false;
    } else if (event->type == ON_OUTPUT && event->kind < CAPTURED_STREAMS) {
        pass_output(worker, event->kind, (uint64_t)event->value);
    } else if (event->type == ON_FORKED) {
        pool_forked(worker, (int)event->index, event->value);
    } else if (event->type == ON_HELLO) {
        str_replace(&worker->version, event->text[0]);
    } else if (event->type == ON_FATAL) {
        str_replace(&worker->failure, event->text[0]);
        str_replace(&worker->traceback, event->text[1]);
    }
}

static void deliver(Worker *worker, const Message *event) {
    if (worker->kill_reason)
        return;
    follow(worker, event);
    if (worker->listener.event)
        worker->listener.event(worker->listener.context, worker, event);
}

static void deliver_strays(Worker *worker) {
    Channel *channel = worker->channel;
    for (uint32_t stray; worker->strays_seen < MIN(channel->stray_count, STRAY_LIMIT) &&
                         (stray = channel->strays[worker->strays_seen]);
         worker->strays_seen++)
        deliver(worker, &(Message){ON_STRAYED, .index = stray - 1});
}

/* The pipes are read before the events, so that bytes beyond the last mark are the present
 * activity's. */
size_t worker_pump(Worker *worker, const bool readable[CAPTURED_STREAMS]) {
    size_t bytes = 0;
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++)
        bytes += readable[stream] ? drain(worker, stream) : 0;
    bool is_sound = ring_read(&worker->channel->events, &worker->inbox);
    Str unread = buf_str(&worker->inbox);
    Decoding decoding;
    for (Message event; (decoding = message_decode(&unread, &event)) == DECODE_OK;)
        deliver(worker, &event);
    buf_consume(&worker->inbox, worker->inbox.length - unread.length);
    deliver_strays(worker);
    for (Stream stream = 0; stream < CAPTURED_STREAMS; stream++)
        pass_output(worker, stream, worker->intake[stream].drained);
    if (!is_sound || decoding == DECODE_CORRUPT)
        worker_kill(worker, xstrdup("the interpreter's memory was overwritten"));
    worker_flush(worker);
    return bytes;
}

void worker_kill(Worker *worker, char *reason) {
    if (worker->kill_reason || !worker->pid || worker->has_ended) {
        free(reason);
        return;
    }
    worker->kill_reason = reason;
    struct pollfd stack = {worker->pipes[STREAM_STACK], POLLIN};
    if (!worker->is_trial && kill(worker->pid, SIGNAL_DUMP_STACK) == 0 &&
        poll(&stack, 1, STACK_WAIT_MS) > 0)
        clock_sleep(20 * MILLISECOND); /* it is written in many small pieces */
    kill(worker->pid, SIGKILL);
}
