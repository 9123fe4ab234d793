#include "platform/linux.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"

char *linux_own_executable(void) {
    return realpath("/proc/self/exe", NULL);
}

/* The first two numbers of a file in a cgroup's folder; 0 where it has none, as for "max". */
static void read_limits(const char *folder, const char *name, double numbers[2]) {
    AUTO_FREE char *path = xformat("%s/%s", folder, name);
    AUTO_BUF Buf text = {0};
    file_read(path, &text);
    char *rest;
    numbers[0] = strtod(buf_text(&text), &rest);
    numbers[1] = strtod(rest, NULL);
}

static double core_limit(const char *folder) {
    double both[2], quota[2], period[2];
    read_limits(folder, "cpu.max", both);
    if (both[1] > 0)
        return both[0] / both[1];
    read_limits(folder, "cpu.cfs_quota_us", quota);
    read_limits(folder, "cpu.cfs_period_us", period);
    return period[0] > 0 ? quota[0] / period[0] : 0;
}

static double memory_limit(const char *folder) {
    double current[2], legacy[2];
    read_limits(folder, "memory.max", current);
    read_limits(folder, "memory.limit_in_bytes", legacy);
    return MAX(current[0], legacy[0]);
}

/* The least of `most` and what `limit_of` finds in this process's cgroups and their parents. */
static double within_cgroups(const char *controller, double (*limit_of)(const char *),
                             double most) {
    static const char root[] = "/sys/fs/cgroup";
    AUTO_BUF Buf memberships = {0};
    file_read("/proc/self/cgroup", &memberships);
    Str rest = buf_str(&memberships), line, number, names;
    while (str_next(&rest, '\n', &line)) {
        if (!str_next(&line, ':', &number) || !str_next(&line, ':', &names) ||
            (names.length && !memmem(names.at, names.length, controller, strlen(controller))))
            continue;
        AUTO_FREE char *folder = xformat("%s/%.*s%.*s", root, STR_ARGS(names), STR_ARGS(line));
        for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0') {
            double limit = limit_of(folder);
            most = limit > 0 ? MIN(most, limit) : most;
        }
    }
    return most;
}

unsigned linux_usable_cores(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    double usable = within_cgroups("cpu", core_limit, (double)MAX(cores, 1));
    return (unsigned)usable + (usable > (unsigned)usable);
}

uint64_t linux_usable_memory(void) {
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (uint64_t)within_cgroups("memory", memory_limit, installed);
}

unsigned linux_runnable_threads(void) {
    AUTO_BUF Buf load = {0};
    file_read("/proc/loadavg", &load);
    Str rest = buf_str(&load), average;
    for (int i = 0; i < 3; i++)
        str_next(&rest, ' ', &average);
    return (unsigned)strtoul(rest.at, NULL, 10);
}

int linux_shared_memory(size_t size) {
    int fd = memfd_create("ostraka", MFD_CLOEXEC);
    if (fd >= 0 && ftruncate(fd, (off_t)size) != 0)
        file_close(&fd);
    return fd;
}

int linux_two_way_pipe(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    int both = linux_reopen(getpid(), ends[0], O_RDWR | O_NONBLOCK);
    file_close(&ends[0]);
    file_close(&ends[1]);
    return both;
}

char *linux_descriptor_path(pid_t pid, int fd) {
    return xformat("/proc/%d/fd/%d", pid, fd);
}

int linux_reopen(pid_t pid, int fd, int flags) {
    AUTO_FREE char *path = linux_descriptor_path(pid, fd);
    return open(path, flags | O_CLOEXEC);
}

int linux_signal_descriptor(const sigset_t *signals) {
    return signalfd(-1, signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

int linux_next_signal(int fd) {
    struct signalfd_siginfo info;
    return read(fd, &info, sizeof info) == sizeof info ? (int)info.ssi_signo : 0;
}

bool linux_adopt_orphans(void) {
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

void linux_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* NOLINTBEGIN(clang-analyzer-unix.Vfork): Linux lets a vfork child fork. Sharing memory with the
 * go-between halves the cost of a double fork, and carries the pid back. */
pid_t linux_fork_orphan(void) {
    static volatile pid_t orphan, parent;
    static volatile int cause;
    orphan = -1;
    cause = EINTR;
    pid_t go_between = vfork();
    if (go_between == 0) {
        parent = setsid(); /* lest the orphan be killed with the group that it is about to leave */
        pid_t pid = fork();
        if (pid == 0) {
            while (getppid() == parent)
                sched_yield();
            return 0;
        }
        cause = errno;
        orphan = pid;
        _exit(0);
    }
    if (go_between < 0)
        return -1;
    TEMP_FAILURE_RETRY(waitpid(go_between, NULL, 0));
    errno = cause;
    return orphan;
}
/* NOLINTEND(clang-analyzer-unix.Vfork) */

/* The numbers that name entries of a folder in /proc, less the descriptor that reads it. */
static Indexes numbered_entries(const char *path, bool are_descriptors) {
    Indexes numbers = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return numbers;
    for (struct dirent *entry; (entry = readdir(folder));) {
        char *end;
        long number = strtol(entry->d_name, &end, 10);
        if (!*end && !(are_descriptors && number == dirfd(folder)))
            vec_push(&numbers, (uint32_t)number);
    }
    closedir(folder);
    return numbers;
}

ProcessTable linux_processes(void) {
    ProcessTable table = {0};
    AUTO_VEC Indexes pids = numbered_entries("/proc", false);
    vec_each (pid, &pids) {
        AUTO_FREE char *path = xformat("/proc/%u/stat", *pid);
        AUTO_BUF Buf stat = {0};
        /* After the name come the state, the parent, the group and the session. */
        char *rest = file_read(path, &stat) ? strrchr(buf_text(&stat), ')') : NULL;
        if (!rest || strlen(rest) < 4 || rest[2] == 'Z')
            continue;
        ProcessInfo info = {(pid_t)*pid, (pid_t)strtol(rest + 3, &rest, 10)};
        strtol(rest, &rest, 10);
        info.session = (pid_t)strtol(rest, NULL, 10);
        vec_push(&table, info);
    }
    return table;
}

void linux_command_line(pid_t pid, Buf *out) {
    AUTO_FREE char *path = xformat("/proc/%d/cmdline", pid);
    size_t start = out->length;
    file_read(path, out);
    for (size_t i = start; i < out->length; i++)
        if (!out->at[i])
            out->at[i] = ' ';
}

size_t linux_own_thread_count(void) {
    AUTO_VEC Indexes threads = numbered_entries("/proc/self/task", false);
    return threads.count;
}

size_t linux_own_shared_mappings(void) {
    AUTO_BUF Buf maps = {0};
    file_read("/proc/self/maps", &maps);
    size_t count = 0;
    for (const char *at = buf_text(&maps); (at = strstr(at, " rw-s ")); at++)
        count++;
    return count;
}

Indexes linux_own_descriptors(void) {
    return numbered_entries("/proc/self/fd", true);
}
