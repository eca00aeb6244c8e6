/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a context is to measure: the features that callers name, and those that models read. */

#include <string.h>

#include "host/libvmaf/context.h"
#include "host/libvmaf/dictionary.h"
#include "host/libvmaf/messages.h"
#include "host/libvmaf/model.h"

/* A picture that the feature cannot take at all is refused here too, for that reason. */
static int check_luma_only(VxRequest *request, const VmafxFormat *format, VxError *error)
{
    const char *name = request->feature->name;
    const VmafxMetrics metrics = { .requests = request, .nb_requests = 1 };
    const VmafxScorerOptions options = { &metrics, .distorted = *format, .reference = *format };
    VxPlan plan = { 0 };
    int ret = vx_plan_init(&plan, &options, NULL, 0, error);

    if (ret >= 0 && plan.passes->nb_planes > 1)
        ret = vx_fail(error,
                      "%s reads chroma, but libvmaf_cuda copies only luma into device pictures; "
                      "%suse the libvmaf filter on software frames",
                      name, !strcmp(name, "psnr") ? "set enable_chroma=false, or " : "");
    vx_plan_free(&plan);
    return ret;
}

int vx_context_require_luma(VmafContext *context, const VmafxFormat *format, VxError *error)
{
    for (; context->nb_luma_only < context->requested.nb_requests; context->nb_luma_only++) {
        const int ret =
            check_luma_only(&context->requested.requests[context->nb_luma_only], format, error);

        if (ret < 0)
            return ret;
    }
    return 0;
}

static void warn_of_lost_options(const VxRequest *first, const VxRequest *later)
{
    const VxFeature *feature = first->feature;

    for (int i = 0; later->by_user && i < feature->nb_options; i++)
        if (later->options[i] != first->options[i])
            vx_message(&vx_libvmaf_logger, VMAFX_WARNING,
                       "%s is requested twice with different values of %s; the first one counts",
                       feature->name, feature->options[i].name);
}

static int add_request(VmafContext *context, VxRequest request, VxError *error)
{
    VmafxMetrics *requested = &context->requested;
    const int index = vx_metrics_find(requested, &request);
    const int ret = vx_request_check(&request, error);

    if (ret < 0)
        return ret;
    if (request.feature->reads_colour || request.feature->reads_frame_rate)
        return vx_fail(
            error,
            "%s depends on %s, which libvmaf's interface does not pass on; use the vmafx "
            "filter or vmafx score",
            request.feature->name,
            request.feature->reads_colour ? "colour tags" : "the frame rate");
    if (index == requested->nb_requests) {
        request.every_frame = !strcmp(request.feature->name, "psnr");
        return vx_metrics_append(requested, &request, error);
    }
    warn_of_lost_options(&requested->requests[index], &request);
    requested->requests[index].model_inputs |= request.model_inputs;
    requested->requests[index].by_user |= request.by_user;
    return 0;
}

/* Ends a call that began with `nb_before` requests. A failure takes back those that it added. */
static int conclude(VmafContext *context, int nb_before, int status, VxError *error)
{
    if (status >= 0 && context->device_format.width)
        status = vx_context_require_luma(context, &context->device_format, error);
    if (status < 0) {
        context->requested.nb_requests = nb_before;
        context->nb_luma_only = vx_min(context->nb_luma_only, nb_before);
    }
    return vx_libvmaf_result(status, error);
}

static int add_feature(VmafContext *context, const char *name, const VmafFeatureDictionary *options,
                       VxError *error)
{
    const VxFeature *feature;
    VxRequest request;
    int ret;

    if (!strcmp(name, "null"))
        return 0;
    if ((ret = vx_find_extractor(&feature, name, error)) < 0)
        return ret;
    if (strcmp(name, feature->name) != 0 && !strstr(name, "_cuda"))
        return vx_fail(error, "unknown feature '%s'; libvmaf calls it %s", name, feature->name);

    request = vx_request(feature);
    request.by_user = true;
    for (const VmafFeatureDictionary *option = options; option; option = option->next)
        if ((ret = vx_dictionary_apply(option, &request, &vx_libvmaf_logger, error)) < 0)
            return ret;
    return add_request(context, request, error);
}

int vmaf_use_feature(VmafContext *vmaf, const char *feature_name, VmafFeatureDictionary *opts_dict)
{
    VxError error;
    int nb_before, ret;

    VX_LIBVMAF_REQUIRE(vmaf && feature_name);
    nb_before = vmaf->requested.nb_requests;
    ret = conclude(vmaf, nb_before, add_feature(vmaf, feature_name, opts_dict, &error), &error);
    return ret < 0 ? ret : vmaf_feature_dictionary_free(&opts_dict);
}

static int add_inputs(VmafContext *context, const VxModel *model, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < model->nb_inputs && ret >= 0; i++)
        ret = add_request(context, model->inputs[i].request, error);
    for (int i = 0; i < model->nb_members && ret >= 0; i++)
        ret = add_inputs(context, &model->members[i], error);
    return ret;
}

static int add_model(VmafContext *context, const VxOverloadedModel *model, VxError *error)
{
    const int ret = vx_libvmaf_check_overloads(model, error);

    return ret < 0 ? ret : add_inputs(context, &model->model, error);
}

/* Models with one name share their scores. The first may be gone, so only its address is kept. */
static int note_name(VmafContext *context, const VmafModel *model, VxError *error)
{
    char address[32];

    snprintf(address, sizeof(address), "%p", (const void *)model);
    for (const VmafFeatureDictionary *known = context->models; known; known = known->next)
        if (!strcmp(known->key, model->name) && strcmp(known->value, address) != 0)
            vx_message(&vx_libvmaf_logger, VMAFX_WARNING,
                       "two models are called '%s', so both will give the score of the one that is "
                       "read first; give each its own name",
                       model->name);
    return vx_dictionary_set(&context->models, model->name, address, error);
}

int vmaf_use_features_from_model(VmafContext *vmaf, VmafModel *model)
{
    VxError error;
    int nb_before, ret;

    VX_LIBVMAF_REQUIRE(vmaf && model);
    nb_before = vmaf->requested.nb_requests;
    if ((ret = add_model(vmaf, &model->single, &error)) >= 0)
        ret = note_name(vmaf, model, &error);
    return conclude(vmaf, nb_before, ret, &error);
}

int vmaf_use_features_from_model_collection(VmafContext *vmaf,
                                            VmafModelCollection *model_collection)
{
    VxError error;
    int nb_before;

    VX_LIBVMAF_REQUIRE(vmaf && model_collection);
    nb_before = vmaf->requested.nb_requests;
    return conclude(vmaf, nb_before, add_model(vmaf, &model_collection->group, &error), &error);
}
