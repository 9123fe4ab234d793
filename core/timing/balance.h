/* The split by time. */
#pragma once

#include "core/timing/workload.h"

/* Each test's shard, in an array that the caller frees. The workload is that of `ids`, which are
 * sorted and unique. Without fixtures, and by test, this is LPT. */
uint32_t *balance_split(const Workload *workload, const Strings *ids, uint32_t count, SplitBy by);
/* Appends the lines that split_describe promises. */
void balance_describe(Buf *out, const Workload *workload, const Strings *ids,
                      const uint32_t *shard_of, uint32_t count, SplitBy by);
