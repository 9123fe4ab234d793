worker_sources += platform/linux.c platform/linux.h
runner_sources += platform/linux.c platform/linux.h
