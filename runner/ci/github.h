/* GitHub Actions: annotations on standard error, and the job summary. Elsewhere, the reports do
 * nothing. A summary that cannot be written gets a notice, and changes no verdict. */
#pragma once

#include "core/html/page.h"

bool github_is_present(void);
void github_report(const Page *page);
void github_report_findings(const Findings *findings);
