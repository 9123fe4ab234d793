/* The worker's end of its channel. Callers hold the GIL, which makes this the only writer. */
#pragma once

#include "core/base/names.h"
#include "core/protocol/channel.h"
#include "core/protocol/message.h"

/* Maps the channel that process `owner` holds open as `fd`, in place of any inherited one.
 * Exits if it cannot. */
void link_attach(pid_t owner, int fd);
pid_t link_owner(void);
Channel *link_channel(void);

/* Waits for the next command, whose strings last until the next call. */
Message link_receive(void);
/* Ends the process instead if it is a stray. */
void link_send(const Message *message);
#define SEND(...) link_send(&(Message){__VA_ARGS__})
/* Has ostraka read what was sent now, rather than at its next tick. */
void link_ring(void);

/* Whether this process is a child that the user's code forked. */
bool link_is_stray(void);
/* Names the step that answers for children forked from now on. */
void link_set_position(uint32_t position);
/* If this process is a stray, tells ostraka so and ends it. */
void link_end_stray(void);
