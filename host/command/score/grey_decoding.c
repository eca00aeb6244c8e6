/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/grey_decoding.h"

#include <string.h>

#include "host/align/evidence.h"
#include "host/score/plan.h"

/* Which planes the metrics read does not depend on the size or the depth. */
static bool is_only_luma_scored(const VxOptions *options)
{
    static const VmafxFormat any = {
        .width = 1920,
        .height = 1080,
        .depth = 8,
        .nb_components = 3,
        .components = { { .plane = 0, .step = 1 },
                        { .plane = 1, .step = 1 },
                        { .plane = 2, .step = 1 } },
    };
    VmafxScorerOptions scorer = { .distorted = any, .reference = any };
    VmafxMetrics *metrics = NULL;
    VxPlan plan = { 0 };
    VxError error; /* the filter will report it */
    bool is_only_luma;

    if (vmafx_metrics_parse(&metrics, options->model, options->feature, NULL) < 0)
        return false;
    scorer.metrics = metrics;
    is_only_luma = vx_plan_init(&plan, &scorer, NULL, 0, &error) >= 0;
    for (int i = 0; i < plan.nb_passes; i++)
        is_only_luma &= plan.passes[i].nb_planes <= 1;
    vx_plan_free(&plan);
    vmafx_metrics_free(&metrics);
    return is_only_luma;
}

/* Other decoders ignore the flag in FFmpeg's usual builds, or gain little. */
bool vx_may_decode_grey(const VxTitle *title, int input)
{
    return !strcmp(title->inputs[input].stream.codec, "prores") &&
           !title->inputs[input].source.filter && is_only_luma_scored(title->options);
}

/* The survey reads chroma, and so does a conversion of the reference. */
bool vx_task_decodes_grey(const VxPartTask *task, int input)
{
    for (int i = 0; i < task->title->nb_renditions; i++) {
        const VxAlignment alignment = vx_task_alignment(task, i);

        if (task->renditions >> i & 1 &&
            (!alignment.is_fit_known ||
             vx_fit_misfits(&alignment.fit) & (VX_MISFIT_RANGE | VX_MISFIT_MATRIX)))
            return false;
    }
    return task->purpose == VX_TO_SCORE && vx_may_decode_grey(task->title, input);
}
