/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives each function of vmafx_engine.h a NULL for each pointer, and values out of range. */

#include <errno.h>
#include <limits.h>
#include <math.h>

#include "fate-tests/unit/flat_clip.h"
#include "host/system/path.h"

/* The call must fail with one message, which names the argument. */
#define assert_refused(call, argument)                                                             \
    do {                                                                                           \
        nb_messages = 0;                                                                           \
        assert_int_equal(call, -EINVAL);                                                           \
        assert_int_equal(nb_messages, 1);                                                          \
        assert_contains(last_message, argument);                                                   \
    } while (0)

/* The same, for a call that must also set the stale pointer `object` to NULL. */
#define assert_not_opened(object, call, argument)                                                  \
    do {                                                                                           \
        (object) = (void *)last_message;                                                           \
        assert_refused(call, argument);                                                            \
        assert_null(object);                                                                       \
    } while (0)

static const VmafxFormat grey = { "gray", FLAT_SIDE, FLAT_SIDE, 8, 0, 1, 0, 0, { { 0, 0, 1 } } };

static VmafxScorerOptions options_of(const FlatClip *clip)
{
    return (VmafxScorerOptions){
        .metrics = clip->metrics, .backend = clip->backend, .distorted = grey, .reference = grey
    };
}

static void closing_nothing_is_harmless(void **state)
{
    vmafx_metrics_free(NULL);
    vmafx_metrics_free(&(VmafxMetrics *){ NULL });
    vmafx_backend_close(NULL);
    vmafx_backend_close(&(VmafxBackend *){ NULL });
    vmafx_scorer_close(NULL);
    vmafx_scorer_close(&(VmafxScorer *){ NULL });
    vmafx_gates_free(NULL);
    vmafx_gates_free(&(VmafxGates *){ NULL });
    vmafx_log_close(NULL);
    vmafx_log_close(&(VmafxLog *){ NULL });
}

static void functions_without_a_status_give_empty_values(void **state)
{
    int count = 1;

    assert_null(vmafx_builtin_model(-1));
    assert_null(vmafx_builtin_model(INT_MIN));
    assert_null(vmafx_builtin_model(INT_MAX));
    assert_string_equal(vmafx_backend_describe(NULL), "");
    assert_null(vmafx_scorer_metrics(NULL, NULL));
    assert_null(vmafx_scorer_metrics(NULL, &count));
    assert_int_equal(count, 0);
    count = 1;
    assert_null(vmafx_scorer_verdicts(NULL, NULL));
    assert_null(vmafx_scorer_verdicts(NULL, &count));
    assert_int_equal(count, 0);
    assert_false(vmafx_scorer_is_full(NULL));
    assert_int_equal(vmafx_scorer_leading_metric(NULL), -1);
    assert_true(isnan(vmafx_scorer_pool(NULL, 0, (VmafxPool){ 0 })));
    assert_true(isnan(vmafx_scorer_worst_time(NULL, 0)));
    assert_false(vmafx_log_is_live(NULL));
    assert_false(vmafx_log_takes_windows(NULL));
    vmafx_scorer_end(NULL);
    vmafx_score_text(NULL, 1);
}

static void a_logger_and_its_callback_are_optional(void **state)
{
    VmafxPool pool;

    assert_int_equal(vmafx_pool_parse(&pool, NULL, NULL), -EINVAL);
    assert_int_equal(vmafx_pool_parse(&pool, NULL, &(VmafxLogger){ 0 }), -EINVAL);
}

static void parsers_check_their_arguments(void **state)
{
    const char *const labels[] = { "a", NULL };
    const char *gate = "min(psnr_y)<1";
    VmafxMetrics *metrics;
    VmafxGates *gates;
    VmafxPool pool;

    assert_refused(vmafx_metrics_parse(NULL, NULL, "psnr", &logger),
                   "vmafx_metrics_parse() requires metrics != NULL");
    assert_not_opened(metrics, vmafx_metrics_parse(&metrics, NULL, NULL, &logger), "no model");
    assert_refused(vmafx_metrics_parse_as(NULL, VMAFX_DIALECT_OWN, NULL, "psnr", &logger),
                   "metrics");
    assert_not_opened(metrics, vmafx_metrics_parse_as(&metrics, 3, NULL, "psnr", &logger),
                      "dialect");
    assert_not_opened(metrics, vmafx_metrics_parse_as(&metrics, -1, NULL, "psnr", &logger),
                      "dialect");
    assert_int_equal(
        vmafx_metrics_parse_as(&metrics, VMAFX_DIALECT_LIBVMAF, NULL, "psnr:x=1", NULL), 0);
    vmafx_metrics_free(&metrics);

    assert_refused(vmafx_pool_parse(NULL, "min", &logger), "pool");
    assert_refused(vmafx_pool_parse(&pool, NULL, &logger), "name");

    assert_refused(vmafx_gates_parse(NULL, gate, NULL, 0, &logger), "gates");
    assert_not_opened(gates, vmafx_gates_parse(&gates, NULL, NULL, 0, &logger), "text");
    assert_not_opened(gates, vmafx_gates_parse(&gates, gate, NULL, 1, &logger), "labels != NULL");
    assert_not_opened(gates, vmafx_gates_parse(&gates, gate, labels, 2, &logger), "labels[i]");
    assert_not_opened(gates, vmafx_gates_parse(&gates, gate, labels, -1, &logger), "nb_labels");
    assert_int_equal(vmafx_gates_parse(&gates, gate, NULL, 0, NULL), 0);
    vmafx_gates_free(&gates);
}

static void backends_take_null_options_for_the_defaults(void **state)
{
    VmafxBackend *zeroed, *backend;
    int ret;

    assert_refused(vmafx_backend_open_cpu(NULL, NULL, &logger), "backend");
    assert_refused(vmafx_backend_open_cuda(NULL, NULL, &logger), "backend");
    assert_refused(vmafx_backend_open_auto(NULL, NULL, NULL, &logger), "backend");

    assert_int_equal(vmafx_backend_open_cpu(&zeroed, &(VmafxCpuOptions){ 0 }, NULL), 0);
    assert_int_equal(vmafx_backend_open_cpu(&backend, NULL, NULL), 0);
    assert_string_equal(vmafx_backend_describe(backend), vmafx_backend_describe(zeroed));
    vmafx_backend_close(&backend);
    assert_int_equal(vmafx_backend_open_auto(&backend, NULL, NULL, NULL), 0);
    assert_string_equal(vmafx_backend_describe(backend), vmafx_backend_describe(zeroed));
    vmafx_backend_close(&backend);
    vmafx_backend_close(&zeroed);

    /* The two calls succeed or fail together, depending on the machine. */
    ret = vmafx_backend_open_cuda(&zeroed, &(VmafxCudaOptions){ 0 }, NULL);
    assert_int_equal(vmafx_backend_open_cuda(&backend, NULL, NULL), ret);
    vmafx_backend_close(&backend);
    vmafx_backend_close(&zeroed);
}

static void opening_a_scorer_checks_every_member(void **state)
{
    VmafxScorerOptions options;
    VmafxScorer *scorer;
    FlatClip clip;

    flat_clip_open(&clip, "psnr", 1, 1);
    options = options_of(&clip);
    assert_refused(vmafx_scorer_open(NULL, &options, &logger), "scorer != NULL");
    assert_not_opened(scorer, vmafx_scorer_open(&scorer, NULL, &logger), "options != NULL");

#define assert_member_refused(member, value, message)                                              \
    do {                                                                                           \
        options = options_of(&clip);                                                               \
        options.member = value;                                                                    \
        assert_not_opened(scorer, vmafx_scorer_open(&scorer, &options, &logger), message);         \
    } while (0)

    assert_member_refused(backend, NULL, "options->backend");
    assert_member_refused(metrics, NULL, "options->metrics");
    assert_member_refused(distorted, (VmafxFormat){ 0 }, "0x0");
    assert_member_refused(reference, (VmafxFormat){ 0 }, "0x0");
    assert_member_refused(distorted.depth, 0, "pixel format");
    assert_member_refused(reference.nb_components, 4, "pixel format");
    assert_member_refused(reference.log2_chroma_w, -1, "pixel format");
    assert_member_refused(reference.components[0].plane, 4, "pixel format");
    assert_member_refused(reference.components[0].step, 0, "pixel format");
    assert_member_refused(scale, VMAFX_SCALE_NONE + 1, "scale");
    assert_member_refused(scale, -1, "scale");
    assert_member_refused(window, NAN, "window");
    flat_clip_close(&clip);
}

static void a_format_name_need_not_end(void **state)
{
    VmafxScorerOptions options;
    VmafxScorer *scorer;
    FlatClip clip;

    flat_clip_open(&clip, "psnr", 1, 1);
    options = options_of(&clip);
    memset(options.distorted.name, 'x', sizeof(options.distorted.name));
    assert_int_equal(vmafx_scorer_open(&scorer, &options, &logger), 0);
    assert_refused(vmafx_scorer_send(scorer, &(VmafxPair){ 0 }),
                   " xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    assert_null(strstr(last_message, "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"));
    vmafx_scorer_close(&scorer);

    options.distorted.depth = 0;
    assert_refused(vmafx_scorer_open(&scorer, &options, &logger),
                   "'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'");
    flat_clip_close(&clip);
}

static void a_refused_call_leaves_the_scorer_working(void **state)
{
    VmafxScores scores;
    VmafxPair pair;
    FlatClip clip;

    flat_clip_open(&clip, "psnr", 1, 1);
    pair = flat_pair(&clip, 1, 2);
    assert_int_equal(vmafx_scorer_send(NULL, &pair), -EINVAL);
    assert_int_equal(nb_held_pictures, 0);
    assert_int_equal(vmafx_scorer_send(NULL, NULL), -EINVAL);
    assert_refused(vmafx_scorer_send(clip.scorer, NULL), "pair");

    flat_clip_send(&clip, 10, 10);
    assert_int_equal(vmafx_scorer_receive(NULL, &scores, true), -EINVAL);
    assert_refused(vmafx_scorer_receive(clip.scorer, NULL, true), "scores");
    assert_int_equal(vmafx_scorer_receive(clip.scorer, &scores, true), 0);
    assert_near(scores.values[0], 60, 0);

    assert_string_equal(vmafx_scorer_metrics(clip.scorer, NULL)->name, "psnr_y");
    assert_null(vmafx_scorer_verdicts(clip.scorer, NULL));
    assert_near(vmafx_scorer_pool(clip.scorer, 0, (VmafxPool){ VMAFX_POOL_PERCENTILE, 5 }), 60, 0);
    assert_true(
        isnan(vmafx_scorer_pool(clip.scorer, 0, (VmafxPool){ VMAFX_POOL_PERCENTILE + 1, 5 })));
    assert_true(isnan(vmafx_scorer_pool(clip.scorer, -1, (VmafxPool){ 0 })));
    assert_true(isnan(vmafx_scorer_pool(clip.scorer, 1, (VmafxPool){ 0 })));
    assert_true(isnan(vmafx_scorer_worst_time(clip.scorer, -1)));
    assert_true(isnan(vmafx_scorer_worst_time(clip.scorer, 1)));
    flat_clip_close(&clip);
}

static void logs_check_their_arguments(void **state)
{
    const VmafxLogOptions options = { .path = VX_HAS_DRIVES ? "NUL" : "/dev/null",
                                      .format = "jsonl" };
    const char *const warnings[] = { "a warning", NULL };
    VmafxScores scores = { 0 };
    VmafxRunReport report;
    FlatClip clip;
    VmafxLog *log;

    assert_refused(vmafx_log_open(NULL, &options, &logger), "log != NULL");
    assert_not_opened(log, vmafx_log_open(&log, NULL, &logger), "options");
    assert_not_opened(log, vmafx_log_open(&log, &(VmafxLogOptions){ .dialect = 3 }, &logger),
                      "dialect");
    assert_not_opened(log, vmafx_log_open(&log, &(VmafxLogOptions){ .precision = -1 }, &logger),
                      "decimals");

    flat_clip_open(&clip, "psnr", 1, 1);
    assert_int_equal(vmafx_log_open(&log, &options, &logger), 0);
    assert_int_equal(vmafx_log_warn(NULL, clip.scorer, "text"), -EINVAL);
    assert_refused(vmafx_log_warn(log, NULL, "text"), "scorer");
    assert_refused(vmafx_log_warn(log, clip.scorer, NULL), "text");
    assert_int_equal(vmafx_log_add(NULL, clip.scorer, &scores), -EINVAL);
    assert_refused(vmafx_log_add(log, NULL, &scores), "scorer");
    assert_refused(vmafx_log_add(log, clip.scorer, NULL), "scores");
    assert_int_equal(vmafx_log_finish(NULL, clip.scorer, NULL), -EINVAL);
    assert_refused(vmafx_log_finish(log, NULL, NULL), "scorer");

    report = (VmafxRunReport){ .nb_warnings = 1 };
    assert_refused(vmafx_log_finish(log, clip.scorer, &report), "warnings != NULL");
    report = (VmafxRunReport){ .warnings = warnings, .nb_warnings = 2 };
    assert_refused(vmafx_log_finish(log, clip.scorer, &report), "warnings[i]");
    report.nb_warnings = -1;
    assert_refused(vmafx_log_finish(log, clip.scorer, &report), "nb_warnings");
    assert_int_equal(vmafx_log_finish(log, clip.scorer, NULL), 0);
    vmafx_log_close(&log);
    flat_clip_close(&clip);
}

int test_arguments(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closing_nothing_is_harmless),
        cmocka_unit_test(functions_without_a_status_give_empty_values),
        cmocka_unit_test(a_logger_and_its_callback_are_optional),
        cmocka_unit_test(parsers_check_their_arguments),
        cmocka_unit_test(backends_take_null_options_for_the_defaults),
        cmocka_unit_test(opening_a_scorer_checks_every_member),
        cmocka_unit_test(a_format_name_need_not_end),
        cmocka_unit_test(a_refused_call_leaves_the_scorer_working),
        cmocka_unit_test(logs_check_their_arguments),
    };

    return cmocka_run_group_tests_name("arguments", tests, NULL, NULL);
}
