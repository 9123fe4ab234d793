#include "runner/ci/system.h"

#include "core/timing/split.h"
#include "runner/cli/options.h"
#include "runner/console/say.h"

typedef enum {
    FROM_ZERO,
    FROM_ONE,
    SLURM_RANGE, /* the user chose the first number and the step */
} Numbering;

typedef struct {
    const char *name;
    const char *index, *count; /* variables; no `count` where the system does not tell */
    Numbering numbering;
    const char *proof; /* must be set too, where others use the same variables differently */
} System;

typedef struct {
    const System *system; /* NULL while none is found */
    long long index, count;
} Shard;

static const System systems[] = {
    {"GitLab", "CI_NODE_INDEX", "CI_NODE_TOTAL", FROM_ONE, "GITLAB_CI"},
    {"CircleCI", "CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL", FROM_ZERO},
    {"Buildkite", "BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", FROM_ZERO},
    {"Azure Pipelines", "SYSTEM_JOBPOSITIONINPHASE", "SYSTEM_TOTALJOBSINPHASE", FROM_ONE},
    {"Semaphore", "SEMAPHORE_JOB_INDEX", "SEMAPHORE_JOB_COUNT", FROM_ONE},
    {"Slurm", "SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT", SLURM_RANGE},
    {"Bazel", "TEST_SHARD_INDEX", "TEST_TOTAL_SHARDS", FROM_ZERO},
    {"Cloud Run", "CLOUD_RUN_TASK_INDEX", "CLOUD_RUN_TASK_COUNT", FROM_ZERO},
    {"Kubernetes", "JOB_COMPLETION_INDEX", NULL, FROM_ZERO},
    {"AWS Batch", "AWS_BATCH_JOB_ARRAY_INDEX", NULL, FROM_ZERO},
};

const char *ci_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Leaves `number` as it is when the variable is unset. */
static bool read_number(const char *variable, long long least, long long most, long long *number,
                        Error *error) {
    const char *value = variable ? ci_variable(variable) : NULL;
    return !value || parse_count(value, variable, least, most, number, error);
}

static bool read_count(Shard *shard, long long wanted, Error *error) {
    const System *system = shard->system;
    shard->count = wanted;
    if (!read_number(system->count, 1, SHARD_COUNT_LIMIT, &shard->count, error))
        return false;
    if (!shard->count)
        return error_set(error, "%s gives an index (%s) but no count: use --shard auto/COUNT",
                         system->name, system->index);
    if (wanted && shard->count != wanted)
        return error_set(error, "--shard auto/%lld conflicts with %s, which says %s=%lld", wanted,
                         system->name, system->count, shard->count);
    return true;
}

static bool read_slurm_index(Shard *shard, Error *error) {
    long long first = 0, step = 1, id = 0;
    if (!read_number("SLURM_ARRAY_TASK_MIN", 0, UINT32_MAX, &first, error) ||
        !read_number("SLURM_ARRAY_TASK_STEP", 1, UINT32_MAX, &step, error))
        return false;
    long long even_last = first + (shard->count - 1) * step, last = even_last;
    if (!read_number("SLURM_ARRAY_TASK_MAX", first, UINT32_MAX, &last, error) ||
        !read_number(shard->system->index, first, last, &id, error))
        return false;
    if (last != even_last || (id - first) % step)
        return error_set(error,
                         "the Slurm array's task ids are not evenly spaced, so task %lld cannot "
                         "tell its place: use a range such as --array=0-%lld",
                         id, shard->count - 1);
    shard->index = (id - first) / step;
    return true;
}

static bool read_index(Shard *shard, Error *error) {
    if (shard->system->numbering == SLURM_RANGE)
        return read_slurm_index(shard, error);
    long long first = shard->system->numbering == FROM_ONE;
    if (!read_number(shard->system->index, first, first + shard->count - 1, &shard->index, error))
        return false;
    shard->index -= first;
    return true;
}

static bool ask_systems(Shard *found, long long wanted, Error *error) {
    for (const System *system = systems; system < systems + COUNT_OF(systems); system++) {
        if (!ci_variable(system->index) || (system->proof && !ci_variable(system->proof)))
            continue;
        Shard shard = {system};
        if (!read_count(&shard, wanted, error) || !read_index(&shard, error))
            return false;
        if (found->system && (found->index != shard.index || found->count != shard.count))
            return error_set(error,
                             "--shard auto found a conflict: %s (%s) says %lld/%lld, and %s (%s) "
                             "says %lld/%lld; give --shard INDEX/COUNT",
                             found->system->name, found->system->index, found->index, found->count,
                             system->name, system->index, shard.index, shard.count);
        *found = shard;
    }
    return true;
}

/* GitLab gives a job without `parallel` a total of 1 and no index. */
static bool is_lone_gitlab_job(void) {
    return ci_variable("GITLAB_CI") && str_equal(str(getenv("CI_NODE_TOTAL")), str("1"));
}

static bool refuse_none(Error *error) {
    if (ci_variable("CI_NODE_INDEX"))
        return error_set(error, "--shard auto found CI_NODE_INDEX without GITLAB_CI, and cannot "
                                "tell whether it counts from 0 or 1; give --shard INDEX/COUNT");
    if (ci_variable("GITHUB_ACTIONS"))
        return error_set(error, "--shard auto found no shard: GitHub Actions sets no variable, so "
                                "give --shard ${{ strategy.job-index }}/${{ strategy.job-total }}");
    AUTO_BUF Buf names = {0};
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        buf_format(&names, "%s%s", i ? ", " : "", systems[i].name);
    return error_set(error,
                     "--shard auto found no parallel job of a CI system that it knows (%s); give "
                     "--shard INDEX/COUNT",
                     buf_text(&names));
}

static bool parse_request(const char *request, long long *wanted, Error *error) {
    if (str_starts_with(str(request), "auto/"))
        return parse_count(request + strlen("auto/"), "the COUNT of --shard auto/COUNT", 1,
                           SHARD_COUNT_LIMIT, wanted, error);
    return strcmp(request, "auto") == 0 ||
           error_set(error, "--shard must be INDEX/COUNT, auto or auto/COUNT, not '%s'", request);
}

bool ci_find_shard(const char *request, uint32_t *index, uint32_t *count, Error *error) {
    long long wanted = 0;
    Shard shard = {.count = 1};
    if (!parse_request(request, &wanted, error) || !ask_systems(&shard, wanted, error))
        return false;
    if (shard.system)
        say("shard %lld/%lld, from %s (%s=%s)", shard.index, shard.count, shard.system->name,
            shard.system->index, ci_variable(shard.system->index));
    else if (wanted <= 1 && is_lone_gitlab_job())
        say("shard 0/1, from GitLab (the job is not parallel)");
    else
        return refuse_none(error);
    *index = (uint32_t)shard.index;
    *count = (uint32_t)shard.count;
    return true;
}

const char *ci_run_id(void) {
    static const char *const commits[] = {
        "GITHUB_SHA",          "CI_COMMIT_SHA",     "CIRCLE_SHA1", "BUILDKITE_COMMIT",
        "BUILD_SOURCEVERSION", "SEMAPHORE_GIT_SHA", "GIT_COMMIT",
    };
    for (size_t i = 0; i < COUNT_OF(commits); i++)
        if (ci_variable(commits[i]))
            return ci_variable(commits[i]);
    return NULL;
}

bool ci_wants_locations(void) {
    return ci_variable("GITLAB_CI") || ci_variable("CIRCLECI");
}
