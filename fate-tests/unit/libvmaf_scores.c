/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A libvmaf context as a table: when its values come, and how they are pooled and logged. */

#include <pthread.h>
#include <stdlib.h>

#include "fate-tests/unit/libvmaf_caller.h"
#include "host/util/files.h"

#define NB_FRAMES  12
#define NB_CALLERS 4

#define WIDE_MOTION3 "integer_motion3_mffw_mma"

static VmafContext *open_with_two_motions(unsigned nb_threads, VmafModel *model)
{
    VmafContext *context = caller_open(nb_threads, 0, WORDS("psnr"));

    assert_done(vmaf_use_features_from_model(context, model));
    assert_done(vmaf_use_feature(context, "motion",
                                 caller_options(WORDS("motion_five_frame_window", "true",
                                                      "motion_moving_average", "true"))));
    return context;
}

/* The value must be there if it is due, and be the one that a flushed context has. */
static void check_early(double early, double flushed, bool is_due)
{
    assert_int_equal(!isnan(early), is_due);
    if (is_due)
        assert_near(early, flushed, 0);
}

static void a_value_comes_as_soon_as_the_pairs_determine_it(void **state)
{
    VmafModel *model = caller_model("vmaf_v0.6.1", NULL);
    VmafContext *whole = open_with_two_motions(0, model);

    caller_send_clip(whole, NB_FRAMES);
    for (unsigned every = 1; every <= 5; every += 2) {
        VmafContext *live = open_with_two_motions(every - 1, model);

        for (unsigned count = 1; count <= NB_FRAMES; count++) {
            assert_done(caller_send(live, count - 1, count - 1));
            for (unsigned i = count + 1; count % every == 0 && i--;) {
                check_early(caller_value(live, "psnr_y", i), caller_value(whole, "psnr_y", i),
                            i < count);
                check_early(caller_value(live, MOTION_SAD, i), caller_value(whole, MOTION_SAD, i),
                            i < count);
                check_early(caller_score(live, model, i), caller_score(whole, model, i),
                            i + 1 < count);
                check_early(caller_value(live, WIDE_MOTION3, i),
                            caller_value(whole, WIDE_MOTION3, i), i + 1 < count && count > 2);
            }
        }
        assert_done(vmaf_read_pictures(live, NULL, NULL, 0));
        check_early(caller_score(live, model, NB_FRAMES - 1),
                    caller_score(whole, model, NB_FRAMES - 1), true);
        assert_fails(vmaf_read_pictures(live, NULL, NULL, 0));
        assert_fails(caller_send(live, 0, NB_FRAMES));
        assert_done(vmaf_close(live));
    }
    vmaf_model_destroy(model);
    assert_done(vmaf_close(whole));
}

static void indices_are_labels_that_subsampling_tests(void **state)
{
    static const unsigned indices[] = { 7, 4000000002u, 3, 100, 0 };
    VmafContext *plain = caller_open(0, 0, WORDS("psnr", "vif"));
    VmafContext *labelled = caller_open(2, 3, WORDS("psnr", "vif"));

    caller_send_clip(plain, 5);
    for (unsigned i = 0; i < 5; i++)
        assert_done(caller_send(labelled, i, indices[i]));
    assert_fails(caller_send(labelled, 9, 3));
    assert_fails(caller_send(labelled, 9, 100));
    for (unsigned i = 0; i < 5; i++) {
        check_early(caller_value(labelled, "psnr_cb", indices[i]),
                    caller_value(plain, "psnr_cb", i), true);
        check_early(caller_value(labelled, "VMAF_integer_feature_vif_scale0_score", indices[i]),
                    caller_value(plain, "integer_vif_scale0", i), indices[i] % 3 == 0);
    }
    assert_done(vmaf_close(plain));
    assert_done(vmaf_close(labelled));
}

static void a_late_request_applies_from_the_next_pair(void **state)
{
    VmafContext *early = caller_open(0, 0, WORDS("motion", "psnr"));
    VmafContext *late = caller_open(2, 0, WORDS("motion"));

    caller_send_clip(early, 4);
    for (unsigned i = 0; i < 4; i++) {
        if (i == 2)
            assert_done(vmaf_use_feature(late, "psnr", NULL));
        assert_done(caller_send(late, i, i));
    }
    assert_done(vmaf_read_pictures(late, NULL, NULL, 0));
    for (unsigned i = 0; i < 4; i++) {
        check_early(caller_value(late, MOTION2, i), caller_value(early, MOTION2, i), true);
        check_early(caller_value(late, "psnr_y", i), caller_value(early, "psnr_y", i), i >= 2);
    }
    assert_done(vmaf_close(early));
    assert_done(vmaf_close(late));
}

static void a_cell_is_written_once(void **state)
{
    VmafContext *context = caller_open(2, 0, WORDS("psnr"));

    assert_done(vmaf_import_feature_score(context, "psnr_cr", 5, 1));
    assert_done(caller_send(context, 0, 0));
    assert_fails(vmaf_import_feature_score(context, "psnr_y", 5, 0));
    assert_fails(caller_send(context, 1, 1));
    assert_done(caller_send(context, 2, 2));
    assert_done(vmaf_read_pictures(context, NULL, NULL, 0));
    assert_near(caller_value(context, "psnr_cr", 1), 5, 0);
    assert_true(caller_value(context, "psnr_y", 0) > 20);
    assert_done(vmaf_close(context));
}

static void a_model_predicts_from_imports(void **state)
{
    static const char *const inputs[] = { "adm2",       "motion2",    "vif_scale0",
                                          "vif_scale1", "vif_scale2", "vif_scale3" };
    VmafModel *model = caller_model("vmaf_v0.6.1", NULL);
    VmafContext *measured = caller_open(0, 0, WORDS("adm", "motion", "vif"));
    VmafContext *bare = caller_open(0, 0, NULL);

    caller_send_clip(measured, 3);
    for (size_t i = 0; i < sizeof(inputs) / sizeof(*inputs); i++) {
        char key[64];

        assert_true(isnan(caller_score(bare, model, ~0u)));
        snprintf(key, sizeof(key), "VMAF_integer_feature_%s_score", inputs[i]);
        assert_done(vmaf_import_feature_score(bare, key, caller_value(measured, key, 1), ~0u));
    }
    assert_true(isnan(caller_value(bare, "vmaf", ~0u)));
    assert_near(caller_score(bare, model, ~0u), caller_score(measured, model, 1), 0);
    assert_near(caller_value(bare, "vmaf", ~0u), caller_value(measured, "vmaf", 1), 0);
    vmaf_model_destroy(model);
    assert_done(vmaf_close(measured));
    assert_done(vmaf_close(bare));
}

static double pool(VmafContext *context, enum VmafPoolingMethod method, unsigned low, unsigned high)
{
    double value = NAN;

    vmaf_feature_score_pooled(context, "x", method, &value, low, high);
    return value;
}

static void pools_take_the_multiples_between_two_indices(void **state)
{
    VmafContext *context = caller_open(0, 3, NULL);

    for (unsigned i = 101; i--;)
        assert_done(vmaf_import_feature_score(context, "x", i, i));
    assert_near(pool(context, VMAF_POOL_METHOD_MIN, 1, 7), 3, 0);
    assert_near(pool(context, VMAF_POOL_METHOD_MAX, 0, 101), 99, 0);
    assert_near(pool(context, VMAF_POOL_METHOD_MEAN, 30, 66), 48, 0);
    assert_near(pool(context, VMAF_POOL_METHOD_HARMONIC_MEAN, 0, 3), 0.6, 1e-15);
    assert_true(isnan(pool(context, VMAF_POOL_METHOD_MEAN, 0, 102)));
    assert_true(isnan(pool(context, VMAF_POOL_METHOD_MEAN, 0, ~0u)));
    assert_true(isnan(pool(context, VMAF_POOL_METHOD_MEAN, 4, 5)));
    assert_true(isnan(pool(context, VMAF_POOL_METHOD_MEAN, 6, 3)));
    assert_true(isnan(pool(context, VMAF_POOL_METHOD_UNKNOWN, 0, 3)));
    assert_true(isnan(pool(context, VMAF_POOL_METHOD_NB, 0, 3)));
    assert_done(vmaf_close(context));
}

static const char *log_of(VmafContext *context, enum VmafOutputFormat format)
{
    static char text[4096];
    char path[VX_PATH_SIZE];
    FILE *file = vx_temporary_file(path, vx_temporary_root(), 0600);
    const int ret = vmaf_write_output(context, path, format);

    assert_non_null(file);
    text[fread(text, 1, sizeof(text) - 1, file)] = 0;
    fclose(file);
    vx_unlink(path);
    assert_done(ret);
    return text;
}

static void a_log_shows_the_table_with_its_gaps(void **state)
{
    VmafContext *context = caller_open(0, 2, NULL);

    assert_contains(log_of(context, VMAF_OUTPUT_FORMAT_JSON),
                    "\"fps\": null,\n  \"frames\": [\n  ],");
    assert_done(vmaf_import_feature_score(context, "VMAF_feature_adm2_score", 1, 2));
    assert_done(vmaf_import_feature_score(context, "Cambi_feature_cambi_score", 2, 0));
    assert_done(vmaf_import_feature_score(context, "cambi", 4, 2));
    assert_done(vmaf_import_feature_score(context, "cambi", 9, 3));
    assert_done(vmaf_import_feature_score(context, "adm2", 5, 3000000000u));
    caller_send_clip(context, 3);

    assert_string_equal(
        log_of(context, VMAF_OUTPUT_FORMAT_CSV),
        "Frame,adm2,cambi,\n0,,2.000000,\n2,1.000000,4.000000,\n3000000000,5.000000,\n");
    assert_contains(log_of(context, VMAF_OUTPUT_FORMAT_SUB), "{0}{1}frame: 0|cambi: 2.000000|\n");
    assert_contains(
        log_of(context, VMAF_OUTPUT_FORMAT_XML),
        "  <pooled_metrics>\n    <metric name=\"adm2\" />\n"
        "    <metric name=\"cambi\" min=\"2.000000\" max=\"4.000000\" mean=\"3.000000\" "
        "harmonic_mean=\"2.750000\" />\n  </pooled_metrics>\n  <aggregate_metrics />\n</VMAF>\n");
    assert_contains(log_of(context, VMAF_OUTPUT_FORMAT_JSON), "\"adm2\": {\n    },");
    assert_contains(log_of(context, VMAF_OUTPUT_FORMAT_JSON), "\"aggregate_metrics\": {\n  }\n}\n");
    assert_fails(vmaf_write_output(context, "/dev/null", VMAF_OUTPUT_FORMAT_NONE));
    assert_fails(vmaf_write_output(context, "/dev/full", VMAF_OUTPUT_FORMAT_CSV));
    assert_done(vmaf_close(context));
}

/* At an odd size, the last pixels take the nearest chroma, as if it had been repeated in 4:4:4. */
static void ciede_stays_within_chroma_that_is_rounded_down(void **state)
{
    VmafContext *odd = caller_open(0, 0, WORDS("ciede")), *full = caller_open(0, 0, WORDS("ciede"));
    VmafPicture halved[2], whole[2];

    for (int i = 0; i < 2; i++) {
        assert_done(vmaf_picture_alloc(&halved[i], VMAF_PIX_FMT_YUV420P, 8, 65, 7));
        assert_done(vmaf_picture_alloc(&whole[i], VMAF_PIX_FMT_YUV444P, 8, 65, 7));
        caller_draw(&halved[i], 0, i);
        caller_draw(&whole[i], 0, i);
        for (int plane = 1; plane < 3; plane++)
            for (int y = 0; y < 7; y++)
                for (int x = 0; x < 65; x++)
                    ((uint8_t *)whole[i].data[plane])[y * 96 + x] =
                        ((uint8_t *)halved[i].data[plane])[(y - y / 6) / 2 * 32 + (x - x / 64) / 2];
    }
    assert_done(vmaf_read_pictures(odd, &halved[0], &halved[1], 0));
    assert_done(vmaf_read_pictures(full, &whole[0], &whole[1], 0));
    assert_near(caller_value(odd, "ciede2000", 0), caller_value(full, "ciede2000", 0), 0);
    assert_done(vmaf_close(odd));
    assert_done(vmaf_close(full));
}

typedef struct Caller {
    pthread_t thread;
    VmafContext *own, *shared;
    VmafModel *model;
    double scores[NB_FRAMES], seen[NB_FRAMES];
} Caller;

/* Sends a clip to its own context, and reads the shared one, which another thread is feeding. */
static void *call(void *argument)
{
    Caller *caller = argument;

    for (unsigned i = 0; i <= NB_FRAMES && !caller_send(caller->own, i, i); i++) {
        if (!i)
            continue;
        caller->scores[i - 1] = caller_score(caller->own, caller->model, i - 1);
        caller->seen[i - 1] = caller_score(caller->shared, caller->model, i - 1);
    }
    return NULL;
}

static void contexts_and_readers_work_at_once(void **state)
{
    VmafModel *model = caller_model("vmaf_v0.6.1", NULL);
    VmafContext *shared = open_with_two_motions(0, model);
    Caller callers[NB_CALLERS];

    for (int i = 0; i < NB_CALLERS; i++) {
        callers[i] = (Caller){ .own = open_with_two_motions(i, model), shared, model };
        assert_done(pthread_create(&callers[i].thread, NULL, call, &callers[i]));
    }
    caller_send_clip(shared, NB_FRAMES + 1);
    for (int i = 0; i < NB_CALLERS; i++)
        pthread_join(callers[i].thread, NULL);
    for (const Caller *caller = callers; caller < callers + NB_CALLERS; caller++) {
        for (unsigned i = 0; i < NB_FRAMES; i++) {
            assert_near(caller->scores[i], caller_score(shared, model, i), 0);
            assert_true(isnan(caller->seen[i]) || caller->seen[i] == caller->scores[i]);
        }
        assert_done(vmaf_close(caller->own));
    }
    vmaf_model_destroy(model);
    assert_done(vmaf_close(shared));
}

int test_libvmaf_scores(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_comes_as_soon_as_the_pairs_determine_it),
        cmocka_unit_test(indices_are_labels_that_subsampling_tests),
        cmocka_unit_test(a_late_request_applies_from_the_next_pair),
        cmocka_unit_test(a_cell_is_written_once),
        cmocka_unit_test(a_model_predicts_from_imports),
        cmocka_unit_test(pools_take_the_multiples_between_two_indices),
        cmocka_unit_test(a_log_shows_the_table_with_its_gaps),
        cmocka_unit_test(ciede_stays_within_chroma_that_is_rounded_down),
        cmocka_unit_test(contexts_and_readers_work_at_once),
    };

    return cmocka_run_group_tests_name("libvmaf's scores", tests, NULL, NULL);
}
