/* The parts of the page. Each appends its section, or nothing when it has nothing to show. */
#pragma once

#include "core/html/markup.h"
#include "core/run/results.h"

/* core/html/style.css, as the build embeds it. */
extern const char html_style[];

void html_add_failures(Buf *out, const Results *results);
void html_add_flaky(Buf *out, const Results *results);
void html_add_findings(Buf *out, const Findings *findings);
void html_add_timeline(Buf *out, const Results *results);
void html_add_slowest(Buf *out, const Results *results);
void html_add_other_cases(Buf *out, const Results *results);
