host_vmafx_SOURCES += \
	host/command/report/ladder.c \
	host/command/report/ladder.h \
	host/command/report/log_reader.c \
	host/command/report/log_reader.h \
	host/command/report/marks.c \
	host/command/report/marks.h \
	host/command/report/moments.c \
	host/command/report/moments.h \
	host/command/report/naming.c \
	host/command/report/naming.h \
	host/command/report/options.h \
	host/command/report/page.c \
	host/command/report/page.h \
	host/command/report/page_data.c \
	host/command/report/page_data.h \
	host/command/report/phrases.c \
	host/command/report/phrases.h \
	host/command/report/rendition.c \
	host/command/report/rendition.h \
	host/command/report/report.c \
	host/command/report/report.h \
	host/command/report/report_command.c \
	host/command/report/section_details.c \
	host/command/report/section_moment.c \
	host/command/report/section_remarks.c \
	host/command/report/section_scores.c \
	host/command/report/section_verdict.c \
	host/command/report/sections.h \
	host/command/report/series.c \
	host/command/report/series.h \
	host/command/report/utf8.c \
	host/command/report/utf8.h

report_parts = \
	host/command/report/bitrates.js \
	host/command/report/common.js \
	host/command/report/main.js \
	host/command/report/moments.js \
	host/command/report/overlays.js \
	host/command/report/page.html \
	host/command/report/series.js \
	host/command/report/style.css \
	host/command/report/timeline.js \
	host/command/report/view.js

nodist_host_vmafx_SOURCES += host/embedded_report.c
EXTRA_DIST += $(report_parts)
CLEANFILES += host/embedded_report.c

host/embedded_report.c: $(report_parts) scripts/embed Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $@ vx_embedded_report \
		$$(for part in $(report_parts); do echo "$(srcdir)/$$part"; done)
