noinst_LTLIBRARIES += host/libvmaf/liblayer.la
host_libvmaf_liblayer_la_LIBADD = host/libinternal.la
host_libvmaf_liblayer_la_SOURCES = \
	host/libvmaf/context.c \
	host/libvmaf/context.h \
	host/libvmaf/cuda_state.c \
	host/libvmaf/cuda_state.h \
	host/libvmaf/dictionary.c \
	host/libvmaf/dictionary.h \
	host/libvmaf/hardware.c \
	host/libvmaf/hardware.h \
	host/libvmaf/log.c \
	host/libvmaf/messages.c \
	host/libvmaf/messages.h \
	host/libvmaf/model.c \
	host/libvmaf/model.h \
	host/libvmaf/pairs.c \
	host/libvmaf/picture.c \
	host/libvmaf/picture.h \
	host/libvmaf/requests.c \
	host/libvmaf/scores.c

libvmaf_headers = \
	host/libvmaf/include/libvmaf/feature.h \
	host/libvmaf/include/libvmaf/libvmaf.h \
	host/libvmaf/include/libvmaf/libvmaf_cuda.h \
	host/libvmaf/include/libvmaf/model.h \
	host/libvmaf/include/libvmaf/picture.h \
	host/libvmaf/include/libvmaf/version.h

clip_sources = \
	host/libvmaf/command/clip.c \
	host/libvmaf/command/clip.h \
	host/libvmaf/command/y4m.c \
	host/libvmaf/command/y4m.h

noinst_PROGRAMS = host/libvmaf/vmaf
host_libvmaf_vmaf_LDADD = host/libvmaf/liblayer.la
host_libvmaf_vmaf_SOURCES = \
	$(clip_sources) \
	host/libvmaf/command/console.c \
	host/libvmaf/command/console.h \
	host/libvmaf/command/files.c \
	host/libvmaf/command/files.h \
	host/libvmaf/command/main.c \
	host/libvmaf/command/options.c \
	host/libvmaf/command/options.h \
	host/libvmaf/command/requests.c \
	host/libvmaf/command/requests.h

# Libtool does not link the two libraries: it would make no shared one with --disable-shared, and could
# not hide the engine in the static one. That takes ELF, so other systems have only the shared one.
# The shared threads outlive the last context, so dlclose() must not unmap their code.
if ELF
libvmaf_shared = libvmaf.so.$(LIBVMAF_VERSION)
libvmaf_links = libvmaf.so.3 libvmaf.so
libvmaf_archive = libvmaf.a
libvmaf_flags = -shared -Wl,-soname,libvmaf.so.3 -Wl,-z,nodelete $(export_by_script)
endif
if MACOS
libvmaf_shared = libvmaf.3.dylib
libvmaf_links = libvmaf.dylib
libvmaf_flags = -dynamiclib -install_name "$(libvmaf_libdir)/$(libvmaf_shared)" \
	-Wl,-exported_symbols_list,$(srcdir)/host/libvmaf/exports.list
symbol_prefix = _
endif
if WINDOWS
libvmaf_shared = libvmaf.dll
libvmaf_archive = libvmaf.dll.a
libvmaf_flags = -shared -static -Wl,--out-implib,host/libvmaf/$(libvmaf_archive) $(export_by_script)
endif

export_by_script = -Wl,--version-script=$(srcdir)/host/libvmaf/exports.map
function_pattern = s/^[a-z].*[ *]\(vmaf_[a-z_]*\)(.*/\1/p
libvmaf_functions = $(shell sed -n '$(function_pattern)' $(libvmaf_headers:%=$(srcdir)/%))
libvmaf_libraries = host/libvmaf/$(libvmaf_shared) $(libvmaf_archive:%=host/libvmaf/%)
noinst_DATA = $(libvmaf_libraries)
CLEANFILES += $(libvmaf_libraries) host/libvmaf/libvmaf.o
EXTRA_DIST += $(libvmaf_headers) host/libvmaf/exports.list host/libvmaf/exports.map

# This takes from the archive what the public functions need.
public_part = $(libvmaf_functions:%=-Wl,-u,$(symbol_prefix)%) host/libvmaf/.libs/liblayer.a

host/libvmaf/$(libvmaf_shared): host/libvmaf/liblayer.la $(libvmaf_headers) host/libvmaf/exports.map
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) $(libvmaf_flags) -o $@ $(public_part) $(JANSSON_LIBS) $(LIBS)

host/libvmaf/libvmaf.dll.a: host/libvmaf/libvmaf.dll ;

host/libvmaf/libvmaf.o: host/libvmaf/liblayer.la $(libvmaf_headers)
	$(AM_V_CCLD)$(CC) -r -nostdlib $(LINKER_OUTPUT) -o $@.tmp $(public_part)
	$(AM_V_at)$(OBJCOPY) --wildcard --keep-global-symbol='vmaf_*' $@.tmp && mv $@.tmp $@

host/libvmaf/libvmaf.a: host/libvmaf/libvmaf.o
	$(AM_V_GEN)rm -f $@ && $(AR) crs $@ $<

libvmaf_libdir = $(libdir)$(LIBVMAF_FOLDER)
libvmaf_includedir = $(includedir)$(LIBVMAF_FOLDER)

# Succeeds unless there is a vmaf command that is not ours, and that we were not asked to replace.
may_replace_vmaf = test -z "$(LIBVMAF_FOLDER)" || test ! -e "$(DESTDIR)$(bindir)/vmaf$(EXEEXT)" || \
	grep -qF -e -vmafx- "$(DESTDIR)$(bindir)/vmaf$(EXEEXT)"

.PHONY: install-libvmaf
install-exec-local: install-libvmaf
install-libvmaf: $(libvmaf_libraries) host/libvmaf/vmaf$(EXEEXT)
	$(MKDIR_P) "$(DESTDIR)$(libvmaf_libdir)/pkgconfig" "$(DESTDIR)$(libvmaf_includedir)/libvmaf" \
		"$(DESTDIR)$(bindir)"
	$(INSTALL_DATA) $(libvmaf_headers:%=$(srcdir)/%) "$(DESTDIR)$(libvmaf_includedir)/libvmaf"
	$(if $(libvmaf_archive),$(INSTALL_DATA) host/libvmaf/$(libvmaf_archive) "$(DESTDIR)$(libvmaf_libdir)")
	$(INSTALL_PROGRAM) host/libvmaf/$(libvmaf_shared) "$(DESTDIR)$(libvmaf_libdir)"
	for link in $(libvmaf_links); do ln -sf $(libvmaf_shared) "$(DESTDIR)$(libvmaf_libdir)/$$link" || exit; done
	printf 'libdir=%s\nincludedir=%s\n' "$(libvmaf_libdir)" "$(libvmaf_includedir)" | sed 's/ /\\ /g' | \
		cat - host/libvmaf/libvmaf.pc >"$(DESTDIR)$(libvmaf_libdir)/pkgconfig/libvmaf.pc"
	chmod 644 "$(DESTDIR)$(libvmaf_libdir)/pkgconfig/libvmaf.pc"
	@if $(may_replace_vmaf); then \
		$(INSTALL_PROGRAM) host/libvmaf/vmaf$(EXEEXT) "$(DESTDIR)$(bindir)"; \
	else \
		$(INSTALL_PROGRAM) host/libvmaf/vmaf$(EXEEXT) "$(DESTDIR)$(libvmaf_libdir)" && \
		echo "Note: $(bindir)/vmaf is another program and stays; ours is $(libvmaf_libdir)/vmaf"; \
	fi

uninstall-local:
	if $(may_replace_vmaf); then rm -f "$(DESTDIR)$(bindir)/vmaf$(EXEEXT)"; fi
	for file in $(libvmaf_shared) $(libvmaf_links) $(libvmaf_archive) pkgconfig/libvmaf.pc vmaf$(EXEEXT); do \
		rm -f "$(DESTDIR)$(libvmaf_libdir)/$$file"; \
	done
	for file in $(notdir $(libvmaf_headers)); do \
		rm -f "$(DESTDIR)$(libvmaf_includedir)/libvmaf/$$file"; \
	done
