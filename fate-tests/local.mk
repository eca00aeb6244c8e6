check_PROGRAMS = fate-tests/checker/checker
TESTS = $(check_PROGRAMS)

fate_tests_checker_checker_LDADD = host/libinternal.la
fate_tests_checker_checker_SOURCES = \
	fate-tests/checker/bench.c \
	fate-tests/checker/bench.h \
	fate-tests/checker/checker.c \
	fate-tests/checker/pictures.c \
	fate-tests/checker/pictures.h \
	fate-tests/checker/trial.c \
	fate-tests/checker/trial.h

if HAVE_CMOCKA
check_PROGRAMS += fate-tests/unit/unit
endif
# cmocka gives every test a parameter, whether it needs one or not.
fate_tests_unit_unit_CFLAGS = $(AM_CFLAGS) -Wno-unused-parameter $(CMOCKA_CFLAGS) \
	-DFUZZ_SEEDS='"$(abs_srcdir)/fate-tests/fuzz/seeds"'
fate_tests_unit_unit_LDADD = host/libvmaf/liblayer.la $(CMOCKA_LIBS)
fate_tests_unit_unit_SOURCES = \
	fate-tests/fuzz/parsers.c \
	fate-tests/fuzz/parsers.h \
	fate-tests/margin/draws.c \
	fate-tests/margin/draws.h \
	fate-tests/unit/alignment.c \
	fate-tests/unit/arguments.c \
	fate-tests/unit/colour.c \
	fate-tests/unit/cut.c \
	fate-tests/unit/estimate.c \
	fate-tests/unit/fields.c \
	fate-tests/unit/film.c \
	fate-tests/unit/film.h \
	fate-tests/unit/flat_clip.c \
	fate-tests/unit/flat_clip.h \
	fate-tests/unit/form.c \
	fate-tests/unit/geometry.c \
	fate-tests/unit/ladder.c \
	fate-tests/unit/landscape.c \
	fate-tests/unit/landscape.h \
	fate-tests/unit/libvmaf_caller.c \
	fate-tests/unit/libvmaf_caller.h \
	fate-tests/unit/libvmaf_objects.c \
	fate-tests/unit/libvmaf_scores.c \
	fate-tests/unit/loader.c \
	fate-tests/unit/log.c \
	fate-tests/unit/model.c \
	fate-tests/unit/numbers.c \
	fate-tests/unit/options.c \
	fate-tests/unit/pairing.c \
	fate-tests/unit/pipeline.c \
	fate-tests/unit/pipeline_arguments.c \
	fate-tests/unit/plan.c \
	fate-tests/unit/properties.c \
	fate-tests/unit/recovery.c \
	fate-tests/unit/scorer.c \
	fate-tests/unit/steering.c \
	fate-tests/unit/survey.c \
	fate-tests/unit/system.c \
	fate-tests/unit/threads.c \
	fate-tests/unit/tracker.c \
	fate-tests/unit/unit.c \
	fate-tests/unit/unit.h \
	host/command/sample/estimate.c \
	host/command/score/chain.c \
	host/command/score/correction.c \
	host/command/score/cut.c \
	host/command/score/packets.c \
	host/command/score/pair_map.c \
	host/command/text.c \
	$(clip_sources)
if !WINDOWS
fate_tests_unit_unit_SOURCES += fate-tests/unit/cores.c fate-tests/unit/libvmaf_process.c
endif

if HAVE_LINKER_WRAP
check_PROGRAMS += fate-tests/faults/faults
endif
wrapped = malloc calloc posix_memalign realloc strdup strndup free pthread_create clock_gettime \
	dlopen dlsym dlclose vx_features
fate_tests_faults_faults_LDFLAGS = $(wrapped:%=-Wl,--wrap=%)
fate_tests_faults_faults_LDADD = host/libvmaf/liblayer.la
fate_tests_faults_faults_SOURCES = \
	fate-tests/faults/cpu_feature.c \
	fate-tests/faults/faults.c \
	fate-tests/faults/inject.c \
	fate-tests/faults/inject.h \
	fate-tests/faults/libvmaf.c \
	fate-tests/faults/libvmaf.h \
	fate-tests/faults/pipeline.c \
	fate-tests/faults/pipeline.h \
	fate-tests/faults/stand_in.c \
	fate-tests/unit/film.c

# See scripts/bench-margin.
EXTRA_PROGRAMS += fate-tests/margin/margin
fate_tests_margin_margin_SOURCES = \
	fate-tests/margin/draws.c \
	fate-tests/margin/main.c \
	host/command/sample/estimate.c

# See scripts/fuzz.
EXTRA_PROGRAMS += fate-tests/fuzz/parsers fate-tests/fuzz/results
fate_tests_fuzz_parsers_LDFLAGS = -fsanitize=fuzzer
fate_tests_fuzz_parsers_LDADD = host/libvmaf/liblayer.la
fate_tests_fuzz_parsers_SOURCES = fate-tests/fuzz/parsers.c host/command/score/packets.c $(clip_sources)

# This target runs the whole command, and libFuzzer has a main() of its own.
fate_tests_fuzz_results_CPPFLAGS = $(AM_CPPFLAGS) -Dmain=vx_main
fate_tests_fuzz_results_LDFLAGS = -fsanitize=fuzzer
fate_tests_fuzz_results_LDADD = $(host_vmafx_LDADD)
fate_tests_fuzz_results_SOURCES = fate-tests/fuzz/results.c $(host_vmafx_SOURCES)
nodist_fate_tests_fuzz_results_SOURCES = $(nodist_host_vmafx_SOURCES)

EXTRA_DIST += \
	fate-tests/browser \
	fate-tests/cases \
	fate-tests/clients.bats \
	fate-tests/command \
	fate-tests/common.bash \
	fate-tests/compare.awk \
	fate-tests/fate.mak \
	fate-tests/faults/in-ffmpeg.bats \
	fate-tests/faults/preload.c \
	fate-tests/fuzz/seeds \
	fate-tests/gpu.bats \
	fate-tests/has-gpu \
	fate-tests/helpers.sh \
	fate-tests/libvmaf \
	fate-tests/manual.bats \
	fate-tests/ref \
	fate-tests/release \
	fate-tests/run \
	fate-tests/run-case \
	fate-tests/scripts.bats \
	fate-tests/time.sh \
	fate-tests/windows

FFMPEG = $(top_builddir)/build/bin/ffmpeg

.PHONY: fate
fate:
	@GEN=$(GEN) $(srcdir)/fate-tests/run $(FFMPEG) $(CASES)
