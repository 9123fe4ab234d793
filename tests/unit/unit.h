/* Check suites that register themselves, so that adding a file is all it takes. */
#pragma once

#include <check.h>

void unit_register(const char *file, const TTest *test, int times);

/* Defines a test that runs with `_i` from 0 to `times` - 1. */
#define LOOP_TEST(name, times)                                                                     \
    static void name##_body(int _i);                                                               \
    START_TEST(name) {                                                                             \
        name##_body(_i);                                                                           \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void) {                               \
        unit_register(__FILE__, name, (int)(times));                                               \
    }                                                                                              \
    static void name##_body(__attribute__((unused)) int _i)

#define TEST(name) LOOP_TEST(name, 1)
