/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/model/catalogue.h"

#include <stdio.h>
#include <string.h>

#include "host/system/path.h"
#include "host/util/embedded.h"
#include "host/util/message.h"
#include "host/util/number.h"
#include "host/vmafx_pipeline.h"

#define HFR "for 50 frames a second and more"

/* clang-format off */
static const struct {
    VmafxModelInfo info;
    int height; /* of its 16:9 screen */
    const char *counterpart;
} models[] = {
    { { "vmaf_v0.6.1", "1080p TV", 3, "the default; with enable_transform=true, a phone" },
      1080, "vmaf_4k_v0.6.1" },
    { { "vmaf_v0.6.1neg", "1080p TV", 3, "no gain from sharpening" },
      1080, "vmaf_4k_v0.6.1neg" },
    { { "vmaf_4k_v0.6.1", "2160p TV", 1.5, "the default's counterpart for 4K" },
      2160, "vmaf_v0.6.1" },
    { { "vmaf_4k_v0.6.1neg", "2160p TV", 1.5, "no gain from sharpening" },
      2160, "vmaf_v0.6.1neg" },
    { { "vmaf_b_v0.6.3", "1080p TV", 3, "with a confidence interval" },
      1080, "vmaf_4k_v0.6.1" },
    { { "vmaf_v1.0.16_3d0h", "1080p TV", 3, "sees banding and chroma, as all v1 models do" },
      1080, "vmaf_v1.0.16_1d5h_2160" },
    { { "vmaf_v1.0.16_5d0h", "1080p phone", 5, "for small screens" },
      1080, NULL },
    { { "vmaf_v1.0.16_1d5h_2160", "2160p TV", 1.5, "close enough to see all of 4K" },
      2160, "vmaf_v1.0.16_3d0h" },
    { { "vmaf_v1.0.16_3d0h_2160", "2160p TV", 3, "a living room; scores reach 110" },
      2160, "vmaf_v1.0.16_3d0h" },
    { { "vmaf_v1.0.16_hfr_3d0h", "1080p TV", 3, HFR },
      1080, "vmaf_v1.0.16_hfr_1d5h_2160" },
    { { "vmaf_v1.0.16_hfr_5d0h", "1080p phone", 5, HFR },
      1080, NULL },
    { { "vmaf_v1.0.16_hfr_1d5h_2160", "2160p TV", 1.5, HFR },
      2160, "vmaf_v1.0.16_hfr_3d0h" },
    { { "vmaf_v1.0.16_hfr_3d0h_2160", "2160p TV", 3, HFR "; scores reach 110" },
      2160, "vmaf_v1.0.16_hfr_3d0h" },
};
/* clang-format on */

static bool is_built_in(const char *name)
{
    return name && vx_embedded_find(vx_embedded_models, name);
}

static bool has_name(const char *source, const char *name)
{
    const char *file = vx_file_name(source);
    const size_t length = strlen(name);

    return !strncmp(file, name, length) && (!file[length] || !strcmp(file + length, ".json"));
}

VxModelScreen vx_model_screen(const char *source)
{
    for (int i = 0; i < VX_COUNT(models); i++)
        if (has_name(source, models[i].info.name))
            return (VxModelScreen){
                .width = models[i].height * 16 / 9,
                .height = models[i].height,
                .counterpart = is_built_in(models[i].counterpart) ? models[i].counterpart : NULL,
            };
    return (VxModelScreen){ 0 };
}

const char *vx_model_integer_twin(const char *source)
{
    for (int i = 0; i < VX_COUNT(models); i++) {
        const char *name = models[i].info.name;
        char float_name[64];

        snprintf(float_name, sizeof(float_name), "vmaf_float_%s", name + strlen("vmaf_"));
        if (has_name(source, float_name) && is_built_in(name))
            return name;
    }
    return NULL;
}

const VmafxModelInfo *vmafx_builtin_model(int index)
{
    int count = 0;

    for (int i = 0; i < VX_COUNT(models); i++)
        if (is_built_in(models[i].info.name) && count++ == index)
            return &models[i].info;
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
