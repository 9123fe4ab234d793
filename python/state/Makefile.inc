worker_sources += \
	python/state/changes.c python/state/changes.h \
	python/state/compare.c python/state/compare.h \
	python/state/edges.c python/state/edges.h \
	python/state/fields.c python/state/fields.h \
	python/state/harmless.c python/state/harmless.h \
	python/state/native.c python/state/native.h \
	python/state/path.c python/state/path.h \
	python/state/pointers.c python/state/pointers.h \
	python/state/render.c python/state/render.h \
	python/state/secrets.c python/state/secrets.h \
	python/state/shape.c python/state/shape.h \
	python/state/snapshot.c python/state/snapshot.h \
	python/state/state.c python/state/state.h \
	python/state/undo.c python/state/undo.h \
	python/state/process.c

overlay_sources = \
	platform/overlay.c platform/overlay.h \
	platform/overlay_changes.c platform/overlay_view.h
worker_sources += $(overlay_sources)
runner_sources += $(overlay_sources)
unit_sources += tests/unit/test_overlay.c
