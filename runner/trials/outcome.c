#include "runner/trials/outcome.h"

#include "core/html/page.h"
#include "runner/ci/github.h"
#include "runner/files/output.h"
#include "runner/process/pool.h"

static bool write_json(int fd, const void *findings) {
    return findings_write_json(fd, findings);
}

Status search_publish(Lab *lab, const char *line, Error *error) {
    const Options *options = lab->session.options;
    const Findings *findings = &lab->findings;
    bool is_clean = !findings_dependent(findings) && !pool_interrupts() && lab->choice.has_tests;
    Page page = {"Order dependence", is_clean && !lab->error.message, line, .findings = findings};
    github_report_findings(findings);
    if (!output_write(options->json, write_json, findings, error) ||
        !output_write(options->html, html_write, &page, error))
        return STATUS_UNUSABLE;
    if (lab->error.message) {
        error_set(error, "%s", lab->error.message);
        return STATUS_UNUSABLE;
    }
    return is_clean ? STATUS_PASSED : STATUS_FAILED;
}
