lib_LTLIBRARIES = host/libvmafx-engine.la
include_HEADERS = host/vmafx_engine.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = host/vmafx-engine.pc
dist_doc_DATA = NOTICE

host_libvmafx_engine_la_SOURCES =
host_libvmafx_engine_la_LIBADD = host/libinternal.la
host_libvmafx_engine_la_LDFLAGS = -version-info 0:0:0 -export-symbols-regex '^vmafx_'

# The tests link with this one, which hides nothing.
noinst_LTLIBRARIES += host/libinternal.la
host_libinternal_la_LIBADD = kernels/libkernels.la $(JANSSON_LIBS)
nodist_host_libinternal_la_SOURCES = host/embedded_fatbins.c host/embedded_models.c
host_libinternal_la_SOURCES = \
	host/backend.c \
	host/backend.h \
	host/clock.h \
	host/cores.c \
	host/cores.h \
	host/cpu_backend.c \
	host/cuda/backend.c \
	host/cuda/backend.h \
	host/cuda/copy.c \
	host/cuda/copy.h \
	host/cuda/driver.c \
	host/cuda/driver.h \
	host/cuda/intake.c \
	host/cuda/intake.h \
	host/cuda/lane.c \
	host/cuda/lane.h \
	host/cuda/queue.c \
	host/cuda/self_test.c \
	host/cuda/staging.c \
	host/cuda/staging.h \
	host/embedded.h \
	host/gates.c \
	host/gates.h \
	host/handover.c \
	host/item_list.c \
	host/item_list.h \
	host/ledger.c \
	host/ledger.h \
	host/log/description.c \
	host/log/description.h \
	host/log/destination.c \
	host/log/destination.h \
	host/log/format.c \
	host/log/format.h \
	host/log/json.c \
	host/log/json_writer.c \
	host/log/json_writer.h \
	host/log/lines.c \
	host/log/log.c \
	host/log/log.h \
	host/log/part.c \
	host/log/part.h \
	host/log/xml.c \
	host/message.c \
	host/message.h \
	host/metrics.c \
	host/metrics.h \
	host/model/catalogue.c \
	host/model/load.c \
	host/model/model.c \
	host/model/model.h \
	host/model/parse.c \
	host/model/svr.c \
	host/model/svr.h \
	host/number.c \
	host/number.h \
	host/picture.c \
	host/picture.h \
	host/plan.c \
	host/plan.h \
	host/pool.c \
	host/pool.h \
	host/request.c \
	host/request.h \
	host/scaling.c \
	host/scaling.h \
	host/scorer.c \
	host/scorer.h \
	host/sha256.c \
	host/sha256.h \
	host/sharing.c \
	host/sharing.h \
	host/table.c \
	host/table.h \
	host/window.c \
	host/window.h \
	host/workers.c \
	host/workers.h

EXTRA_DIST += host/model/SHA256SUMS
CLEANFILES += $(nodist_host_libinternal_la_SOURCES)

host/embedded_fatbins.c: $(fatbins) scripts/embed Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $@ vx_embedded_fatbins $(fatbins)

host/embedded_models.c: host/model/SHA256SUMS scripts/embed Makefile
if HAVE_MODELS
	$(AM_V_at)$(srcdir)/scripts/fetch-models build/models "$(MODEL_DIR)"
	$(AM_V_GEN)$(srcdir)/scripts/embed $@ vx_embedded_models \
		$$(sed 's|.* |build/models/|' $(srcdir)/host/model/SHA256SUMS | xargs ls 2>/dev/null)
else
	$(AM_V_GEN)$(srcdir)/scripts/embed $@ vx_embedded_models
endif

distclean-local:
	rm -rf build/models
