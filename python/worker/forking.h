/* Forking a worker that has already imported. */
#pragma once

#include "core/protocol/message.h"

/* Obeys DO_FORK. It returns in both processes, each on its own channel. */
void forking_fork(const Message *command);
