/* Naming the state through which causes reach a test: diff, undo, and run the test again. */
#pragma once

#include "runner/trials/inquiry.h"

/* Fills in the finding's state. False if the trials were cut short. */
bool leaks_find(const Inquiry *inquiry, Finding *finding);
