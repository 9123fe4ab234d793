#include "python/worker/hazards.h"

#include "python/worker/forking.h"

#include <fcntl.h>

#include "core/base/file.h"
#include "platform/linux.h"
#include "python/worker/capture.h"
#include "python/worker/link.h"
#include "python/worker/trial.h"

static void become_worker(int channel_fd, PyObject *random) {
    setsid();
    link_attach(link_owner(), channel_fd);
    capture_attach();
    PyOS_AfterFork_Child();
    /* A fork is reseeded, as a fresh interpreter would be, unless the user's code chose a seed. */
    if (random)
        py_try(py_call("random", "setstate", "(O)", random));
    else
        hazards_note_fork();
}

/* From a user namespace, /proc does not lead to ostraka's descriptors. */
static bool can_reach(int channel_fd) {
    AUTO_CLOSE int probe = linux_reopen(link_owner(), channel_fd, O_RDWR);
    return probe >= 0;
}

void forking_fork(const Message *command) {
    int channel_fd = (int)command->value;
    pid_t pid = 0;
    if (!command->kind ||
        (can_reach(channel_fd) && !hazards_shared_resource() && !trial_wrote_files())) {
        OWNED *random = hazards_chosen_random_state();
        capture_mark();
        PyOS_BeforeFork();
        pid = linux_fork_orphan();
        if (pid == 0) {
            become_worker(channel_fd, random);
            return;
        }
        pid = pid < 0 ? -errno : pid;
        PyOS_AfterFork_Parent();
    }
    SEND(ON_FORKED, .index = (uint32_t)channel_fd, .value = pid);
    link_ring();
}
