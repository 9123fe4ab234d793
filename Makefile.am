ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(top_srcdir) $(DEPS_CFLAGS) \
	-DBINDIR='"$(bindir)"' -DPRIVATEDIR='"$(pkglibexecdir)"'
ARFLAGS = cr
COMMON_CFLAGS = -std=gnu11 -fvisibility=hidden $(WARNING_CFLAGS)
AM_CFLAGS = $(COMMON_CFLAGS) $(SANITIZER_FLAGS)
AM_LDFLAGS = -Wl,--as-needed $(SANITIZER_FLAGS)

# Each folder's Makefile.inc adds its files to these.
core_sources =
runner_sources =
# Only these go into the process that runs tests.
worker_sources =
unit_sources =
EXTRA_DIST = README.md CHANGELOG.md m4/python_facts.py
CLEANFILES =

include core/Makefile.inc
include core/junit/Makefile.inc
include packaging/Makefile.inc
include platform/Makefile.inc
include python/Makefile.inc
include python/package/Makefile.inc
include python/state/Makefile.inc
include runner/Makefile.inc
include tests/Makefile.inc

noinst_LIBRARIES = libostraka.a
libostraka_a_SOURCES = $(core_sources) $(runner_sources)

bin_PROGRAMS = ostraka
ostraka_SOURCES = runner/main.c
ostraka_LDADD = libostraka.a $(DEPS_LIBS) -lm
