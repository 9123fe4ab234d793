#include "core/timing/timings.h"
#include "tests/unit/unit.h"

static const char *const numbers[][2] = {
    {"0", "0.000000"},          {"12.5", "12.500000"},
    {"0,001", "0.001000"},      {".5", "0.500000"},
    {"3.", "3.000000"},         {"1.7e-05", "0.000017"},
    {"1,5E+2", "150.000000"},   {"2,503.1", "2503.100000"},
    {"2.503,1", "2503.100000"}, {"0.9999999996", "1.000000"},
    {"-0.0", "0.000000"},       {"+2", "2.000000"},
};

LOOP_TEST(seconds_are_read_as_people_and_tools_write_them, COUNT_OF(numbers)) {
    Nanos time;
    AUTO_BUF Buf written = {0};
    ck_assert_ptr_null(seconds_parse(str(numbers[_i][0]), &time));
    seconds_write(&written, time);
    ck_assert_str_eq(buf_text(&written), numbers[_i][1]);
}

static const char *const not_seconds[] = {
    "", "nan", "inf", "-1", "fast", "1s", "0x10", "1.2.3", "1,2.3", ".", "1e", "1e400", "999999999",
};

LOOP_TEST(what_is_no_time_is_refused, COUNT_OF(not_seconds)) {
    Nanos time;
    ck_assert_ptr_nonnull(seconds_parse(str(not_seconds[_i]), &time));
}

static Timings *parsed(const char *content) {
    AUTO_ERROR Error error = {0};
    Timings *timings = timings_parse("t", str(content), &error);
    ck_assert_msg(timings, "%s", error.message);
    return timings;
}

TEST(repeats_settle_to_the_lower_median) {
    AUTO_TIMINGS Timings *timings = parsed("odd 90\neven 80\nodd 1\neven 4\nodd 2\nnone 0\n");
    ck_assert_double_eq(timings_estimate(timings, "odd"), 2);
    ck_assert_double_eq(timings_estimate(timings, "even"), 4);
    ck_assert_double_eq(timings_estimate(timings, "none"), 0);
    ck_assert_double_eq(timings_estimate(timings, "new"), 2);
}

TEST(node_ids_match_from_any_top_folder) {
    AUTO_TIMINGS Timings *timings = parsed("{\"src/tests/test_a.py::C::test_x[a/b::c]\": 3}");
    ck_assert_int_eq(timings_find(timings, "src.tests.test_a.C.test_x[a/b::c]"), 3000000000);
    ck_assert_int_eq(timings_find(timings, "test_a.C.test_x[a/b::c]"), 3000000000);
    ck_assert_int_eq(timings_find(timings, "C.test_x[a/b::c]"), NO_RECORD);
}

TEST(a_test_that_never_ran_has_no_record) {
    AUTO_TIMINGS Timings *timings =
        parsed("<testsuite><properties>"
               "<property name='ostraka.cost.class.m.C' value='seconds=3.0 times=2'/></properties>"
               "<testcase name='stopped' time='0'><skipped type='not-run'/></testcase>"
               "<testcase name='unreached' time='0.000000'><error/></testcase>"
               "<testcase name='skipped' time='0'><skipped/></testcase>"
               "<testcase name='broken' time='2'><error/></testcase></testsuite>");
    ck_assert_int_eq(timings_find(timings, "stopped"), NO_RECORD);
    ck_assert_int_eq(timings_find(timings, "unreached"), NO_RECORD);
    ck_assert_int_eq(timings_find(timings, "skipped"), 0);
    ck_assert_double_eq(timings_estimate(timings, "broken"), 2);
    ck_assert_double_eq(timings_cost(timings, COST_CLASS, "m.C"), 1.5);
    ck_assert_uint_eq(timings_count(timings), 2);
}
