worker_sources += \
	python/worker/activity.c python/worker/activity.h \
	python/worker/body.c python/worker/body.h \
	python/worker/capture.c python/worker/capture.h \
	python/worker/discover.c python/worker/discover.h \
	python/worker/dropped.c python/worker/dropped.h \
	python/worker/environment.c python/worker/environment.h \
	python/worker/fixtures.c python/worker/fixtures.h \
	python/worker/forking.c python/worker/forking.h \
	python/worker/hazards.c python/worker/hazards.h \
	python/worker/hooks.c python/worker/hooks.h \
	python/worker/link.c python/worker/link.h \
	python/worker/loader.c python/worker/loader.h \
	python/worker/logs.c python/worker/logs.h \
	python/worker/module.c \
	python/worker/nesting.c python/worker/nesting.h \
	python/worker/package.c python/worker/package.h \
	python/worker/passed_over.c python/worker/passed_over.h \
	python/worker/pid_names.c python/worker/pid_names.h \
	python/worker/pristine.c python/worker/pristine.h \
	python/worker/problem.c python/worker/problem.h \
	python/worker/py.c python/worker/py.h \
	python/worker/removal.c python/worker/removal.h \
	python/worker/result.c python/worker/result.h \
	python/worker/result_lists.c python/worker/result_lists.h \
	python/worker/settings.c python/worker/settings.h \
	python/worker/shelf.c python/worker/shelf.h \
	python/worker/steps.c python/worker/steps.h \
	python/worker/suite.c python/worker/suite.h \
	python/worker/test_names.c python/worker/test_names.h \
	python/worker/threads.c python/worker/threads.h \
	python/worker/touches.c python/worker/touches.h \
	python/worker/trial.c python/worker/trial.h \
	python/worker/turn.c python/worker/turn.h \
	python/worker/wrapper.c python/worker/wrapper.h

WORKER_CPPFLAGS = -include config.h -I$(top_srcdir) $(PYTHON_CPPFLAGS)

# Never sanitized: it is loaded into interpreters that are not.
pkglibexec_PROGRAMS = python/_ostraka.abi3.so
python__ostraka_abi3_so_SOURCES = $(worker_sources)
python__ostraka_abi3_so_SHORTNAME = module
python__ostraka_abi3_so_CPPFLAGS = $(WORKER_CPPFLAGS)
python__ostraka_abi3_so_CFLAGS = $(COMMON_CFLAGS) -fPIC -pthread
python__ostraka_abi3_so_LDFLAGS = -shared -Wl,--as-needed

if EMBED_PYTHON
pkglibexec_PROGRAMS += python/ostraka-host
endif
python_ostraka_host_SOURCES = python/host.c $(worker_sources)
python_ostraka_host_SHORTNAME = host
python_ostraka_host_CPPFLAGS = $(WORKER_CPPFLAGS)
python_ostraka_host_CFLAGS = $(AM_CFLAGS) -pthread
python_ostraka_host_LDADD = $(PYTHON_EMBED_LIBS)
