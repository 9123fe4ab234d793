package_files = \
	python/package/ostraka/__init__.py \
	python/package/ostraka/__main__.py \
	python/package/ostraka/_coverage.py \
	python/package/ostraka/_current.py \
	python/package/ostraka/_databases.py \
	python/package/ostraka/_django.py \
	python/package/ostraka/_interrupt.py \
	python/package/ostraka/_keeper.py \
	python/package/ostraka/_marks.py \
	python/package/ostraka/_output.py \
	python/package/ostraka/_params.py \
	python/package/ostraka/_server.py \
	python/package/ostraka/_servers.py \
	python/package/ostraka/_settings.py \
	python/package/ostraka/py.typed

ostrakapackagedir = $(pkglibexecdir)/package/ostraka
dist_ostrakapackage_DATA = $(package_files)

# The uninstalled command looks for the package in its own tree. In-tree, the files are there already.
all-local: link-package
link-package:
	@$(MKDIR_P) python/package/ostraka
	@for file in $(package_files); do \
		test "$$file" -ef "$(srcdir)/$$file" || \
			{ rm -f "$$file" && $(LN_S) "$(abs_srcdir)/$$file" "$$file"; } || exit; \
	done

distclean-local: unlink-package
unlink-package:
	rm -rf python/package/ostraka/__pycache__
	test . -ef "$(srcdir)" || rm -f $(package_files)

# Python compiles the installed package on first use, wherever it may write.
uninstall-local: uninstall-package-bytecode
uninstall-package-bytecode:
	rm -rf "$(DESTDIR)$(ostrakapackagedir)/__pycache__"

.PHONY: link-package unlink-package uninstall-package-bytecode
