/* Everything about processes and descriptors that only Linux offers, overlays aside.
 * On failure errno says why. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "core/base/buf.h"
#include "core/base/vec.h"

/* This program's real path, which the caller frees; or NULL. */
char *linux_own_executable(void);
/* Cores that this process may use, within its affinity and its cgroup's quota. */
unsigned linux_usable_cores(void);
/* Bytes of memory that this process may use. */
uint64_t linux_usable_memory(void);
/* How many threads of the whole machine could run right now. */
unsigned linux_runnable_threads(void);

/* A descriptor for `size` zeroed bytes that can be mapped, or -1. */
int linux_shared_memory(size_t size);
/* One non-blocking descriptor for both ends of a new pipe, or -1. */
int linux_two_way_pipe(void);
/* A path by which to open descriptor `fd` of process `pid` anew; the caller frees it. */
char *linux_descriptor_path(pid_t pid, int fd);
/* Opens that path, closing on exec; or -1. */
int linux_reopen(pid_t pid, int fd, int flags);
/* A non-blocking descriptor that delivers `signals`, which the caller has blocked; or -1. */
int linux_signal_descriptor(const sigset_t *signals);
/* The next signal from that descriptor, or 0. */
int linux_next_signal(int fd);

/* Orphaned descendants become this process's children. */
bool linux_adopt_orphans(void);
/* This process is killed when its parent ends. */
void linux_die_with_parent(void);
/* As fork, but the new process is an orphan from the start, for ostraka to adopt. */
pid_t linux_fork_orphan(void);

typedef struct {
    pid_t pid, parent, session;
} ProcessInfo;

typedef VEC(ProcessInfo) ProcessTable;

/* Every process that still runs; the caller releases the table. */
ProcessTable linux_processes(void);
/* Appends a process's command line. */
void linux_command_line(pid_t pid, Buf *out);
size_t linux_own_thread_count(void);
/* How many writable mappings this process would share with a fork. */
size_t linux_own_shared_mappings(void);
/* This process's open descriptors; the caller releases them. */
Indexes linux_own_descriptors(void);
