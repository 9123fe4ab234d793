shared_sources = \
	core/base/buf.c core/base/buf.h \
	core/base/clip.c core/base/clip.h \
	core/base/clock.h \
	core/base/error.c core/base/error.h \
	core/base/file.c core/base/file.h \
	core/base/memory.c core/base/memory.h \
	core/base/names.c core/base/names.h \
	core/base/random.h \
	core/base/text.c core/base/text.h \
	core/base/vec.h \
	core/ids/id.c core/ids/id.h \
	core/protocol/channel.c core/protocol/channel.h \
	core/protocol/message.c core/protocol/message.h

worker_sources += $(shared_sources)
core_sources += $(shared_sources) \
	core/run/arrange.c core/run/arrange.h \
	core/run/catalog.c core/run/catalog.h \
	core/run/ledger.c core/run/ledger.h \
	core/run/ledger_private.h core/run/ledger_recovery.c \
	core/run/plan.c core/run/plan.h \
	core/run/results.c core/run/results.h \
	core/search/finding.c core/search/finding.h \
	core/search/reduce.c core/search/reduce.h
