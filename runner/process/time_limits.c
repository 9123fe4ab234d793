#include "runner/process/time_limits.h"

enum {
    /* --timeout is meant for tests; a cold import may honestly take longer. */
    LEAST_OUTSIDE_TESTS = 10,
    DEFAULT_FOR_SHUTDOWN = 60,
};

double limit_for(const Options *options, Activity activity, double size_limit) {
    double timeout = options->timeout;
    if (options->no_timeout || activity == ACTIVITY_STATE || activity == ACTIVITY_DATABASES)
        return 0;
    if (activity == ACTIVITY_TEST && size_limit)
        return timeout ? MIN(timeout, size_limit) : size_limit;
    if (!timeout)
        return activity == ACTIVITY_SHUTDOWN && !options->no_capture ? DEFAULT_FOR_SHUTDOWN : 0;
    bool is_near_tests = activity >= ACTIVITY_SUITE && activity <= ACTIVITY_MODULE_TEARDOWN;
    return is_near_tests ? timeout : MAX(timeout, LEAST_OUTSIDE_TESTS);
}
