runner_sources += \
	runner/cli/command.h \
	runner/cli/command_table.c \
	runner/cli/help.c runner/cli/help.h \
	runner/cli/option_table.c \
	runner/cli/options.c runner/cli/options.h \
	runner/commands/blame.c \
	runner/commands/gate.c \
	runner/commands/hunt.c \
	runner/commands/invariant.c \
	runner/commands/list.c \
	runner/commands/run.c \
	runner/commands/version.c \
	runner/console/findings.c runner/console/findings.h \
	runner/console/notices.c runner/console/notices.h \
	runner/console/progress.c runner/console/progress.h \
	runner/console/say.c runner/console/say.h \
	runner/console/summary.c runner/console/summary.h \
	runner/process/batch.c runner/process/batch.h \
	runner/process/fate.c \
	runner/process/growth.c runner/process/growth.h \
	runner/process/interpreter.c runner/process/interpreter.h \
	runner/process/job.h \
	runner/process/lane.c runner/process/lane.h \
	runner/process/leftovers.c runner/process/leftovers.h \
	runner/process/origin.c runner/process/origin.h \
	runner/process/pool.c runner/process/pool.h \
	runner/process/schedule.c runner/process/schedule.h \
	runner/process/time_limits.c runner/process/time_limits.h \
	runner/process/worker.c runner/process/worker.h \
	runner/session/choice.c runner/session/choice.h \
	runner/session/errand.c runner/session/errand.h \
	runner/session/execution.c runner/session/execution.h \
	runner/session/hash_seed.c runner/session/hash_seed.h \
	runner/session/passed_over.c runner/session/passed_over.h \
	runner/session/publish.c runner/session/publish.h \
	runner/session/rerun.c runner/session/rerun.h \
	runner/session/scratch.c runner/session/scratch.h \
	runner/session/session.c runner/session/session.h \
	runner/session/settings.c runner/session/settings.h \
	runner/session/shards.c runner/session/shards.h \
	runner/session/test_files.c runner/session/test_files.h \
	runner/trials/bench.c runner/trials/bench.h \
	runner/trials/checkpoints.c runner/trials/checkpoints.h \
	runner/trials/describe.c runner/trials/describe.h \
	runner/trials/hunt.c runner/trials/hunt.h \
	runner/trials/hunt_alone.c \
	runner/trials/hunt_imports.c \
	runner/trials/hunt_pairs.c \
	runner/trials/inquiry.c runner/trials/inquiry.h \
	runner/trials/lab.c runner/trials/lab.h \
	runner/trials/leaks.c runner/trials/leaks.h \
	runner/trials/mirror.c runner/trials/mirror.h \
	runner/trials/outcome.c runner/trials/outcome.h \
	runner/trials/trial.c runner/trials/trial.h \
	runner/trials/workspace.c runner/trials/workspace.h
