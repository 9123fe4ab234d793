# Reading and writing lists, timings and reports.

core_sources += \
	core/base/parallel.c core/base/parallel.h \
	core/ids/lines.c core/ids/lines.h \
	core/ids/list.c core/ids/list.h \
	core/ids/sort.c core/ids/sort.h \
	core/junit/attachments.c core/junit/attachments.h \
	core/junit/folder.c core/junit/folder.h \
	core/junit/head.c core/junit/head.h \
	core/junit/junit.h \
	core/junit/load.c core/junit/load.h \
	core/junit/merge.c core/junit/merge.h \
	core/junit/merged.c \
	core/junit/properties.c core/junit/properties.h \
	core/junit/roll.c core/junit/roll.h \
	core/junit/stamp.c core/junit/stamp.h \
	core/junit/tags.c core/junit/tags.h \
	core/junit/tally.c core/junit/tally.h \
	core/junit/totals.h \
	core/junit/verdict.c core/junit/verdict.h \
	core/junit/write.c core/junit/write.h \
	core/junit/xml_in.c core/junit/xml_in.h \
	core/junit/xml_out.c core/junit/xml_out.h \
	core/timing/anneal.c \
	core/timing/balance.c core/timing/balance.h \
	core/timing/fill.c \
	core/timing/from_durations.c \
	core/timing/from_report.c \
	core/timing/hash_split.c core/timing/hash_split.h \
	core/timing/loads.c core/timing/loads.h \
	core/timing/packing.h \
	core/timing/read.c \
	core/timing/samples.c core/timing/samples.h \
	core/timing/seconds.c core/timing/seconds.h \
	core/timing/sources.h \
	core/timing/split.c core/timing/split.h \
	core/timing/timings.c core/timing/timings.h \
	core/timing/tree.c core/timing/tree.h \
	core/timing/workload.c core/timing/workload.h

runner_sources += \
	runner/commands/balance.c \
	runner/commands/merge.c \
	runner/commands/order.c \
	runner/commands/shard.c \
	runner/commands/timings.c \
	runner/files/output.c runner/files/output.h \
	runner/files/printer.c runner/files/printer.h \
	runner/files/target.c runner/files/target.h

unit_sources += \
	tests/unit/test_balance.c \
	tests/unit/test_junit.c \
	tests/unit/test_lists.c \
	tests/unit/test_timings.c

EXTRA_DIST += tests/fuzz
