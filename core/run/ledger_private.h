/* What the two files of the ledger share. */
#pragma once

#include "core/run/ledger.h"

/* The plan's case with that index; NULL for NO_INDEX. */
Case *ledger_case_at(const Ledger *ledger, uint32_t test);
/* Marks a step as dealt with, and returns its case if it has one. */
Case *ledger_reach(Ledger *ledger, Step *step);
/* Adds `problem` to a case, which may be NULL. */
void ledger_give(Ledger *ledger, Case *test, Problem problem);
/* Gives a step the problem of the class or module fixture that kept it from running. */
void ledger_block(Ledger *ledger, Step *step, Problem problem, bool by_class);
/* Ends the present activity at `now`, with these EndFlags. */
void ledger_end(Ledger *ledger, unsigned flags, int64_t now, Clip output[CAPTURED_STREAMS]);
