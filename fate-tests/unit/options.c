/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <stdio.h>

#include "fate-tests/unit/unit.h"
#include "host/score/metrics.h"

#define TEXT_SIZE 256

static int describe_item(void *opaque, const VxItem *item, VxError *error)
{
    char *text = opaque;

    snprintf(text + strlen(text), TEXT_SIZE - strlen(text), "{%s", item->bare ? item->bare : "");
    for (int i = 0; i < item->nb_settings; i++)
        snprintf(text + strlen(text), TEXT_SIZE - strlen(text), "<%s><%s>", item->settings[i].key,
                 item->settings[i].value);
    return 0;
}

static void lists_follow_libvmafs_grammar(void **state)
{
    static const char *const cases[][2] = {
        { "a=1:b=2|c=3", "{<a><1><b><2>{<c><3>" },
        { "||a=1:| ", "{<a><1>" },
        { " a = x y ", "{<a><x y>" },
        { "a=1:b=2:a=3", "{<a><3><b><2>" },
        { "path=C\\:/m=1.json", "{<path><C:/m=1.json>" },
        { "name=' a:\\ '", "{<name>< a:\\ >" },
        { "ssim:scale=2|psnr", "{ssim<scale><2>{psnr" },
    };

    for (int i = 0; i < VX_COUNT(cases); i++) {
        char text[TEXT_SIZE] = "";
        VxError error;

        assert_int_equal(vx_for_each_item(cases[i][0], describe_item, text, &error), 0);
        assert_string_equal(text, cases[i][1]);
    }
}

static void assert_first_name(const char *features, const char *expected)
{
    VmafxMetrics *metrics;
    char name[VX_MAX_NAME];

    assert_int_equal(vmafx_metrics_parse(&metrics, NULL, features, &logger), 0);
    assert_int_equal(metrics->nb_requests, 1);
    vx_request_output_name(&metrics->requests[0], 0, name);
    assert_string_equal(name, expected);
    vmafx_metrics_free(&metrics);
}

static void options_give_suffixes(void **state)
{
    assert_first_name("vif:vif_enhn_gain_limit=100|name=vif:debug=true", "integer_vif_scale0");
    assert_first_name("vif:vif_skip_scale0=true:vif_enhn_gain_limit=1.0",
                      "integer_vif_scale0_egl_1_ssclz");
    assert_first_name("vif:egl=1.23456789|vif:egl=1.23457", "integer_vif_scale0_egl_1.23457");
}

static void bad_options_get_one_message(void **state)
{
    static const char *const cases[][3] = {
        { "", "", "nothing to measure" },
        { "", "sim", "unknown feature 'sim'" },
        { "", "scale=2", "needs a name" },
        { "", "ssim:psnr", "'psnr' has no value" },
        { "", "ssim:=1", "has no key" },
        { "", "ssim:name=psnr", "two features" },
        { "", "ssim:size=2", "no option 'size'" },
        { "", "ssim:scale=1.5", "whole number from 0 to 10" },
        { "", "vif:vif_enhn_gain_limit=0.5", "from 1 to 100" },
        { "", "vif:vif_enhn_gain_limit=nan", "from 1 to 100" },
        { "", "vif:vif_enhn_gain_limit=1,5", "from 1 to 100" },
        { "", "psnr:enable_mse=yes", "true or false" },
        { "", "ssim|ssim:enable_db=true", "different values of enable_db" },
        { "vmaf_v9", "", "'vmaf_v9': not a built-in model" },
        { "name=x", "", "needs a version or a path" },
        { "/nowhere/model.json", "", "cannot open it" },
        { "path=/", "", "Is a directory" },
        { "path=model.pkl", "", "pickled" },
    };

    for (int i = 0; i < VX_COUNT(cases); i++) {
        VmafxMetrics *metrics;

        nb_messages = 0;
        assert_true(vmafx_metrics_parse(&metrics, cases[i][0], cases[i][1], &logger) < 0);
        assert_null(metrics);
        assert_int_equal(nb_messages, 1);
        assert_contains(last_message, cases[i][2]);
    }
}

int test_options(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_follow_libvmafs_grammar),
        cmocka_unit_test(options_give_suffixes),
        cmocka_unit_test(bad_options_get_one_message),
    };

    return cmocka_run_group_tests_name("options", tests, NULL, NULL);
}
