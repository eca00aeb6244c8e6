check_PROGRAMS = fate-tests/checker/checker
TESTS = $(check_PROGRAMS)

fate_tests_checker_checker_LDADD = host/libinternal.la
fate_tests_checker_checker_SOURCES = \
	fate-tests/checker/checker.c \
	fate-tests/checker/pictures.c \
	fate-tests/checker/pictures.h \
	fate-tests/checker/trial.c \
	fate-tests/checker/trial.h

if HAVE_CMOCKA
check_PROGRAMS += fate-tests/unit/unit
endif
# cmocka gives every test a parameter, whether it needs one or not.
fate_tests_unit_unit_CFLAGS = $(AM_CFLAGS) -Wno-unused-parameter $(CMOCKA_CFLAGS)
fate_tests_unit_unit_LDADD = host/libinternal.la $(CMOCKA_LIBS)
fate_tests_unit_unit_SOURCES = \
	fate-tests/unit/cores.c \
	fate-tests/unit/flat_clip.c \
	fate-tests/unit/flat_clip.h \
	fate-tests/unit/log.c \
	fate-tests/unit/model.c \
	fate-tests/unit/numbers.c \
	fate-tests/unit/options.c \
	fate-tests/unit/pairing.c \
	fate-tests/unit/plan.c \
	fate-tests/unit/scorer.c \
	fate-tests/unit/unit.c \
	fate-tests/unit/unit.h \
	libavfilter/vmafx_pairing.c

EXTRA_DIST += fate-tests/cases fate-tests/compare.awk fate-tests/fate.mak fate-tests/ref \
	fate-tests/helpers.sh fate-tests/run

FFMPEG = $(top_builddir)/build/bin/ffmpeg

.PHONY: fate
fate:
	@GEN=$(GEN) $(srcdir)/fate-tests/run $(FFMPEG) $(CASES)
