/* Findings, in words. */
#pragma once

#include "core/search/finding.h"

/* Shows each finding, with the victims of the same causes together. */
void findings_show(const Findings *findings);
