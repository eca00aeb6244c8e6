/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/plan.h"

#include <stdlib.h>
#include <string.h>

#include "host/score/colours.h"
#include "host/util/message.h"
#include "kernels/fingerprint/fingerprint.h"
#include "kernels/scale/scale.h"

static const struct {
    ScaleMethod method;
    const char *name;
} scalers[] = {
    [VMAFX_SCALE_BICUBIC] = { SCALE_BICUBIC, "bicubic" },
    [VMAFX_SCALE_LANCZOS] = { SCALE_LANCZOS, "lanczos" },
    [VMAFX_SCALE_BILINEAR] = { SCALE_BILINEAR, "bilinear" },
    [VMAFX_SCALE_NONE] = { SCALE_BICUBIC, "bicubic" }, /* only chroma may be scaled */
};

static VmafxFormat common_format(const VxPlan *plan)
{
    return vx_form_format(&plan->form, &plan->formats[VX_DISTORTED], &plan->formats[VX_REFERENCE]);
}

static int check_unscaled(const VxPlan *plan, VxError *error)
{
    const VmafxFormat *dis = &plan->formats[VX_DISTORTED], *ref = &plan->formats[VX_REFERENCE];

    if (ref->width != plan->form.width || ref->height != plan->form.height)
        return vx_fail(error, "the reference is %dx%d but score_size is %dx%d, and scaling is off",
                       ref->width, ref->height, plan->form.width, plan->form.height);
    if (dis->width != ref->width || dis->height != ref->height)
        return vx_fail(
            error, "the distorted input is %dx%d but the reference is %dx%d, and scaling is off",
            dis->width, dis->height, ref->width, ref->height);
    return 0;
}

static int describe_inputs(VxPlan *plan, unsigned cpu_flags, VxError *error)
{
    const VmafxFormat *dis = &plan->formats[VX_DISTORTED], *ref = &plan->formats[VX_REFERENCE];
    const VmafxFormat common = common_format(plan);
    VxPlane chroma;
    int ret;

    if ((ret = vx_format_check(dis, error)) < 0 || (ret = vx_format_check(ref, error)) < 0 ||
        (ret = vx_format_check(&common, error)) < 0)
        return ret;
    if ((unsigned)plan->scale > VMAFX_SCALE_NONE)
        return vx_fail(error, "scale is %d, which is not a VmafxScale", (int)plan->scale);
    if (plan->scale == VMAFX_SCALE_NONE && (ret = check_unscaled(plan, error)) < 0)
        return ret;

    chroma = vx_plane_shape(&common, 1, !plan->form.chroma_rounds_down);
    plan->setup = (VxSetup){
        .width = common.width,
        .height = common.height,
        .depth = common.depth,
        .chroma_width = common.width >> common.log2_chroma_w,
        .chroma_height = common.height >> common.log2_chroma_h,
        .log2_chroma_w = common.log2_chroma_w,
        .log2_chroma_h = common.log2_chroma_h,
        .whole_chroma_width = chroma.width,
        .whole_chroma_height = chroma.height,
        .nb_in_colour = (dis->nb_components > 1) + (ref->nb_components > 1),
        .cpu_flags = cpu_flags,
    };
    return vx_plan_describe_colours(plan, error);
}

static int choose_outputs(VxInstance *instance, const VxRequest *request, const VxPlan *plan,
                          VxError *error)
{
    const VxSetup *setup = &plan->setup;
    const VxFeature *feature = request->feature;
    const uint32_t available = feature->available ? feature->available(request->options, setup)
                                                  : vx_outputs(0, feature->nb_outputs - 1);
    const uint32_t missing = request->model_inputs & ~available;
    uint32_t costly = 0;

    if (missing)
        return vx_fail(error,
                       "a model needs %s, which is not computed with these options and inputs",
                       feature->outputs[__builtin_ctz(missing)].name);
    for (int i = 0; i < feature->nb_outputs; i++)
        if (feature->outputs[i].flags & VX_OUTPUT_ON_REQUEST)
            costly |= 1u << i;
    instance->outputs = available;
    if (!request->by_user && !(request->model_inputs & costly) &&
        plan->metrics->dialect != VMAFX_DIALECT_LIBVMAF)
        instance->outputs &= ~costly;
    return 0;
}

static int add_pass(VxPlan *plan, const VxFeature *feature, VxError *error)
{
    VxPass *pass = &plan->passes[plan->nb_passes++];

    pass->feature = feature;
    pass->setup = &plan->setup;
    pass->video = &plan->video;
    if (feature->pass_size && !(pass->priv = calloc(1, feature->pass_size)))
        return vx_fail_memory(error);
    return 0;
}

/* Tries the feature's existing passes in turn. If none suits, it adds one, which always does. */
static int join_pass(VxPlan *plan, VxInstance *instance, bool every_frame, VxError *error)
{
    const VxFeature *feature = instance->feature;

    for (VxPass *pass = plan->passes;; pass++) {
        int ret;

        if (!pass->feature && (ret = add_pass(plan, feature, error)) < 0)
            return ret;
        if (pass->feature != feature)
            continue;
        ret = feature->join(pass, instance, error);
        if (ret == VX_PASS_UNSUITED)
            continue;
        instance->pass = pass;
        pass->nb_instances++;
        pass->every_frame |= every_frame;
        return ret;
    }
}

static int add_instance(VxPlan *plan, VxInstance *instance, const VxRequest *request,
                        VxError *error)
{
    const VxFeature *feature = request->feature;
    const VxSetup *setup = &plan->setup;
    int ret;

    if (vx_min(setup->width, setup->height) < feature->min_size)
        return vx_fail(error, "%dx%d is too small; the minimum is %dx%d", setup->width,
                       setup->height, feature->min_size, feature->min_size);

    instance->feature = feature;
    for (int i = 0; i < feature->nb_options; i++)
        instance->options[i] = request->options[i];
    if (feature->instance_size && !(instance->priv = calloc(1, feature->instance_size)))
        return vx_fail_memory(error);
    if ((ret = choose_outputs(instance, request, plan, error)) < 0)
        return ret;
    return join_pass(plan, instance, request->every_frame, error);
}

static int add_fingerprint(VxPlan *plan, int input, VxError *error)
{
    VxPass *pass = &plan->passes[plan->nb_passes];

    vx_fingerprint_init(pass, input == VX_REFERENCE);
    plan->fingerprints[input] = pass;
    return add_pass(plan, &vx_fingerprint, error);
}

/* The step gets the pass that is added next. */
static VxPass *add_step(VxPlan *plan, int picture, int plane, const VmafxFormat *format)
{
    VxStep *step = &plan->steps[plan->nb_steps++];
    VxPass *pass = &plan->passes[plan->nb_passes];

    *step = (VxStep){ .pass = pass, .picture = picture, .plane = plane };
    vx_step_place(step, format, &plan->prepared_size);
    plan->prepares_earlier |= plan->lag && picture == VX_REFERENCE && !plane;
    return pass;
}

/* The new plane keeps its size, and gets the depth at which it is scored. */
static int add_conversion(VxPlan *plan, int plane, VxError *error)
{
    const VmafxFormat *dis = &plan->formats[VX_DISTORTED], *ref = &plan->formats[VX_REFERENCE];
    const ConvertSpec spec = vx_form_conversion(&plan->form, dis, ref, plane);
    VmafxFormat format = common_format(plan);
    VxPass *pass;
    int ret;

    format.width = ref->width;
    format.height = ref->height;
    format.log2_chroma_w = ref->log2_chroma_w;
    format.log2_chroma_h = ref->log2_chroma_h;
    pass = add_step(plan, VX_REFERENCE, plane, &format);
    plan->nb_conversions++;
    if ((ret = add_pass(plan, &vx_convert, error)) >= 0)
        vx_convert_init(pass, &spec);
    return ret;
}

/* Adds a step that scales the plane, unless it has the right size already. RGB keeps its depth. */
static int add_scaling(VxPlan *plan, int picture, int plane, VxError *error)
{
    const VmafxFormat *own = &plan->formats[picture];
    const VmafxFormat scaled =
        picture < VX_NB_INPUTS ? common_format(plan) : vx_form_format(&plan->form, own, own);
    const VxPlane from = vx_plane_shape(own, plane, true);
    const VxPlane to = vx_plane_shape(&scaled, plane, true);
    VxPass *pass;
    int ret;

    if (!vx_plane_needs_scaling(own, &scaled, plane))
        return 0;
    pass = add_step(plan, picture, plane, &scaled);
    if ((ret = add_pass(plan, &vx_scale, error)) < 0)
        return ret;
    return vx_scale_init(pass, scalers[plan->scale].method, &from, &to, error);
}

static int add_steps(VxPlan *plan, const int nb_planes[VX_NB_PICTURES], VxError *error)
{
    const int nb_converted = vx_form_converts(&plan->form) ? nb_planes[VX_REFERENCE] : 0;
    int ret = 0;

    for (int plane = 0; plane < nb_converted && ret >= 0; plane++)
        ret = add_conversion(plan, plane, error);
    for (int picture = 0; picture < VX_NB_PICTURES; picture++)
        for (int plane = 0; plane < nb_planes[picture] && ret >= 0; plane++)
            ret = add_scaling(plan, picture, plane, error);
    return ret;
}

static int count_read_planes(const VxPlan *plan, int picture)
{
    const bool is_shown = plan->form.is_shown && plan->setup.nb_in_colour == VX_NB_INPUTS;
    int count = 0;

    if (picture < VX_NB_INPUTS)
        count = is_shown ? VX_MAX_PLANES : 1;
    for (const VxPass *pass = plan->passes; pass < plan->passes + plan->nb_passes; pass++)
        if (vx_plan_source(plan, pass, picture % VX_NB_INPUTS) == picture)
            count = vx_max(count, pass->nb_planes);
    return vx_min(count, plan->formats[picture].nb_components);
}

static int lay_out(VxPlan *plan, VxError *error)
{
    int nb_planes[VX_NB_PICTURES], ret;
    bool whole_chroma = false;

    for (int i = 0; i < plan->nb_passes; i++) {
        VxPass *pass = &plan->passes[i];

        pass->first_sum = plan->nb_sums;
        plan->nb_sums += pass->nb_sums;
        plan->lag = vx_max(plan->lag, pass->lag);
        whole_chroma |= pass->whole_chroma && !plan->form.chroma_rounds_down;
    }
    plan->nb_sums = vx_max(plan->nb_sums, 1);
    for (int i = 0; i < VX_NB_PICTURES; i++)
        nb_planes[i] = count_read_planes(plan, i);
    if ((ret = add_steps(plan, nb_planes, error)) < 0)
        return ret;

    whole_chroma |= plan->nb_steps > 0;
    if (plan->nb_conversions) /* another matrix takes chroma into luma */
        nb_planes[VX_REFERENCE] = vx_max(nb_planes[VX_REFERENCE], plan->steps->pass->nb_planes);
    for (int i = 0; i < VX_NB_PICTURES; i++)
        plan->layouts[i] = vx_layout(&plan->formats[i], nb_planes[i], whole_chroma);
    return 0;
}

int vx_plan_init(VxPlan *plan, const VmafxScorerOptions *options, const VxForm *form,
                 unsigned cpu_flags, VxError *error)
{
    static const VmafxMetrics none = { 0 };
    const VmafxMetrics *metrics = plan->metrics = options->metrics ? options->metrics : &none;
    int ret;

    plan->max_depth =
        options->max_in_flight > 0 ? vx_min(options->max_in_flight, VX_MAX_DEPTH) : VX_MAX_DEPTH;
    plan->scale = options->scale;
    plan->formats[VX_DISTORTED] = options->distorted;
    plan->formats[VX_REFERENCE] = options->reference;
    for (int i = 0; i < VX_NB_INPUTS; i++)
        plan->formats[i].name[sizeof(plan->formats[i].name) - 1] = 0;
    plan->form = vx_form_settle(form, &options->reference);
    if ((ret = describe_inputs(plan, cpu_flags, error)) < 0)
        return ret;

    plan->instances = calloc(metrics->nb_requests + 1, sizeof(*plan->instances));
    plan->passes =
        calloc(metrics->nb_requests + VX_NB_INPUTS + VX_MAX_STEPS, sizeof(*plan->passes));
    if (!plan->instances || !plan->passes)
        return vx_fail_memory(error);
    for (int i = 0; i < metrics->nb_requests; i++)
        if ((ret = add_instance(plan, &plan->instances[i], &metrics->requests[i], error)) < 0)
            return vx_error_context(ret, error, "%s", metrics->requests[i].feature->name);
    for (int input = options->metrics ? 0 : VX_REFERENCE; input < VX_NB_INPUTS; input++)
        if (options->fingerprints && (ret = add_fingerprint(plan, input, error)) < 0)
            return ret;
    return lay_out(plan, error);
}

const char *vx_plan_scaler(const VxPlan *plan)
{
    return plan->nb_steps > plan->nb_conversions ? scalers[plan->scale].name : "none";
}

static bool prepares_reference_luma(const VxPlan *plan)
{
    const VmafxFormat *ref = &plan->formats[VX_REFERENCE];

    return plan->nb_conversions || ref->width != plan->form.width ||
           ref->height != plan->form.height;
}

bool vx_plans_share_reference(const VxPlan *a, const VxPlan *b)
{
    if (memcmp(&a->formats[VX_REFERENCE], &b->formats[VX_REFERENCE], sizeof(VmafxFormat)) != 0 ||
        !vx_forms_are_equal(&a->form, &b->form))
        return false;
    /* How steps round depends on the distorted input's depth. */
    return !prepares_reference_luma(a) ||
           (a->scale == b->scale &&
            a->formats[VX_DISTORTED].depth == b->formats[VX_DISTORTED].depth);
}

void vx_plan_free(VxPlan *plan)
{
    for (int i = 0; plan->instances && i < plan->metrics->nb_requests; i++)
        free(plan->instances[i].priv);
    for (int i = 0; i < plan->nb_passes; i++) {
        free(plan->passes[i].priv);
        free(plan->passes[i].tables);
    }
    free(plan->instances);
    free(plan->passes);
}
