#include "runner/process/leftovers.h"

#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/text.h"
#include "platform/linux.h"
#include "runner/console/notices.h"

#define GRACE (250 * MILLISECOND)

enum {
    COMMAND_SHOWN = 100,
    GENERATION_LIMIT = 1000,
};

static Indexes bystanders;

static bool has_children(void) {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void leftovers_note_bystanders(void) {
    if (!has_children())
        return;
    AUTO_VEC ProcessTable table = linux_processes();
    vec_each (process, &table)
        if (process->parent == getpid())
            vec_push(&bystanders, (uint32_t)process->pid);
}

static bool is_orphan(const ProcessInfo *process) {
    vec_each (bystander, &bystanders)
        if ((pid_t)*bystander == process->pid)
            return false;
    return process->parent == getpid() && process->session != getsid(0);
}

/* The members of a session or, given 0, the orphans; waiting up to `grace` for there to be none. */
static ProcessTable find(pid_t session, int64_t grace) {
    for (int64_t deadline = clock_now() + grace;; clock_sleep(2 * MILLISECOND)) {
        ProcessTable table = linux_processes();
        size_t kept = 0;
        vec_each (process, &table)
            if (session ? process->session == session : is_orphan(process))
                table.at[kept++] = *process;
        table.count = kept;
        if (!kept || clock_now() >= deadline)
            return table;
        vec_release(&table);
    }
}

static void end(pid_t pid, bool quietly) {
    AUTO_BUF Buf command = {0};
    linux_command_line(pid, &command);
    if (kill(pid, SIGKILL) == 0 && !quietly && command.length)
        notices_add("process %d was left running, and is killed: %.*s", pid,
                    STR_ARGS(text_head(str_trim(buf_str(&command)), COMMAND_SHOWN)));
}

void leftovers_end_session(pid_t worker, bool grace, bool quietly) {
    if (kill(-worker, 0) != 0)
        return;
    AUTO_VEC ProcessTable members = find(worker, grace ? GRACE : 0);
    vec_each (member, &members)
        end(member->pid, quietly);
    kill(-worker, SIGKILL);
}

void leftovers_end_orphans(bool quietly) {
    /* Killing one generation makes orphans of the next. */
    for (int generation = 0; generation < GENERATION_LIMIT; generation++) {
        while (waitpid(-1, NULL, WNOHANG) > 0) {
        }
        if (!has_children())
            return;
        AUTO_VEC ProcessTable orphans = find(0, generation ? 0 : GRACE);
        if (!orphans.count)
            return;
        vec_each (orphan, &orphans)
            end(orphan->pid, quietly);
        clock_sleep(MILLISECOND);
    }
}
