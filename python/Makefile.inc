worker_sources += \
	python/worker/py.c python/worker/py.h
