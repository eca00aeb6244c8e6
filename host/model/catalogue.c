/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the built-in models were trained for. Their files do not say. */

#include "host/util/embedded.h"
#include "host/util/message.h"
#include "host/util/number.h"
#include "host/vmafx_pipeline.h"

#define HFR "for 50 frames a second and more"

static const VmafxModelInfo models[] = {
    { "vmaf_v0.6.1", "1080p TV", 3, "the default; with enable_transform=true, a phone" },
    { "vmaf_v0.6.1neg", "1080p TV", 3, "no gain from sharpening" },
    { "vmaf_4k_v0.6.1", "2160p TV", 1.5, "the default's counterpart for 4K" },
    { "vmaf_4k_v0.6.1neg", "2160p TV", 1.5, "no gain from sharpening" },
    { "vmaf_b_v0.6.3", "1080p TV", 3, "with a confidence interval" },
    { "vmaf_v1.0.16_3d0h", "1080p TV", 3, "sees banding and chroma, as all v1 models do" },
    { "vmaf_v1.0.16_5d0h", "1080p phone", 5, "for small screens" },
    { "vmaf_v1.0.16_1d5h_2160", "2160p TV", 1.5, "close enough to see all of 4K" },
    { "vmaf_v1.0.16_3d0h_2160", "2160p TV", 3, "a living room; scores reach 110" },
    { "vmaf_v1.0.16_hfr_3d0h", "1080p TV", 3, HFR },
    { "vmaf_v1.0.16_hfr_5d0h", "1080p phone", 5, HFR },
    { "vmaf_v1.0.16_hfr_1d5h_2160", "2160p TV", 1.5, HFR },
    { "vmaf_v1.0.16_hfr_3d0h_2160", "2160p TV", 3, HFR "; scores reach 110" },
};

const VmafxModelInfo *vmafx_builtin_model(int index)
{
    int count = 0;

    for (int i = 0; i < VX_COUNT(models); i++)
        if (vx_embedded_find(vx_embedded_models, models[i].name) && count++ == index)
            return &models[i];
    return NULL;
}

void vmafx_list_models(const VmafxLogger *logger)
{
    const VmafxModelInfo *model;
    VxNumberText distance;

    vx_message(logger, VMAFX_INFO, "%-28s%-13s%s", "model", "screen", "distance");
    for (int i = 0; (model = vmafx_builtin_model(i)); i++)
        vx_message(logger, VMAFX_INFO, "%-28s%-13s%s heights  %s", model->name, model->screen,
                   vx_format_fixed(&distance, model->distance, 1), model->remark);
}
