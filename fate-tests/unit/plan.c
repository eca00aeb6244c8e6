/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/plan.h"

#include "fate-tests/unit/unit.h"
#include "kernels/cambi/cambi_pass.h"

static void open_plan(VxPlan *plan, VmafxMetrics **metrics, const char *models,
                      const char *features)
{
    const VmafxFormat format = { "yuv420p", 1920, 1080,
                                 8,         0,    3,
                                 1,         1,    { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } };
    VxError error;

    assert_int_equal(vmafx_metrics_parse(metrics, models, features, &logger), 0);
    *plan = (VxPlan){ 0 };
    if (vx_plan_init(
            plan,
            &(VmafxScorerOptions){ .metrics = *metrics, .distorted = format, .reference = format },
            NULL, 0, &error) < 0)
        fail_msg("%s", error.text);
}

static void close_plan(VxPlan *plan, VmafxMetrics **metrics)
{
    vx_plan_free(plan);
    vmafx_metrics_free(metrics);
}

static int count_passes(const VxPlan *plan, const char *feature)
{
    int count = 0;

    for (int i = 0; i < plan->nb_passes; i++)
        count += !strcmp(plan->passes[i].feature->name, feature);
    return count;
}

static void models_and_features_share_their_passes(void **state)
{
    VmafxMetrics *metrics;
    VxPlan plan;

    if (!vmafx_builtin_model(0))
        skip();
    open_plan(
        &plan, &metrics,
        "vmaf_v0.6.1|vmaf_v0.6.1neg|vmaf_v1.0.16_3d0h|vmaf_v1.0.16_5d0h|vmaf_v1.0.16_1d5h_2160|"
        "vmaf_v1.0.16_3d0h_2160|vmaf_v1.0.16_hfr_3d0h",
        "speed_chroma|cambi:hrs=1080:vlt=0.06:full_ref=true");
    assert_int_equal(count_passes(&plan, "vif"), 1);
    assert_int_equal(count_passes(&plan, "adm"), 1);
    assert_int_equal(count_passes(&plan, "cambi"), 1);
    assert_int_equal(count_passes(&plan, "motion"), 2);       /* one for each lag */
    assert_int_equal(count_passes(&plan, "speed_chroma"), 3); /* one for each prescaling */
    close_plan(&plan, &metrics);
}

/* The highest level from which a step counts. */
static int bright_limit(const VxPass *pass, int step)
{
    const CambiSetup *setup = &((const CambiPass *)pass->priv)->setup;
    int key = setup->nb_keys;

    while (key > 0 && !(((const CambiTables *)pass->tables)->steps[key] >> (step - 1) & 1))
        key--;
    return setup->lowest + key;
}

static void cambi_has_the_tables_of_libvmaf(void **state)
{
    static const int limits[][4] = { { 178, 305, 432, 559 }, { 233, 1023, 1023, 1023 } };
    VmafxMetrics *metrics;
    int64_t sum = 0;
    VxPlan plan;

    open_plan(&plan, &metrics, NULL, "cambi|cambi:eotf=pq");
    for (int i = 0; i < 8; i++)
        assert_int_equal(bright_limit(&plan.passes[i / 4], i % 4 + 1), limits[i / 4][i % 4]);
    for (int i = 1; i <= 65 * 65; i++) {
        int32_t bits;

        memcpy(&bits, &((const CambiTables *)plan.passes->tables)->reciprocals[i], sizeof(bits));
        sum += bits;
    }
    assert_int_equal(sum, 4123354009987);
    close_plan(&plan, &metrics);
}

int test_plan(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_and_features_share_their_passes),
        cmocka_unit_test(cambi_has_the_tables_of_libvmaf),
    };

    return cmocka_run_group_tests_name("plan", tests, NULL, NULL);
}
