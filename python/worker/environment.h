/* Makes the process look to its tests as `python -m unittest` does. */
#pragma once

/* Sets sys.path, sys.argv and __main__, and imports unittest. */
void environment_start(void);
/* Applies the warning filters that unittest runs tests under, until environment_leave_tests. */
void environment_enter_tests(void);
void environment_leave_tests(void);
