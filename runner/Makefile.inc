runner_sources += \
	runner/cli/command.h runner/cli/command_table.c \
	runner/cli/help.c runner/cli/help.h \
	runner/cli/option_table.c runner/cli/options.c runner/cli/options.h \
	runner/console/say.c runner/console/say.h
