host_vmafx_SOURCES += \
	host/command/footage/coding.c \
	host/command/footage/coding.h \
	host/command/footage/error_map.c \
	host/command/footage/error_map.h \
	host/command/footage/footage.c \
	host/command/footage/footage.h \
	host/command/footage/images.c \
	host/command/footage/images.h \
	host/command/footage/shot.c \
	host/command/footage/shot.h \
	host/command/footage/take.c \
	host/command/footage/take.h
