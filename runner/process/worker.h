/* ostraka's handle on one worker process: its channel, its captured output and its fate.
 * Workers live in the pool (pool.h), which moves their data and notices their ends. */
#pragma once

#include "core/protocol/channel.h"
#include "core/protocol/message.h"
#include "core/run/results.h"
#include "runner/process/interpreter.h"

typedef struct Worker Worker;

typedef struct {
    void (*event)(void *context, Worker *worker, const Message *event);
    void (*output)(void *context, Str bytes); /* may be NULL */
    void *context;
} Listener;

typedef struct {
    Buf read;         /* from the pipe */
    size_t used;      /* of `read`, already passed on */
    uint64_t passed;  /* in all */
    uint64_t drained; /* in all */
} Intake;

struct Worker {
    pid_t pid; /* 0 until a fork has reported it */
    bool has_ended;
    bool was_refused;  /* a fork that was only wanted if safe */
    int wait_status;   /* once it has ended */
    char *failure;     /* why it never started, or gave up; or NULL */
    char *traceback;   /* that goes with `failure`, or NULL */
    char *kill_reason; /* why ostraka ended it, or NULL */
    char *version;     /* of Python, once it has said so */
    int64_t born;

    Activity activity;
    int64_t since;
    Buf subject;         /* the module or class that the activity is about */
    const char *test_id; /* borrowed: the test that it is about, as the listener says */
    double limit;        /* seconds that the activity may take, or 0 */
    bool is_busy;        /* it has been asked something and has not answered */
    bool is_trial;       /* its slowness and its leftovers go unmentioned */
    unsigned times_named_slow;

    Clip output[CAPTURED_STREAMS]; /* since the listener last cleared them */
    Listener listener;

    Worker *parent; /* while its fork is awaited */
    Channel *channel;
    int channel_fd, pipes[STREAM_COUNT];
    Intake intake[CAPTURED_STREAMS];
    Buf inbox, outbox;
    size_t outbox_sent;
    uint32_t strays_seen;
};

/* Both return NULL if a process cannot be made. A fork may also fail later: it then ends with
 * `failure` set. The listener starts as none. */
Worker *worker_spawn(const Interpreter *interpreter, const Options *options, Error *error);
Worker *worker_fork(Worker *parent, bool only_if_safe, Error *error);
/* Kills the process if it still runs, and waits for it. NULL is allowed. */
void worker_free(Worker *worker);

/* Commands are queued, and go out with worker_flush. */
void worker_send(Worker *worker, const Message *command);
void worker_set(Worker *worker, Setting setting, const char *text);
void worker_flush(Worker *worker);

/* Passes new events and output to the listener. `readable` says which pipes hold some.
 * Returns how many bytes of output that was. */
size_t worker_pump(Worker *worker, const bool readable[CAPTURED_STREAMS]);
/* Takes its Python stack, stops listening, and kills it. It takes `reason` over. */
void worker_kill(Worker *worker, char *reason);

/* Appends what it is doing, such as "setUpClass (module.Class)". */
void worker_describe_activity(const Worker *worker, Buf *out);
/* Why it ended, with its Python stack. The problem borrows from `storage`. */
Problem worker_describe_end(Worker *worker, Buf *storage);
/* For a worker that ended before it could do its job: shows what it printed, and sets `error`. */
bool worker_explain_start(Worker *worker, const Interpreter *interpreter, Error *error);
