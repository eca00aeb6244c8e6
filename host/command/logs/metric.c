/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/logs/metric.h"

#include <math.h>
#include <string.h>

#include "host/results/metric_name.h"

#define SMALL_SCORE 2

/* Names are matched by prefix, because a feature's options add suffixes to them. */
static bool starts_with(const char *name, const char *prefix)
{
    return !strncmp(name, prefix, strlen(prefix));
}

static const VxOutput *find_output(const VxFeature *feature, const char *name)
{
    if (starts_with(name, VX_AGGREGATE "("))
        name += strlen(VX_AGGREGATE "(");
    for (int i = 0; feature && i < feature->nb_outputs; i++)
        if (starts_with(name, feature->outputs[i].name))
            return &feature->outputs[i];
    return NULL;
}

const VxFeature *vx_feature_of_metric(const char *name)
{
    const VxFeature *const *feature = vx_features;

    while (*feature && !find_output(*feature, name))
        feature++;
    return *feature;
}

static bool is_feature(const char *name)
{
    static const char *const only_in_libvmaf[] = {
        "integer_", "float_", "VMAF_", "speed_", "adm",     "aim",
        "vif",      "motion", "psnr",  "ssim",   "ms_ssim",
    };

    for (int i = 0; i < VX_COUNT(only_in_libvmaf); i++)
        if (starts_with(name, only_in_libvmaf[i]))
            return true;
    return vx_feature_of_metric(name);
}

bool vx_is_motion(const char *name)
{
    return is_feature(name) && strstr(name, "motion");
}

bool vx_is_temporal(const char *name)
{
    const VxOutput *output = find_output(vx_feature_of_metric(name), name);

    return output && output->flags & VX_OUTPUT_TEMPORAL;
}

json_t *vx_logged_model(const VxLogInfo *log, const char *name)
{
    json_t *models = json_object_get(log->run, "models");

    for (size_t i = 0; i < json_array_size(models); i++) {
        json_t *model = json_array_get(models, i);
        const char *logged = json_string_value(json_object_get(model, "name"));

        if (logged && !strcmp(logged, name))
            return model;
    }
    return NULL;
}

int vx_asked_metric(const VxStrings *names, const char *asked)
{
    for (VxNameMatch match = VX_NAME_EXACT; match > VX_NAME_DIFFERS; match--)
        for (int i = 0; i < names->count; i++)
            if (vx_match_metric_name(names->items[i], asked) == match)
                return i;
    return -1;
}

int vx_fail_metric(const VxStrings *names, const char *asked, const char *flag, VxError *error)
{
    char known[320] = "";

    /* The list is made backwards, since models come last in a log and a long list is truncated. */
    for (int i = names->count - 1; i >= 0; i--)
        vx_list_append(known, sizeof(known), names->items[i]);
    return vx_fail(error, "it has no metric '%s'; choose one of these with --%s: %s", asked, flag,
                   known);
}

VxShownMetric vx_describe_metric(const VxLogInfo *log, const char *name)
{
    const bool is_model = json_object_get(log->run, "models") ? vx_logged_model(log, name) != NULL
                                                              : !is_feature(name);
    const VxOutput *output = is_model ? NULL : find_output(vx_feature_of_metric(name), name);
    const unsigned flags = output ? output->flags : 0;

    return (VxShownMetric){
        .name = name,
        .is_model = is_model,
        .lower_is_better = flags & VX_OUTPUT_LOWER_IS_BETTER,
        .is_unbounded = flags & VX_OUTPUT_UNBOUNDED,
        .is_signed = flags & VX_OUTPUT_SIGNED,
    };
}

int vx_leading_metric(const VxLogInfo *log)
{
    static const char *const preferred[] = {
        "ssimulacra2",     "xpsnr_y",       "psnr_y",      "psnr",
        "float_ssim",      "float_ms_ssim", "cambi",       "ciede2000",
        "speed_chroma_uv", "integer_adm2",  "integer_vif",
    };
    json_t *first = json_array_get(json_object_get(log->run, "models"), 0);
    const char *first_name = json_string_value(json_object_get(first, "name"));
    const VxStrings *names = &log->metrics;
    int metric;

    if (first_name && (metric = vx_log_find_metric(log, first_name)) >= 0)
        return metric;
    if ((metric = vx_log_find_metric(log, "vmaf")) >= 0)
        return metric;
    for (metric = 0; metric < names->count; metric++)
        if (vx_describe_metric(log, names->items[metric]).is_model)
            return metric;
    for (int i = 0; i < VX_COUNT(preferred); i++)
        for (metric = 0; metric < names->count; metric++)
            if (starts_with(names->items[metric], preferred[i]))
                return metric;
    return 0;
}

double vx_overall_score(const VxLogInfo *log, const char *name, double mean)
{
    const json_t *aggregate = json_object_get(log->aggregates, name);

    if (!aggregate)
        return mean;
    return json_is_number(aggregate) ? json_number_value(aggregate) : NAN;
}

int vx_metric_decimals(VxShownMetric metric, double largest)
{
    return metric.is_model || largest > SMALL_SCORE ? 3 : 6;
}
