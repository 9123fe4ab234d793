unit_sources += \
	tests/unit/main.c \
	tests/unit/test_ledger.c \
	tests/unit/test_protocol.c \
	tests/unit/test_reduce.c \
	tests/unit/test_text.c \
	tests/unit/unit.h

TESTS = tests/run-e2e
if HAVE_CHECK
TESTS += tests/unit/run-unit-tests
check_PROGRAMS = tests/unit/run-unit-tests
endif
tests_unit_run_unit_tests_SOURCES = $(unit_sources)
tests_unit_run_unit_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_run_unit_tests_LDADD = $(ostraka_LDADD) $(CHECK_LIBS)

AM_TESTS_ENVIRONMENT = OSTRAKA='$(abs_builddir)/ostraka' PYTHON='$(PYTHON)'; export OSTRAKA PYTHON;
EXTRA_DIST += tests/run-e2e tests/e2e tests/cases

# BENCH chooses some: make bench BENCH="trivial one"
bench: all
	PYTHONDONTWRITEBYTECODE=1 $(PYTHON) $(srcdir)/bench/run.py ./ostraka $(BENCH)

# Not the folder, whose name would make `make dist` run the benchmarks.
EXTRA_DIST += bench/baselines.py bench/inputs.py bench/measure.py bench/run.py
.PHONY: bench
