bin_PROGRAMS = host/vmafx
dist_man1_MANS = doc/vmafx.1

# Besides the public API, it uses the engine's pairing, task file, pools and log writers.
host_vmafx_LDADD = host/libinternal.la $(LIBXML2_LIBS) $(LIBUV_LIBS)
nodist_host_vmafx_SOURCES =
host_vmafx_SOURCES = \
	host/command/command.h \
	host/command/console.c \
	host/command/console.h \
	host/command/flags.c \
	host/command/flags.h \
	host/command/html.c \
	host/command/html.h \
	host/command/json_file.c \
	host/command/json_file.h \
	host/command/main.c \
	host/command/scanner.c \
	host/command/scanner.h \
	host/command/temporary.c \
	host/command/temporary.h \
	host/command/text.c \
	host/command/text.h

include host/command/score/local.mk
include host/command/package/local.mk
include host/command/sample/local.mk
include host/command/merge/local.mk
include host/command/logs/local.mk
include host/command/report/local.mk
include host/command/footage/local.mk
include host/command/compare/local.mk
include host/command/summary/local.mk
