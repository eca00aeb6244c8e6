/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/command/requests.h"

#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/command/console.h"
#include "host/system/runtime.h"
#include "host/util/message.h"

#define IN_DECIBELS "=enable_db=true:clip_db=true"
#define SSIM        "float_ssim" IN_DECIBELS

#define AOM_FEATURES                                                                               \
    "psnr=reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5", "ciede", SSIM,                     \
        "float_ms_ssim" IN_DECIBELS, "psnr_hvs"

static const struct Preset {
    const char *flag, *version;
    const char *model; /* its NEG twin is added too */
    const char *features[7];
    bool mixes_depths;
    const char *first_ssim; /* replaces the first float_ssim so far, even the user's; or NULL */
} presets[] = {
    { "aom_ctc", "v1.0", "vmaf_v0.6.1", { AOM_FEATURES }, false, NULL },
    { "aom_ctc", "v2.0", "vmaf_v0.6.1", { AOM_FEATURES }, false, NULL },
    { "aom_ctc", "v3.0", "vmaf_v0.6.1", { AOM_FEATURES, "cambi" }, false, NULL },
    { "aom_ctc", "v4.0", "vmaf_v0.6.1", { AOM_FEATURES, "cambi" }, false, NULL },
    { "aom_ctc", "v5.0", "vmaf_v0.6.1", { AOM_FEATURES, "cambi" }, false, NULL },
    { "aom_ctc", "v6.0", "vmaf_v0.6.1", { AOM_FEATURES, "cambi" }, true, NULL },
    { "aom_ctc", "v7.0", "vmaf_v0.6.1", { AOM_FEATURES, "cambi" }, true, SSIM ":scale=1" },
    { "nflx_ctc",
      "v1.0",
      "vmaf_4k_v0.6.1",
      { "psnr=enable_chroma=true:enable_apsnr=true", SSIM, "cambi" },
      false,
      NULL },
};

/* Cuts the next key=value off the list. The value is NULL without a =, and ends at a second one. */
static char *take_setting(char **list, const char **value)
{
    char *rest = strsep(list, ":"), *key = strsep(&rest, "=");

    *value = strsep(&rest, "=");
    return key;
}

static bool set_flag(VxVmafModel *model, uint64_t flag, const char *value)
{
    model->config.flags &= ~flag;
    if (!value || !strcmp(value, "true"))
        model->config.flags |= flag;
    return true;
}

static bool apply_setting(VxVmafModel *model, char *key, const char *value)
{
    char *dot = strchr(key, '.');

    if (!strcmp(key, "disable_clip"))
        return set_flag(model, VMAF_MODEL_FLAG_DISABLE_CLIP, value);
    if (!strcmp(key, "enable_transform"))
        return set_flag(model, VMAF_MODEL_FLAG_ENABLE_TRANSFORM, value);
    if (!value)
        return vx_refuse(
            "the model setting '%s' has no value; write version=NAME or path=FILE, and "
            "put no : in a path",
            key);

    if (!strcmp(key, "name")) {
        model->config.name = value;
    } else if (!strcmp(key, "version") || !strcmp(key, "path")) {
        /* A version wins over a path, in either order. */
        if (!model->source.key || !strcmp(model->source.key, "path") || !strcmp(key, "version"))
            model->source = (VxSetting){ key, value };
    } else if (!dot) {
        return vx_refuse("unknown model setting '%s'; there are version, path, name, disable_clip, "
                         "enable_transform and <feature>.<option>",
                         key);
    } else if (model->nb_overloads == VX_VMAF_MAX_REQUESTS) {
        return vx_refuse("a model takes at most %d options for features", VX_VMAF_MAX_REQUESTS);
    } else {
        *dot = 0;
        model->overloads[model->nb_overloads++] = (VxVmafOverload){ key, { dot + 1, value } };
    }
    return true;
}

bool vx_vmaf_add_model(VxVmafRequests *requests, const char *text)
{
    VxVmafModel *model;

    if (requests->nb_models == VX_VMAF_MAX_REQUESTS)
        return vx_refuse("there can be at most %d models", VX_VMAF_MAX_REQUESTS);
    model = &requests->models[requests->nb_models++];
    model->config.name = "vmaf";
    if (!(model->text = strdup(text)))
        return vx_refuse("out of memory");
    for (char *list = model->text; list;) {
        const char *value;
        char *key = take_setting(&list, &value);

        if (!apply_setting(model, key, value))
            return false;
    }
    if (!model->source.key)
        return vx_refuse("the model '%s' needs a version or a path", text);
    for (const VxVmafModel *other = requests->models; other < model; other++)
        if (!strcmp(other->config.name, model->config.name))
            return vx_refuse("two models are called '%s'; rename one with name=",
                             model->config.name);
    return true;
}

static void free_feature(VxVmafFeature *feature)
{
    free(feature->name);
    vmaf_feature_dictionary_free(&feature->options);
}

static bool parse_feature(VxVmafFeature *feature, const char *text)
{
    char *list = feature->name = strdup(text);

    if (!list)
        return vx_refuse("out of memory");
    for (strsep(&list, "="); list;) {
        const char *value, *key = take_setting(&list, &value);

        if (!value)
            return vx_refuse("the option '%s' of the feature '%s' has no value; write a feature as "
                             "psnr or as psnr=enable_mse=true",
                             key, feature->name);
        if (vmaf_feature_dictionary_set(&feature->options, key, value) < 0)
            return false;
    }
    return true;
}

bool vx_vmaf_add_feature(VxVmafRequests *requests, const char *text)
{
    if (requests->nb_features == VX_VMAF_MAX_REQUESTS)
        return vx_refuse("there can be at most %d features", VX_VMAF_MAX_REQUESTS);
    return parse_feature(&requests->features[requests->nb_features++], text);
}

static bool add_preset(VxVmafRequests *requests, const struct Preset *preset)
{
    VxVmafFeature *ssim = requests->features;
    char plain[64], neg[64];

    snprintf(plain, sizeof(plain), "version=%s", preset->model);
    snprintf(neg, sizeof(neg), "version=%sneg:name=vmaf_neg", preset->model);
    if (!vx_vmaf_add_model(requests, plain) || !vx_vmaf_add_model(requests, neg))
        return false;
    for (const char *const *feature = preset->features; *feature; feature++)
        if (!vx_vmaf_add_feature(requests, *feature))
            return false;
    requests->mixes_depths = preset->mixes_depths;
    if (!preset->first_ssim)
        return true;

    while (strcmp(ssim->name, "float_ssim") != 0)
        ssim++;
    free_feature(ssim);
    return parse_feature(ssim, preset->first_ssim);
}

bool vx_vmaf_add_preset(VxVmafRequests *requests, const char *flag, const char *version)
{
    char known[128] = "";

    for (int i = 0; i < VX_COUNT(presets); i++) {
        if (strcmp(presets[i].flag, flag) != 0)
            continue;
        if (!strcmp(presets[i].version, version))
            return add_preset(requests, &presets[i]);
        vx_list_append(known, sizeof(known), presets[i].version);
    }
    return vx_refuse("--%s is '%s', but must be one of %s", flag, version, known);
}

void vx_vmaf_requests_free(VxVmafRequests *requests)
{
    for (int i = 0; i < requests->nb_models; i++)
        free(requests->models[i].text);
    for (int i = 0; i < requests->nb_features; i++)
        free_feature(&requests->features[i]);
}
