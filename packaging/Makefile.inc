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

noinst_PROGRAMS = packaging/manual/write-manual
packaging_manual_write_manual_SOURCES = \
	packaging/manual/main.c packaging/manual/manual.h packaging/manual/man.c \
	packaging/manual/bash.c packaging/manual/zsh.c packaging/manual/fish.c
packaging_manual_write_manual_LDADD = $(ostraka_LDADD)

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
man1_MANS = packaging/manual/ostraka.1
bashcompletion_DATA = packaging/manual/ostraka
zshcompletion_DATA = packaging/manual/_ostraka
fishcompletion_DATA = packaging/manual/ostraka.fish
CLEANFILES += $(man1_MANS) $(bashcompletion_DATA) $(zshcompletion_DATA) $(fishcompletion_DATA)

packaging/manual/ostraka.1: packaging/manual/write-manual$(EXEEXT)
	$(AM_V_GEN)packaging/manual/write-manual man >$@.tmp && mv $@.tmp $@
packaging/manual/ostraka: packaging/manual/write-manual$(EXEEXT)
	$(AM_V_GEN)packaging/manual/write-manual bash >$@.tmp && mv $@.tmp $@
packaging/manual/_ostraka: packaging/manual/write-manual$(EXEEXT)
	$(AM_V_GEN)packaging/manual/write-manual zsh >$@.tmp && mv $@.tmp $@
packaging/manual/ostraka.fish: packaging/manual/write-manual$(EXEEXT)
	$(AM_V_GEN)packaging/manual/write-manual fish >$@.tmp && mv $@.tmp $@

EXTRA_DIST += quickstart packaging/install-packages tests/run-slow tests/slow \
	pyproject.toml packaging/pip/backend.py \
	debian/changelog debian/control debian/copyright debian/docs debian/examples debian/links \
	debian/rules debian/source/format \
	docs examples

# Folders are distributed whole, with whatever running their Python has left in them.
dist-hook:
	chmod -R u+w $(distdir)
	find $(distdir) -name __pycache__ -prune -exec rm -r {} +

installcheck-local:
	PYTHONDONTWRITEBYTECODE=1 $(DESTDIR)$(bindir)/ostraka run $(srcdir)/examples/basic
