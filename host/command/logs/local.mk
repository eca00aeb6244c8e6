host_vmafx_SOURCES += \
	host/command/logs/basis.c \
	host/command/logs/basis.h \
	host/command/logs/bd_rate.c \
	host/command/logs/bd_rate.h \
	host/command/logs/metric.c \
	host/command/logs/metric.h \
	host/command/logs/stream.c \
	host/command/logs/stream.h
