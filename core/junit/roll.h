/* A roll call of the cases that a list demands. Threads may call at once. */
#pragma once

#include <stdatomic.h>

#include "core/base/names.h"

typedef struct {
    Names ids;
    Indexes wanted; /* how often each is listed */
    atomic_size_t *found;
} Roll;

#define AUTO_ROLL AUTO(roll_release)

Roll roll_make(const Strings *ids);
/* Counts a case; false if the list does not have its id. */
bool roll_call(const Roll *roll, Str id);
void roll_release(Roll *roll);
