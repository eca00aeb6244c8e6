/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The parsers that we wrote, as one target for libFuzzer and for the seeded tests. */

#include "fate-tests/fuzz/parsers.h"

#include <stdlib.h>
#include <string.h>

#include "host/util/message.h"
#include "host/score/plan.h"

static int try_model(const char *text, size_t size, VxError *error)
{
    static const double inputs[VX_MAX_MODEL_INPUTS] = { 0.5, 30 };
    VxModel model = { 0 };
    const int ret = vx_model_parse(&model, text, size, error);

    if (ret >= 0)
        vx_model_adjust(&model, vx_model_regress(&model, inputs));
    vx_model_free(&model);
    return ret;
}

static int try_svr(const char *text, VxError *error)
{
    VxSvr svr = { 0 };
    const int ret = vx_svr_parse(&svr, text, 2, error);

    if (ret >= 0)
        vx_svr_predict(&svr, (const double[]){ 0.5, 0.25 });
    vx_svr_free(&svr);
    return ret;
}

static int try_metrics(const char *models, const char *features, VmafxDialect dialect,
                       VxError *error)
{
    const VmafxFormat format = { "yuv420p", 320, 240,
                                 8,         0,   3,
                                 1,         1,   { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } };
    const VmafxLogger keeper = vx_error_keeper(error);
    VmafxMetrics *metrics;
    VxPlan plan = { 0 };
    int ret;

    if (models && strchr(models, '/'))
        return vx_fail(error, "a path could name anything on this machine");
    if ((ret = vmafx_metrics_parse_as(&metrics, dialect, models, features, &keeper)) < 0)
        return ret;
    ret = vx_plan_init(
        &plan,
        &(VmafxScorerOptions){ .metrics = metrics, .distorted = format, .reference = format }, NULL,
        0, error);
    vx_plan_free(&plan);
    vmafx_metrics_free(&metrics);
    return ret;
}

static int try_gates(const char *text, VxError *error)
{
    const VmafxLogger keeper = vx_error_keeper(error);
    VmafxGates *gates;
    const int ret = vmafx_gates_parse(&gates, text, (const char *[]){ "360p", "a/b" }, 2, &keeper);

    vmafx_gates_free(&gates);
    return ret;
}

bool fuzz_parser(const char *input, size_t size)
{
    char *text = size ? strndup(input + 1, size - 1) : NULL;
    const VmafxDialect dialect = size % 2 ? VMAFX_DIALECT_OWN : VMAFX_DIALECT_LIBVMAF_CUDA;
    VxError error = { 0 };
    int ret;

    if (!text)
        return false;
    if (*input == '0')
        ret = try_model(input + 1, size - 1, &error);
    else if (*input == '1')
        ret = try_svr(text, &error);
    else if (*input == '2')
        ret = try_metrics(text, NULL, dialect, &error);
    else if (*input == '3')
        ret = try_metrics(NULL, text, dialect, &error);
    else
        ret = try_gates(text, &error);
    free(text);
    if (ret < 0 && !*error.text)
        abort();
    return ret >= 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_parser((const char *)data, size);
    return 0;
}
