/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/request.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "host/util/message.h"
#include "host/util/number.h"

#define FLOAT_PREFIX "float_"

static bool is_named(const char *name, const char *first, const char *second)
{
    return !strcasecmp(name, first) || (second && !strcasecmp(name, second));
}

int vx_find_feature(const VxFeature **feature, const char *name, VxError *error)
{
    const char *twin = NULL;
    char known[256] = "";

    for (int i = 0; (*feature = vx_features[i]); i++) {
        if (!(*feature)->nb_outputs)
            continue;
        if (is_named(name, (*feature)->name, (*feature)->alias))
            return 0;
        if (!strncmp(name, FLOAT_PREFIX, strlen(FLOAT_PREFIX)) &&
            !strcmp(name + strlen(FLOAT_PREFIX), (*feature)->name))
            twin = (*feature)->name;
        vx_list_append(known, sizeof(known), (*feature)->name);
    }
    if (twin)
        return vx_fail(error, "unknown feature '%s'; use %s, whose scores differ slightly", name,
                       twin);
    return vx_fail(error, "unknown feature '%s'; there are %s", name, known);
}

int vx_find_extractor(const VxFeature **feature, const char *name, VxError *error)
{
    const char *suffix = strrchr(name, '_');
    char stem[32];

    if (!suffix || strcmp(suffix, "_cuda") != 0)
        return vx_find_feature(feature, name, error);
    snprintf(stem, sizeof(stem), "%.*s", (int)(suffix - name), name);
    return vx_find_feature(feature, stem, error);
}

const VxOutput *vx_find_output(const char *key, const VxFeature **feature)
{
    for (int i = 0; (*feature = vx_features[i]); i++) {
        for (int k = 0; k < (*feature)->nb_outputs; k++) {
            const VxOutput *output = &(*feature)->outputs[k];

            if (!(output->flags & VX_OUTPUT_AGGREGATE) && !strcmp(key, vx_output_key(output)))
                return output;
        }
    }
    return NULL;
}

const VxOutput *vx_find_integer_twin(const char *key)
{
    static const char prefix[] = "VMAF_feature_";
    const char *suffix = strrchr(key, '_');
    const VxFeature *feature;
    const VxOutput *twin;
    char name[VX_MAX_NAME];

    if (strncmp(key, prefix, strlen(prefix)) != 0 || strcmp(suffix, "_score") != 0)
        return NULL;
    key += strlen(prefix);
    snprintf(name, sizeof(name), "VMAF_integer_feature_%s", key);
    if ((twin = vx_find_output(name, &feature)) ||
        strncmp(key, "adm_scale", strlen("adm_scale")) != 0)
        return twin;
    snprintf(name, sizeof(name), "integer_%.*s", (int)(suffix - key), key);
    return vx_find_output(name, &feature);
}

VxRequest vx_request(const VxFeature *feature)
{
    VxRequest request = { .feature = feature };

    for (int i = 0; i < feature->nb_options; i++)
        request.options[i] = feature->options[i].fallback;
    return request;
}

static int parse_choice(const VxFeature *feature, const VxOption *option, const VxSetting *setting,
                        double *value, VxError *error)
{
    char known[128] = "";

    for (int i = (int)option->min; i <= (int)option->max; i++) {
        *value = i;
        if (!strcasecmp(setting->value, feature->choices[i]))
            return 0;
        vx_list_append(known, sizeof(known), feature->choices[i]);
    }
    return vx_fail(error, "%s is '%s', but must be one of %s", setting->key, setting->value, known);
}

static int parse_value(const VxOption *option, const VxSetting *setting, double *value,
                       VxError *error)
{
    VxNumberText low, high;

    if (option->type == VX_OPTION_BOOL || option->type == VX_OPTION_EXTRA) {
        bool on;
        const int ret = vx_parse_bool(setting, &on, error);

        *value = on;
        return ret;
    }
    /* As in libvmaf, a value is rounded to the six digits that appear in the metric's name. */
    if (vx_parse_number(setting->value, value) &&
        vx_parse_number(vx_format_general(&low, *value), value) && *value >= option->min &&
        *value <= option->max && (option->type == VX_OPTION_REAL || *value == floor(*value)))
        return 0;
    return vx_fail(error, "%s is '%s', but must be a %snumber from %s to %s", setting->key,
                   setting->value, option->type == VX_OPTION_INT ? "whole " : "",
                   vx_format_general(&low, option->min), vx_format_general(&high, option->max));
}

int vx_request_set(VxRequest *request, const VxSetting *setting, bool takes_suffixes,
                   VxError *error)
{
    const VxFeature *feature = request->feature;
    char known[384] = "";
    int ret;

    for (int i = 0; i < feature->nb_options; i++) {
        const VxOption *option = &feature->options[i];
        const bool matches =
            !strcmp(setting->key, option->name) ||
            (takes_suffixes && option->suffix && !strcmp(setting->key, option->suffix));

        if (matches && option->type == VX_OPTION_CHOICE)
            return parse_choice(feature, option, setting, &request->options[i], error);
        if (matches)
            return parse_value(option, setting, &request->options[i], error);
        vx_list_append(known, sizeof(known), option->name);
    }
    if (*known)
        ret =
            vx_fail(error, "%s has no option '%s'; it has %s", feature->name, setting->key, known);
    else
        ret = vx_fail(error, "%s takes no options, but '%s' is set", feature->name, setting->key);
    return vx_ignorable(ret, error);
}

int vx_request_check(const VxRequest *request, VxError *error)
{
    const VxFeature *feature = request->feature;
    const int ret = feature->check ? feature->check(request->options, error) : 0;

    return vx_error_context(ret, error, "%s", feature->name);
}

bool vx_request_same_names(const VxRequest *a, const VxRequest *b)
{
    if (a->feature != b->feature)
        return false;
    for (int i = 0; i < a->feature->nb_options; i++)
        if (a->feature->options[i].suffix && a->options[i] != b->options[i])
            return false;
    return true;
}

int vx_request_merge(VxRequest *request, const VxRequest *other, VxError *error)
{
    const VxFeature *feature = request->feature;

    request->model_inputs |= other->model_inputs;
    request->by_user |= other->by_user;
    for (int i = 0; i < feature->nb_options; i++) {
        if (feature->options[i].type == VX_OPTION_EXTRA)
            request->options[i] = fmax(request->options[i], other->options[i]);
        else if (request->options[i] != other->options[i])
            return vx_ignorable(
                vx_fail(error,
                        "%s is requested twice with different values of %s, but both "
                        "would be logged under the same name",
                        feature->name, feature->options[i].name),
                error);
    }
    return 0;
}

void vx_request_output_name(const VxRequest *request, int output, char name[VX_MAX_NAME])
{
    const VxFeature *feature = request->feature;

    snprintf(name, VX_MAX_NAME, "%s", feature->outputs[output].name);
    if (feature->outputs[output].flags & VX_OUTPUT_NO_SUFFIX)
        return;
    for (int i = 0; i < feature->nb_options; i++) {
        const VxOption *option = &feature->options[i];
        const size_t length = strlen(name);
        VxNumberText value;

        if (!option->suffix || request->options[i] == option->fallback)
            continue;
        if (option->type == VX_OPTION_BOOL)
            snprintf(name + length, VX_MAX_NAME - length, "_%s", option->suffix);
        else if (option->type == VX_OPTION_CHOICE)
            snprintf(name + length, VX_MAX_NAME - length, "_%s_%s", option->suffix,
                     feature->choices[(int)request->options[i]]);
        else
            snprintf(name + length, VX_MAX_NAME - length, "_%s_%s", option->suffix,
                     vx_format_general(&value, request->options[i]));
    }
}
