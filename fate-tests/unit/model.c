/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/model/model.h"

#include <math.h>
#include <stdio.h>

#include "fate-tests/unit/unit.h"

#define SVR(header, vectors) "'model': 'svm_type nu_svr\\nrho 0\\n" header "\\nSV\\n" vectors "'"
#define TRANSFORM(members)   "'score_transform': { 'enabled': true, " members " }"

/* A model whose score is its first input, with some members replaced. Quotes are written as '. */
static int parse(VxModel *model, const char *members, VxError *error)
{
    char json[2048];

    snprintf(json, sizeof(json),
             "\xef\xbb\xbf{ 'model_dict': { 'feature_names': ['psnr_y', 'psnr_cb'],\r\n"
             "'norm_type': 'none', " SVR("kernel_type linear\\ntotal_sv 1", "1 1:1") ", %s } }",
             members);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    memset(model, 0, sizeof(*model));
    return vx_model_parse(model, json, strlen(json), error);
}

static double predict(const char *members, double first, double second)
{
    VxModel model;
    VxError error;
    double score;

    if (parse(&model, members, &error) < 0)
        fail_msg("%s", error.text);
    score = vx_model_adjust(&model, vx_model_regress(&model, (const double[]){ first, second }));
    vx_model_free(&model);
    return score;
}

static void regressions_of_each_kernel(void **state)
{
    assert_near(
        predict(SVR("kernel_type rbf\\ngamma 0.5\\ntotal_sv 2", "2 2:1 \\r\\n-1 1:3 2:2\\n"), 1, 2),
        2 * exp(-1) - exp(-2), 1e-15);
    assert_near(predict(SVR("kernel_type polynomial\\ngamma 2\\ncoef0 1\\ndegree 3\\ntotal_sv 1",
                            "1 1:1 2:1"),
                        1, 2),
                343, 0);
    assert_near(
        predict(SVR("kernel_type sigmoid\\ngamma 2\\ncoef0 -3\\ntotal_sv 1", "1 2:1"), 1, 2),
        tanh(1), 1e-15);
}

static void scores_are_rescaled_and_clipped(void **state)
{
    assert_near(predict("'norm_type': 'linear_rescale', 'slopes': [0.5, 2, 1], "
                        "'intercepts': [1, 3, 0]",
                        10, 0),
                44, 0);
    assert_near(predict("'score_clip': [0, 100]", 101, 0), 100, 0);
    assert_near(predict("'score_clip': [0, 100]", -1, 0), 0, 0);
    assert_true(isnan(predict("'score_clip': [0, 100]", NAN, 0)));
}

static void transforms(void **state)
{
    const char *knots = TRANSFORM("'knots': [[0, 0], [10, 20], [20, 25]]");

    assert_near(predict("'score_transform': { 'p0': 5 }", 3, 0), 3, 0);
    assert_near(predict(TRANSFORM("'p0': 1, 'p1': null, 'p2': 2"), 3, 0), 19, 0);
    assert_near(predict(TRANSFORM("'p1': 2, 'out_lte_in': 'true'"), 3, 0), 3, 0);
    assert_near(predict(TRANSFORM("'p1': 0.5, 'out_gte_in': 'true'"), 3, 0), 3, 0);
    assert_near(predict(knots, -1, 0), -2, 0);
    assert_near(predict(knots, 5, 0), 10, 0);
    assert_near(predict(knots, 30, 0), 30, 0);
}

static void only_an_exact_zero_of_chroma_is_corrected(void **state)
{
    const char *members = "'feature_names': ['Speed_chroma_feature_speed_chroma_uv_score', "
                          "'VMAF_integer_feature_adm3_score'], 'chroma_correction_parameter': 120";

    assert_near(predict(members, 0, 0.75), 30, 0);
    assert_near(predict(members, 1e-9, 0.75), 1e-9, 0);
}

static void statistics_of_a_collection(void **state)
{
    VxModel members[5] = {
        { .transform = { .enabled = true, .has_polynomial = true, .polynomial = { 1, 2 } } }
    };
    const VxModel model = { .members = members, .nb_members = VX_COUNT(members) };
    double out[VX_NB_STATISTICS];

    vx_model_statistics(&model, (double[]){ 30, 10, 50, 20, 40 }, out);
    assert_near(out[VX_BAGGING], 61, 1e-12);
    assert_near(out[VX_DEVIATION], 2 * sqrt(200), 1e-9);
    assert_near(out[VX_INTERVAL_LOW], 23, 1e-12);
    assert_near(out[VX_INTERVAL_HIGH], 99, 1e-12);
}

static void faulty_collections_are_refused(void **state)
{
    static const char *const cases[][2] = {
        { "{ \"0\": {} }", "2 to 1000 members" },
        { "{ \"0\": {}, \"1\": {} }", "member 0: it has no model_dict" },
    };

    for (int i = 0; i < VX_COUNT(cases); i++) {
        VxModel model = { 0 };
        VxError error;

        assert_true(vx_model_parse(&model, cases[i][0], strlen(cases[i][0]), &error) < 0);
        assert_contains(error.text, cases[i][1]);
        vx_model_free(&model);
    }
}

static void faulty_files_are_refused(void **state)
{
    static const char *const cases[][2] = {
        { "'a': }", "not JSON: line 2" },
        { "'model_type': 'RANDOMFOREST'", "model_type" },
        { "'feature_names': []", "1 to 64" },
        { "'feature_names': ['VMAF_feature_adm2_score']", "floating-point feature" },
        { "'feature_names': ['VMAF_feature_adm2_score']", "'VMAF_integer_feature_adm2_score'" },
        { "'feature_names': ['VMAF_feature_adm_scale1_score']", "such as 'integer_adm_scale1'" },
        { "'feature_names': ['VMAF_feature_ansnr_score']", "which vmafx does not have" },
        { "'feature_names': ['psnr_y', 'niqe']", "'niqe'" },
        { "'feature_names': ['Speed_temporal_feature_speed_temporal_score']", "speed_temporal" },
        { "'chroma_correction_parameter': 0", "other than 0" },
        { "'chroma_correction_parameter': 120", "one speed_chroma feature, not 0" },
        { "'feature_opts_dicts': [{}]", "one entry per feature" },
        { "'feature_opts_dicts': [{}, { 'gain': 1 }]", "no option 'gain'" },
        { "'norm_type': null", "norm_type" },
        { "'norm_type': 'linear_rescale', 'slopes': [1, 1], 'intercepts': [0, 0]", "3 numbers" },
        { "'norm_type': 'linear_rescale', 'slopes': [0, 1, 1], 'intercepts': [0, 0, 0]", "is 0" },
        { "'score_clip': [100, 0]", "score_clip" },
        { TRANSFORM("'out_lte_in': true"), "out_lte_in" },
        { TRANSFORM("'knots': [[1, 1], [1, 2]]"), "must rise" },
        { "'model': 7", "no 'model' text" },
        { "'model': 'svm_type c_svc\\nSV'", "svm_type" },
        { SVR("kernel_type rbf\\ntotal_sv 1", "1 1:1"), "gamma is missing" },
        { SVR("kernel_type linear\\ntotal_sv 2", "1 1:1"), "total_sv" },
        { SVR("kernel_type linear\\ntotal_sv 1", "1 1:1\\n1 1:1"), "total_sv" },
        { SVR("kernel_type linear\\ntotal_sv 1", "1 3:1"), "support vector 1" },
        { SVR("kernel_type linear\\ntotal_sv 1", "1 2:1 1:1"), "support vector 1" },
        { SVR("kernel_type linear\\ntotal_sv 2", "1 1:\\n1 1:1"), "support vector 1" },
    };

    for (int i = 0; i < VX_COUNT(cases); i++) {
        VxModel model;
        VxError error;

        assert_true(parse(&model, cases[i][0], &error) < 0);
        assert_contains(error.text, cases[i][1]);
        vx_model_free(&model);
    }
}

int test_model(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regressions_of_each_kernel),
        cmocka_unit_test(scores_are_rescaled_and_clipped),
        cmocka_unit_test(transforms),
        cmocka_unit_test(only_an_exact_zero_of_chroma_is_corrected),
        cmocka_unit_test(statistics_of_a_collection),
        cmocka_unit_test(faulty_collections_are_refused),
        cmocka_unit_test(faulty_files_are_refused),
    };

    return cmocka_run_group_tests_name("model", tests, NULL, NULL);
}
