lib_LTLIBRARIES = host/libvmafx-engine.la
include_HEADERS = host/vmafx_engine.h host/vmafx_pipeline.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = host/vmafx-engine.pc
dist_doc_DATA = NOTICE

host_libvmafx_engine_la_SOURCES =
host_libvmafx_engine_la_LIBADD = host/libinternal.la
host_libvmafx_engine_la_LDFLAGS = -version-info 1:0:1 -no-undefined -export-symbols-regex '^vmafx_'

# The tests link with this one, which hides nothing.
noinst_LTLIBRARIES += host/libinternal.la
host_libinternal_la_LIBADD = kernels/libkernels.la $(JANSSON_LIBS)
nodist_host_libinternal_la_SOURCES = host/embedded_kernels.c host/embedded_models.c
host_libinternal_la_SOURCES = \
	host/align/alignment.h \
	host/align/colour.c \
	host/align/colour.h \
	host/align/course.c \
	host/align/course.h \
	host/align/evidence.c \
	host/align/evidence.h \
	host/align/fields.c \
	host/align/fields.h \
	host/align/geometry.h \
	host/align/geometry/bars.c \
	host/align/geometry/bars.h \
	host/align/geometry/check.c \
	host/align/geometry/fit.c \
	host/align/geometry/fit.h \
	host/align/geometry/patch.c \
	host/align/geometry/patch.h \
	host/align/geometry/refine.c \
	host/align/geometry/scene.c \
	host/align/geometry/scene.h \
	host/align/geometry/search.c \
	host/align/geometry/snap.c \
	host/align/geometry/snap.h \
	host/align/geometry/sweep.c \
	host/align/geometry/sweep.h \
	host/align/geometry/tile.c \
	host/align/geometry/tile.h \
	host/align/geometry/variety.c \
	host/align/geometry/variety.h \
	host/align/glance.c \
	host/align/glance.h \
	host/align/image.c \
	host/align/image.h \
	host/align/leeway.c \
	host/align/leeway.h \
	host/align/outline.c \
	host/align/outline.h \
	host/align/path.c \
	host/align/path.h \
	host/align/readings.c \
	host/align/readings.h \
	host/align/review.c \
	host/align/review.h \
	host/align/samples.c \
	host/align/samples.h \
	host/align/tracker.c \
	host/align/tracker.h \
	host/align/window.c \
	host/align/window.h \
	host/backend/auto.c \
	host/backend/backend.c \
	host/backend/backend.h \
	host/backend/cpu.c \
	host/backend/cpu_tasks.c \
	host/backend/cpu_tasks.h \
	host/backend/cuda/backend.c \
	host/backend/cuda/backend.h \
	host/backend/cuda/copy.c \
	host/backend/cuda/copy.h \
	host/backend/cuda/driver.c \
	host/backend/cuda/driver.h \
	host/backend/cuda/intake.c \
	host/backend/cuda/intake.h \
	host/backend/cuda/loader.c \
	host/backend/cuda/loader.h \
	host/backend/cuda/queue.c \
	host/backend/cuda/staging.c \
	host/backend/cuda/staging.h \
	host/backend/cuda/stream.c \
	host/backend/cuda/stream.h \
	host/backend/self_test.c \
	host/backend/threads.c \
	host/backend/threads.h \
	host/log/alignment.c \
	host/log/alignment.h \
	host/log/description.c \
	host/log/description.h \
	host/log/destination.c \
	host/log/destination.h \
	host/log/escape.c \
	host/log/escape.h \
	host/log/file_kind.c \
	host/log/file_kind.h \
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
	host/log/stored.c \
	host/log/stored.h \
	host/log/xml.c \
	host/model/catalogue.c \
	host/model/catalogue.h \
	host/model/load.c \
	host/model/model.c \
	host/model/model.h \
	host/model/parse.c \
	host/model/svr.c \
	host/model/svr.h \
	host/pipeline/advance.c \
	host/pipeline/advance.h \
	host/pipeline/backends.c \
	host/pipeline/backends.h \
	host/pipeline/content_check.c \
	host/pipeline/content_check.h \
	host/pipeline/fingerprinter.c \
	host/pipeline/fingerprinter.h \
	host/pipeline/finish.c \
	host/pipeline/flow.c \
	host/pipeline/flow.h \
	host/pipeline/frame.c \
	host/pipeline/frame.h \
	host/pipeline/frame_queue.c \
	host/pipeline/frame_queue.h \
	host/pipeline/input.c \
	host/pipeline/input.h \
	host/pipeline/logs.c \
	host/pipeline/logs.h \
	host/pipeline/options.c \
	host/pipeline/options.h \
	host/pipeline/output.c \
	host/pipeline/output.h \
	host/pipeline/pair_file.c \
	host/pipeline/pair_file.h \
	host/pipeline/pairing.c \
	host/pipeline/pairing.h \
	host/pipeline/part.c \
	host/pipeline/part.h \
	host/pipeline/pipeline.c \
	host/pipeline/pipeline.h \
	host/pipeline/pull.c \
	host/pipeline/push.c \
	host/pipeline/reader.c \
	host/pipeline/reader.h \
	host/pipeline/rendition.c \
	host/pipeline/rendition.h \
	host/pipeline/score_size.c \
	host/pipeline/score_size.h \
	host/pipeline/scorer_setup.c \
	host/pipeline/scorer_setup.h \
	host/pipeline/scoring.c \
	host/pipeline/scoring.h \
	host/pipeline/scout.c \
	host/pipeline/scout.h \
	host/pipeline/shared.h \
	host/pipeline/snapshot.c \
	host/pipeline/snapshot.h \
	host/pipeline/steering.c \
	host/pipeline/steering.h \
	host/pipeline/survey.c \
	host/pipeline/survey.h \
	host/pipeline/survey_apply.c \
	host/pipeline/survey_apply.h \
	host/pipeline/survey_clues.c \
	host/pipeline/survey_clues.h \
	host/pipeline/survey_findings.c \
	host/pipeline/survey_findings.h \
	host/pipeline/survey_look.c \
	host/pipeline/survey_look.h \
	host/pipeline/survey_opening.c \
	host/pipeline/survey_opening.h \
	host/pipeline/task_file.c \
	host/pipeline/task_file.h \
	host/pipeline/task_reply.c \
	host/pipeline/task_reply.h \
	host/pipeline/tell_courses.c \
	host/pipeline/timeline.c \
	host/pipeline/timeline.h \
	host/pipeline/unscored.c \
	host/pipeline/unscored.h \
	host/pipeline/warn.h \
	host/pipeline/warn_counts.c \
	host/pipeline/warn_options.c \
	host/pipeline/warn_pairs.c \
	host/pipeline/warn_pictures.c \
	host/results/coverage.c \
	host/results/coverage.h \
	host/results/gates.c \
	host/results/gates.h \
	host/results/metric_name.c \
	host/results/metric_name.h \
	host/results/pool.c \
	host/results/pool.h \
	host/results/prediction.c \
	host/results/prediction.h \
	host/results/results.c \
	host/results/results.h \
	host/results/stats.h \
	host/results/store.c \
	host/results/store.h \
	host/results/strict.c \
	host/results/strict.h \
	host/results/subsampling.c \
	host/results/subsampling.h \
	host/results/summary.c \
	host/results/summary.h \
	host/results/tags.c \
	host/results/tags.h \
	host/results/warnings.c \
	host/results/warnings.h \
	host/results/window.c \
	host/results/window.h \
	host/score/colours.c \
	host/score/colours.h \
	host/score/form.c \
	host/score/form.h \
	host/score/metrics.c \
	host/score/metrics.h \
	host/score/picture.c \
	host/score/picture.h \
	host/score/plan.c \
	host/score/plan.h \
	host/score/recorder.c \
	host/score/recorder.h \
	host/score/request.c \
	host/score/request.h \
	host/score/scorer.c \
	host/score/scorer.h \
	host/score/sharing.c \
	host/score/sharing.h \
	host/score/steps.c \
	host/score/steps.h \
	host/score/table.c \
	host/score/table.h \
	host/util/clock.h \
	host/util/embedded.h \
	host/util/fifo.c \
	host/util/fifo.h \
	host/util/files.c \
	host/util/files.h \
	host/util/item_list.c \
	host/util/item_list.h \
	host/util/json_text.c \
	host/util/json_text.h \
	host/util/message.c \
	host/util/message.h \
	host/util/number.c \
	host/util/number.h \
	host/util/sha256.c \
	host/util/sha256.h \
	host/util/utf8.c \
	host/util/utf8.h

EXTRA_DIST += host/model/SHA256SUMS
CLEANFILES += $(nodist_host_libinternal_la_SOURCES)

host/embedded_kernels.c: $(kernel_images) scripts/embed Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $@ vx_embedded_kernels $(kernel_images)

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
