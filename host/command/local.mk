bin_PROGRAMS = host/vmafx
dist_man1_MANS = doc/vmafx.1

# It pools and logs with the engine's inner parts, and foresees pairs with the filter's own code.
host_vmafx_LDADD = host/libinternal.la
nodist_host_vmafx_SOURCES =
host_vmafx_SOURCES = \
	host/command/attempt.c \
	host/command/attempt.h \
	host/command/command.h \
	host/command/console.c \
	host/command/console.h \
	host/command/cut.c \
	host/command/cut.h \
	host/command/draft.c \
	host/command/draft.h \
	host/command/flags.c \
	host/command/flags.h \
	host/command/forecast.c \
	host/command/forecast.h \
	host/command/json_file.c \
	host/command/json_file.h \
	host/command/machine.c \
	host/command/machine.h \
	host/command/main.c \
	host/command/manifest.c \
	host/command/manifest.h \
	host/command/merge.c \
	host/command/merge.h \
	host/command/merge_command.c \
	host/command/options.c \
	host/command/options.h \
	host/command/packets.c \
	host/command/packets.h \
	host/command/part_file.c \
	host/command/part_file.h \
	host/command/part_set.c \
	host/command/part_set.h \
	host/command/plan_file.c \
	host/command/plan_file.h \
	host/command/planning.c \
	host/command/planning.h \
	host/command/playlist.c \
	host/command/playlist.h \
	host/command/probe.c \
	host/command/probe.h \
	host/command/process.c \
	host/command/process.h \
	host/command/schedule.c \
	host/command/schedule.h \
	host/command/score_command.c \
	host/command/slurm.c \
	host/command/slurm.h \
	host/command/stages.c \
	host/command/stages.h \
	host/command/summary.c \
	host/command/summary.h \
	host/command/task.c \
	host/command/task.h \
	host/command/text.c \
	host/command/text.h \
	host/command/title.c \
	host/command/title.h \
	libavfilter/vmafx_pairing.c

include host/command/report/local.mk
