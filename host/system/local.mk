if WINDOWS
host_libinternal_la_SOURCES += \
	host/system/windows/file.c \
	host/system/windows/program.c \
	host/system/windows/runtime.c \
	host/system/windows/wide.c \
	host/system/windows/wide.h
else
host_libinternal_la_SOURCES += \
	host/system/posix/cores.c \
	host/system/posix/cores.h \
	host/system/posix/file.c \
	host/system/posix/program.c \
	host/system/posix/runtime.c
endif
host_libinternal_la_SOURCES += \
	host/system/file.h \
	host/system/path.h \
	host/system/program.h \
	host/system/runtime.h
