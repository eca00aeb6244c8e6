ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(JANSSON_CFLAGS) $(LIBXML2_CFLAGS) $(LIBUV_CFLAGS)
# A fused multiply-add rounds once where libvmaf rounds twice, which would change scores.
AM_CFLAGS = -std=c11 -ffp-contract=off -Wall -Wextra -Wshadow -Wmissing-prototypes $(WERROR)

noinst_LTLIBRARIES =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = .ci .clang-format .clang-tidy .shellcheckrc CONTRIBUTING.md Containerfile NOTICE README.md doc scripts \
	$(srcdir)/libavfilter/*.[ch]

# Built on request.
EXTRA_PROGRAMS =

exampledir = $(docdir)/examples
dist_example_DATA = doc/examples/score.c

# It has no need to fetch the models again.
AM_DISTCHECK_CONFIGURE_FLAGS = $(if $(wildcard build/models),--with-models=$(abs_builddir)/build/models)

include kernels/local.mk
include host/local.mk
include host/system/local.mk
include host/command/local.mk
include host/libvmaf/local.mk
include fate-tests/local.mk
