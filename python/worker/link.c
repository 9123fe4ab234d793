#include "python/worker/py.h"

#include "python/worker/link.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "platform/linux.h"

static Channel *channel;
static pid_t channel_owner;
static Buf inbox, frame;
static size_t inbox_taken, sent_since_ring;
static bool is_stray;
static uint32_t current_position = NO_INDEX;

static void become_stray(void) {
    is_stray = true;
}

void link_attach(pid_t owner, int fd) {
    linux_die_with_parent();
    if (channel)
        munmap(channel, sizeof *channel);
    else
        pthread_atfork(NULL, NULL, become_stray);
    AUTO_CLOSE int memory = linux_reopen(owner, fd, O_RDWR);
    channel = memory < 0
                  ? MAP_FAILED
                  : mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (channel == MAP_FAILED) {
        perror("cannot reach ostraka through /proc");
        _exit(2);
    }
    channel_owner = owner;
    buf_clear(&inbox);
    inbox_taken = 0;
    is_stray = false;
    current_position = NO_INDEX;
}

pid_t link_owner(void) {
    return channel_owner;
}

Channel *link_channel(void) {
    return channel;
}

void link_ring(void) {
    sent_since_ring = 0;
    kill(channel_owner, SIGNAL_DOORBELL);
}

static void wait_for_commands(void) {
    PyThreadState *state = PyEval_SaveThread();
    sem_wait(&channel->commanded);
    PyEval_RestoreThread(state);
}

Message link_receive(void) {
    for (;;) {
        Str unread = {buf_text(&inbox) + inbox_taken, inbox.length - inbox_taken};
        Message command;
        Decoding decoding = message_decode(&unread, &command);
        if (decoding == DECODE_OK) {
            inbox_taken = inbox.length - unread.length;
            return command;
        }
        buf_consume(&inbox, inbox_taken);
        inbox_taken = 0;
        if (decoding == DECODE_CORRUPT || !ring_read(&channel->commands, &inbox))
            abort();
        if (channel->backlog)
            link_ring();
        if (inbox.length == unread.length)
            wait_for_commands();
    }
}

void link_send(const Message *message) {
    link_end_stray();
    frame.length = 0;
    message_encode(&frame, message);
    for (size_t sent = 0;; clock_sleep(MILLISECOND / 10)) {
        sent += ring_write(&channel->events, (Str){frame.at + sent, frame.length - sent});
        if (sent == frame.length)
            break;
        link_ring();
    }
    sent_since_ring += frame.length;
    if (sent_since_ring > RING_SIZE / 4)
        link_ring();
}

bool link_is_stray(void) {
    return is_stray;
}

void link_set_position(uint32_t position) {
    current_position = position;
}

void link_end_stray(void) {
    if (!is_stray)
        return;
    uint32_t slot = current_position == NO_INDEX ? STRAY_LIMIT : channel->stray_count++;
    if (slot < STRAY_LIMIT)
        channel->strays[slot] = current_position + 1;
    _exit(1);
}
