core_sources += \
	core/html/cases.c core/html/findings.c core/html/markup.c core/html/markup.h \
	core/html/page.c core/html/page.h core/html/sections.h core/html/slowest.c \
	core/html/timeline.c

runner_sources += \
	runner/ci/annotation.c runner/ci/annotation.h \
	runner/ci/bazel.c runner/ci/bazel.h \
	runner/ci/github.c runner/ci/github.h \
	runner/ci/system.c runner/ci/system.h

nodist_libostraka_a_SOURCES = html_style.c
EXTRA_DIST += core/html/style.css
CLEANFILES += html_style.c
html_style.c: core/html/style.css
	$(AM_V_GEN){ echo 'const char html_style[] ='; \
	  sed 's/["\\]/\\&/g; s/.*/"&\\n"/' $(srcdir)/core/html/style.css; echo ';'; } >$@
