/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libvmaf's types, pictures, dictionaries and models, and who owns them. */

#include "fate-tests/unit/libvmaf_caller.h"

#define YUV420 VMAF_PIX_FMT_YUV420P

static void structs_have_libvmafs_layout(void **state)
{
    VmafModel *model;

    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(sizeof(VmafConfiguration), 32);
    assert_int_equal(offsetof(VmafConfiguration, cpumask), 16);
    assert_int_equal(sizeof(VmafPicture), 96);
    assert_int_equal(offsetof(VmafPicture, stride), 32);
    assert_int_equal(offsetof(VmafPicture, ref), 80);
    assert_int_equal(sizeof(VmafModelConfig), 16);
    assert_int_equal(offsetof(VmafModelCollectionScore, bootstrap.ci.p95.hi), 32);
    assert_int_equal(offsetof(VmafPictureConfiguration, pic_cnt), 16);
    assert_int_equal(offsetof(VmafCudaPictureConfiguration, pic_prealloc_method), 16);

    model = caller_model("vmaf_v0.6.1", "mine");
    assert_null(((char **)model)[0]);
    assert_string_equal(((char **)model)[1], "mine");
    vmaf_model_destroy(model);
}

static void pictures_are_padded_rounded_down_and_cleared(void **state)
{
    static const VmafPicture zeroed;
    const size_t size = 192 * 49 + 2 * 64 * 24;
    VmafPicture picture;

    for (int round = 0; round < 2; round++) {
        assert_done(vmaf_picture_alloc(&picture, YUV420, 10, 65, 49));
        assert_true(picture.w[1] == 32 && picture.h[2] == 24);
        assert_true(picture.stride[0] == 192 && picture.stride[1] == 64);
        assert_int_equal((uintptr_t)picture.data[0] % 32, 0);
        assert_ptr_equal(picture.data[2], (char *)picture.data[0] + size - 64 * 24);
        for (size_t i = 0; i < size; i++)
            assert_int_equal(((uint8_t *)picture.data[0])[i]++, 0);
        assert_done(vmaf_picture_unref(&picture));
        assert_memory_equal(&picture, &zeroed, sizeof(zeroed));
        assert_fails(vmaf_picture_unref(&picture));
    }
    assert_done(vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV400P, 8, 0, 7));
    assert_true(!picture.data[1] && !picture.h[1] && !picture.stride[2]);
    assert_done(vmaf_picture_unref(&picture));

    assert_fails(vmaf_picture_alloc(&picture, 5, 8, 8, 8));
    assert_fails(vmaf_picture_alloc(&picture, YUV420, 17, 8, 8));
    assert_int_equal(vmaf_picture_alloc(&picture, YUV420, 16, ~0u, ~0u), -ENOMEM);
}

static void a_pool_grows_and_its_pictures_outlive_the_context(void **state)
{
    VmafPictureConfiguration config = { { CALLER_WIDTH, CALLER_HEIGHT, 8, YUV420 }, 0 };
    VmafContext *context = caller_open(2, 0, WORDS("motion"));
    VmafPicture pictures[9];
    const void *memory;

    assert_fails(vmaf_fetch_preallocated_picture(context, pictures));
    assert_fails(vmaf_preallocate_pictures(context, config));
    config.pic_cnt = 1;
    assert_done(vmaf_preallocate_pictures(context, config));
    for (int i = 0; i < 9; i++)
        assert_done(vmaf_fetch_preallocated_picture(context, &pictures[i]));
    memory = pictures[8].data[0];
    assert_done(vmaf_picture_unref(&pictures[8]));
    assert_done(vmaf_fetch_preallocated_picture(context, &pictures[8]));
    assert_ptr_equal(pictures[8].data[0], memory);

    assert_done(vmaf_read_pictures(context, &pictures[0], &pictures[1], 0));
    assert_done(vmaf_close(context));
    for (int i = 2; i < 9; i++) {
        caller_draw(&pictures[i], 0, false);
        assert_done(vmaf_picture_unref(&pictures[i]));
    }
}

static void a_refused_pair_leaves_the_context_usable(void **state)
{
    VmafContext *context = caller_open(2, 0, WORDS("psnr", "adm"));
    VmafPicture good, deep, tiny, by_hand;

    assert_done(vmaf_picture_alloc(&good, YUV420, 8, CALLER_WIDTH, CALLER_HEIGHT));
    assert_done(vmaf_picture_alloc(&deep, YUV420, 10, CALLER_WIDTH, CALLER_HEIGHT));
    assert_done(vmaf_picture_alloc(&tiny, YUV420, 8, 8, 8));
    by_hand = good;
    by_hand.priv = by_hand.ref = NULL;

    assert_fails(vmaf_read_pictures(context, &tiny, &tiny, 0)); /* too small for ADM */
    assert_fails(vmaf_read_pictures(context, &good, &deep, 0));
    assert_fails(vmaf_read_pictures(context, &good, &by_hand, 0));
    assert_fails(vmaf_read_pictures(context, &good, NULL, 0));
    assert_done(caller_send(context, 0, 0));
    assert_fails(vmaf_read_pictures(context, &deep, &deep, 1));
    good.stride[0] = 1;
    assert_fails(vmaf_read_pictures(context, &good, &good, 1));
    good.stride[0] = CALLER_WIDTH;
    assert_done(vmaf_read_pictures(context, &good, &good, 1));

    assert_near(caller_value(context, "psnr_y", 1), 60, 0);
    assert_done(vmaf_picture_unref(&deep));
    assert_done(vmaf_picture_unref(&tiny));
    assert_done(vmaf_close(context));
}

static void a_refused_dictionary_stays_the_callers(void **state)
{
    static const char *const cases[][3] = {
        { "ssim", "scale", "1" },           { "float_vif", "debug", "true" },
        { "psnr", "enable_mse", "1" },      { "psnr", "enable_mse", "True" },
        { "cambi", "window_size", "many" }, { "cambi", "window_size", "3" },
    };
    VmafContext *context = caller_open(0, 0, NULL);

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        VmafFeatureDictionary *options = caller_options(WORDS(cases[i][1], cases[i][2]));

        assert_fails(vmaf_use_feature(context, cases[i][0], options));
        assert_done(vmaf_feature_dictionary_free(&options));
        assert_null(options);
    }
    assert_fails(vmaf_use_feature(context, NULL, NULL));
    assert_done(vmaf_close(context));
}

static void options_are_read_as_libvmaf_reads_them(void **state)
{
    VmafContext *context = caller_open(0, 0, WORDS("null", "psnr"));

    assert_done(vmaf_use_feature(context, "psnr", caller_options(WORDS("enable_mse", "true"))));
    assert_done(
        vmaf_use_feature(context, "adm_cuda",
                         caller_options(WORDS("adm_ref_display_height", "0", "unknown", "x", "egl",
                                              "2", "adm_ref_display_height", "2160.9p",
                                              "adm_norm_view_dist", "3.2345678"))));
    caller_send_clip(context, 1);
    assert_true(caller_value(context, "integer_adm2_nvd_3.23457_rdh_2160", 0) > 0);
    assert_true(isnan(caller_value(context, "mse_y", 0))); /* the first request has won */
    assert_done(vmaf_close(context));
}

static void a_bad_overload_fails_only_while_it_stands(void **state)
{
    VmafModel *model = caller_model("vmaf_v0.6.1", NULL);
    VmafModel *neg = caller_model("vmaf_v0.6.1neg", "neg");
    VmafContext *context = caller_open(0, 0, NULL);

    assert_done(vmaf_model_feature_overload(model, "adm",
                                            caller_options(WORDS("adm_enhn_gain_limit", "0"))));
    assert_done(vmaf_model_feature_overload(model, "vif",
                                            caller_options(WORDS("vif_enhn_gain_limit", "1"))));
    assert_fails(vmaf_use_features_from_model(context, model));
    assert_done(vmaf_model_feature_overload(model, "adm",
                                            caller_options(WORDS("adm_enhn_gain_limit", "1"))));
    assert_done(vmaf_model_feature_overload(model, "float_motion",
                                            caller_options(WORDS("motion_force_zero", "1"))));
    assert_done(vmaf_use_features_from_model(context, model));
    caller_send_clip(context, 3);
    assert_near(caller_score(context, model, 1), caller_score(context, neg, 1), 0);

    assert_done(vmaf_model_feature_overload(model, "adm",
                                            caller_options(WORDS("adm_enhn_gain_limit", "2"))));
    assert_true(isnan(caller_score(context, model, 2)));
    vmaf_model_destroy(model);
    vmaf_model_destroy(neg);
    assert_done(vmaf_close(context));
}

static void each_loader_takes_one_kind(void **state)
{
    VmafModelConfig config = { "b", VMAF_MODEL_FLAGS_DEFAULT };
    VmafContext *context = caller_open(0, 0, NULL);
    VmafModelCollection *collection = NULL;
    VmafModelCollectionScore first, again;
    VmafModel *model = NULL;

    assert_fails(vmaf_model_collection_load(&model, &collection, &config, "vmaf_v0.6.1"));
    assert_fails(vmaf_model_load(&model, &config, "vmaf_b_v0.6.3"));
    assert_fails(vmaf_model_load(&model, NULL, "vmaf_v0.6.1"));
    assert_fails(vmaf_model_load_from_path(&model, &config, "vmaf_v0.6.1"));
    assert_true(!model && !collection);
    if (vmaf_model_collection_load(&model, &collection, &config, "vmaf_b_v0.6.3")) {
        vmaf_close(context);
        skip(); /* not every source of the models has this one */
    }

    assert_done(vmaf_use_features_from_model_collection(context, collection));
    caller_send_clip(context, 2);
    assert_done(vmaf_score_at_index_model_collection(context, collection, &first, 1));
    assert_done(vmaf_score_pooled_model_collection(context, collection, VMAF_POOL_METHOD_MAX,
                                                   &again, 1, 1));
    assert_int_equal(again.type, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
    assert_memory_equal(&first.bootstrap, &again.bootstrap, sizeof(first.bootstrap));
    assert_near(caller_value(context, "b_ci_p95_lo", 1), first.bootstrap.ci.p95.lo, 0);
    assert_true(caller_value(context, "b_0020", 1) > 0 && isnan(caller_value(context, "b", 1)));
    vmaf_model_destroy(model);
    vmaf_model_collection_destroy(collection);
    assert_done(vmaf_close(context));
}

static void cuda_pictures_need_a_state(void **state)
{
    VmafContext *context = caller_open(0, 0, NULL);
    const VmafCudaPictureConfiguration config = { { 64, 64, 8, YUV420 },
                                                  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST };
    VmafPicture picture;

    assert_fails(vmaf_cuda_import_state(context, NULL));
    assert_fails(vmaf_cuda_preallocate_pictures(context, config));
    assert_fails(vmaf_cuda_fetch_preallocated_picture(context, &picture));
    assert_done(vmaf_close(context));
}

int test_libvmaf_objects(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_have_libvmafs_layout),
        cmocka_unit_test(pictures_are_padded_rounded_down_and_cleared),
        cmocka_unit_test(a_pool_grows_and_its_pictures_outlive_the_context),
        cmocka_unit_test(a_refused_pair_leaves_the_context_usable),
        cmocka_unit_test(a_refused_dictionary_stays_the_callers),
        cmocka_unit_test(options_are_read_as_libvmaf_reads_them),
        cmocka_unit_test(a_bad_overload_fails_only_while_it_stands),
        cmocka_unit_test(each_loader_takes_one_kind),
        cmocka_unit_test(cuda_pictures_need_a_state),
    };

    vmaf_close(caller_open(0, 0, NULL)); /* which mutes the library */
    return cmocka_run_group_tests_name("libvmaf's objects", tests, NULL, NULL);
}
