#include <stdlib.h>
#include <string.h>

#include "tests/unit/unit.h"

static Suite *suite;

void unit_register(const char *file, const TTest *test, int times) {
    if (!suite)
        suite = suite_create("ostraka");
    TCase *group = tcase_create(strrchr(file, '/') + 1);
    tcase_set_timeout(group, 120);
    tcase_add_loop_test(group, test, 0, times);
    suite_add_tcase(suite, group);
}

int main(void) {
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
