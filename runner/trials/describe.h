/* Turning a settled inquiry into a finding. */
#pragma once

#include "runner/trials/inquiry.h"

/* Adds the finding. `confirmation` is the trial in a fresh interpreter that bore it out. */
void describe_dependence(const Inquiry *inquiry, const Trial *confirmation);
/* Notes what the finding's tests used that trials could not have to themselves. */
void describe_sharing(Lab *lab, Finding *finding);
