#include "runner/cli/options.h"

#define FLAG(field) NULL, VALUE_FLAG, offsetof(Options, field)
#define TEXT(field, placeholder) placeholder, VALUE_TEXT, offsetof(Options, field)
#define PATH(field, placeholder) placeholder, VALUE_PATH, offsetof(Options, field)
#define TEXTS(field, placeholder) placeholder, VALUE_TEXTS, offsetof(Options, field)
#define SECONDS(field) "SECONDS", VALUE_SECONDS, offsetof(Options, field)
#define COUNT(field) "N", VALUE_COUNT, offsetof(Options, field)

const Option option_table[] = {
    {"list", 0, PATH(list, "LIST"), OPTIONS_LIST,
     "exactly the ids in this file, one a line; - is standard input"},
    {"id", 0, TEXTS(ids, "ID"), OPTIONS_RUN, "exactly this test; several run in the order given"},
    {"failed", 0, PATH(failed, "REPORT"), OPTIONS_RUN,
     "run what failed or never ran in this report, or folder of reports"},
    {"report", 0, PATH(report, "FILE"), OPTIONS_REPORT, "take the order that this report records"},
    {"worker", 0, TEXT(worker, "N"), OPTIONS_WORKER, "with --report, only what worker N ran"},
    {"order", 0, TEXT(order, "reverse|shuffle[:SEED]|fast-first"), OPTIONS_RUN,
     "run in another order; fast-first needs --timings"},
    {"shard", 0, TEXT(shard, "INDEX/COUNT"), OPTIONS_SHARD,
     "only one shard, counted from 0; auto or auto/COUNT asks the CI system"},
    {"by", 0, TEXT(by, "test|class|module"), OPTIONS_BY | OPTIONS_SPLIT,
     "what a split by hash keeps together (default: test)"},
    {"balance", 0, FLAG(balance), OPTIONS_SPLIT, "split by recorded time; needs --timings"},
    {"timings", 0, PATH(timings, "TIMINGS"), OPTIONS_SPLIT,
     "recorded times: a timings file, a report, a folder of reports or .test_durations"},
    {"run-id", 0, TEXT(run_id, "ID"), OPTIONS_SPLIT,
     "stamp reports with this run id (default: the commit that the CI system names)"},
    {"jobs", 'j', TEXT(jobs, "N"), OPTIONS_EXECUTE,
     "processes at a time; auto adds more while cores sit idle"},

    {"junit", 0, PATH(junit, "FILE"), OPTIONS_JUNIT, "write a JUnit report"},
    {"name", 0, TEXT(name, "NAME"), OPTIONS_JUNIT, "the report's suite name (default: ostraka)"},
    {"locations", 0, FLAG(locations), OPTIONS_VERDICT,
     "add file and line to each case (the default on GitLab and CircleCI)"},
    {"reports", 0, PATH(reports, "DIR"), OPTIONS_REPORTS, "keep each shard's report in DIR"},
    {"html", 0, PATH(html, "FILE"), OPTIONS_HTML, "write a self-contained page of the results"},
    {"json", 0, PATH(json, "FILE"), OPTIONS_SEARCH, "write the findings as JSON"},
    {"seed", 0, TEXT(seed, "N"), OPTIONS_SEARCH, "seed the shuffles and string hashing"},
    {"budget", 0, SECONDS(budget), OPTIONS_BUDGET, "stop after this long, with what was found"},
    {"no-overlay", 0, FLAG(no_overlay), OPTIONS_SEARCH,
     "run trials in a copy of the project, even where an overlay can be mounted"},

    {"timeout", 0, SECONDS(timeout), OPTIONS_EXECUTE | OPTIONS_SEEN,
     "end a test or fixture that takes longer"},
    {"test-disable-timeout", 0, FLAG(no_timeout), OPTIONS_EXECUTE, "lift every time limit"},
    {"retries", 0, COUNT(retries), OPTIONS_EXECUTE,
     "rerun a failed test up to N times, in the same process"},
    {"failfast", 'f', FLAG(failfast), OPTIONS_VERDICT, "stop at the first failure or error"},
    {"buffer", 'b', FLAG(buffer), OPTIONS_EXECUTE | OPTIONS_SEEN,
     "replace sys.stdout and sys.stderr during tests, as unittest -b does"},
    {"locals", 0, FLAG(locals), OPTIONS_EXECUTE, "show local variables in tracebacks"},
    {"no-capture", 0, FLAG(no_capture), OPTIONS_RUN,
     "leave the terminal to the tests, so that breakpoint() works"},
    {"coverage", 0, FLAG(coverage), OPTIONS_EXECUTE, "measure coverage with coverage.py"},
    {"output-dir", 0, PATH(output_dir, "DIR"), OPTIONS_EXECUTE,
     "keep run.log and the folders of failed tests here"},
    {"keep-temps", 0, FLAG(keep_temps), OPTIONS_EXECUTE, "keep the folders of passed tests too"},
    {"verbose", 'v', FLAG(verbose), OPTIONS_EXECUTE, "print a line for every test"},
    {"quiet", 'q', FLAG(quiet), OPTIONS_EXECUTE, "print only failures, warnings and the verdict"},

    {"top-level-directory", 't', PATH(top, "TOP"), OPTIONS_DISCOVER,
     "the folder that module names count from (default: the TARGET)"},
    {"pattern", 'p', TEXT(pattern, "GLOB"), OPTIONS_DISCOVER,
     "which files hold tests (default: test*.py)"},
    {"match", 'k', TEXTS(name_patterns, "PATTERN"), OPTIONS_DISCOVER,
     "only tests whose name holds this text or matches this glob"},
    {"size", 0, TEXTS(sizes, "small|medium|large"), OPTIONS_DISCOVER,
     "only tests of this size; an unmarked test is small"},
    {"tag", 0, TEXTS(tags, "TAG"), OPTIONS_DISCOVER,
     "only tests with this tag, or with -TAG, only those without"},
    {"test-param", 0, TEXTS(params, "NAME=VALUE"), OPTIONS_DISCOVER,
     "a value for ostraka.param(NAME)"},
    {"setup", 0, TEXT(setup, "MODULE:FUNCTION"), OPTIONS_DISCOVER,
     "call this in each process before importing tests; a generator tears down after its yield"},
    {"hash-seed", 0, TEXT(hash_seed, "N"), OPTIONS_DISCOVER,
     "hash strings as PYTHONHASHSEED=N does, to repeat an earlier run"},
    {"python", 0, PATH(python, "EXE"), OPTIONS_DISCOVER | OPTIONS_PYTHON,
     "the interpreter to run tests in"},
    {"warn", 'W', TEXTS(warning_options, "FILTER"), OPTIONS_DISCOVER, "as python -W"},
    {"xoption", 'X', TEXTS(x_options, "OPTION"), OPTIONS_DISCOVER, "as python -X"},

    {"help", 'h', FLAG(help), 0, "show this help"},
};

const size_t option_count = COUNT_OF(option_table);

_Static_assert(COUNT_OF(option_table) <= 64, "Options.given has a bit for each row");
