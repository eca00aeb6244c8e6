/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/metrics.h"

#include <stdlib.h>
#include <string.h>

#include "host/message.h"

int vx_metrics_find(const VmafxMetrics *metrics, const VxRequest *request)
{
    int i = 0;

    while (i < metrics->nb_requests && !vx_request_same_names(&metrics->requests[i], request))
        i++;
    return i;
}

static int add_request(VmafxMetrics *metrics, const VxRequest *request, VxError *error)
{
    const int index = vx_metrics_find(metrics, request);
    VxRequest *grown;
    int ret;

    if (request->feature->check && (ret = request->feature->check(request->options, error)) < 0)
        return vx_error_context(ret, error, "%s", request->feature->name);
    if (index < metrics->nb_requests)
        return vx_request_merge(&metrics->requests[index], request, error);
    if (!(grown = realloc(metrics->requests, (index + 1) * sizeof(*grown))))
        return vx_fail_memory(error);
    metrics->requests = grown;
    metrics->requests[metrics->nb_requests++] = *request;
    return 0;
}

static int add_feature(void *opaque, const VxItem *item, VxError *error)
{
    const char *name = vx_item_value(item, "name");
    const VxFeature *feature;
    VxRequest request;
    int ret;

    if (name && item->bare)
        return vx_fail(error, "'%s' and '%s' are two features: put | between them", item->bare,
                       name);
    if (!name && !(name = item->bare))
        return vx_fail(error, "a feature needs a name");
    if ((ret = vx_find_feature(&feature, name, error)) < 0)
        return ret;

    request = vx_request(feature);
    request.by_user = true;
    for (int i = 0; i < item->nb_settings; i++)
        if (strcmp(item->settings[i].key, "name") != 0 &&
            (ret = vx_request_set(&request, &item->settings[i], error)) < 0)
            return ret;
    return add_request(opaque, &request, error);
}

static int add_inputs(VmafxMetrics *metrics, const VxModel *model, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < model->nb_inputs && ret >= 0; i++)
        ret = add_request(metrics, &model->inputs[i].request, error);
    for (int i = 0; i < model->nb_members && ret >= 0; i++)
        ret = add_inputs(metrics, &model->members[i], error);
    return ret;
}

static int add_model(void *opaque, const VxItem *item, VxError *error)
{
    VmafxMetrics *metrics = opaque;
    VxModel *model = realloc(metrics->models, (metrics->nb_models + 1) * sizeof(*model));
    int ret;

    if (!model)
        return vx_fail_memory(error);
    metrics->models = model;
    model = memset(model + metrics->nb_models++, 0, sizeof(*model));

    ret = vx_model_load(model, item, error);
    return ret < 0 ? ret : add_inputs(metrics, model, error);
}

static int count_named(const VmafxMetrics *metrics, const char *name)
{
    int count = 0;

    for (int i = 0; i < metrics->nb_models; i++)
        count += metrics->models[i].name && !strcmp(metrics->models[i].name, name);
    return count;
}

static char *file_stem(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');

    return dot && dot > name && !strcmp(dot, ".json") ? strndup(name, dot - name) : strdup(name);
}

/* One score is called "vmaf", as scripts expect; the others are called after their models. */
static int name_models(VmafxMetrics *metrics, VxError *error)
{
    for (int i = 0; i < metrics->nb_models; i++) {
        VxModel *model = &metrics->models[i];

        if (!model->name)
            model->name = count_named(metrics, "vmaf") ? file_stem(model->source) : strdup("vmaf");
        if (!model->name)
            return vx_fail_memory(error);
        if (count_named(metrics, model->name) > 1)
            return vx_fail(error,
                           "two models are called '%s'; give one another name=", model->name);
    }
    return 0;
}

static int parse(VmafxMetrics *metrics, const char *models, const char *features, VxError *error)
{
    int ret;

    if ((ret = vx_for_each_item(models, add_model, metrics, error)) < 0 ||
        (ret = vx_for_each_item(features, add_feature, metrics, error)) < 0)
        return ret;
    if (!metrics->nb_requests)
        return vx_fail(error, "nothing to measure: there is no model and no feature");
    return name_models(metrics, error);
}

int vmafx_metrics_parse(VmafxMetrics **metrics, const char *models, const char *features,
                        const VmafxLogger *logger)
{
    VxError error;
    int ret;

    *metrics = calloc(1, sizeof(**metrics));
    ret = *metrics ? parse(*metrics, models, features, &error) : vx_fail_memory(&error);
    if (ret < 0)
        vmafx_metrics_free(metrics);
    return vx_report(logger, ret, &error);
}

void vmafx_metrics_free(VmafxMetrics **metrics)
{
    if (!*metrics)
        return;
    for (int i = 0; i < (*metrics)->nb_models; i++)
        vx_model_free(&(*metrics)->models[i]);
    free((*metrics)->models);
    free((*metrics)->requests);
    free(*metrics);
    *metrics = NULL;
}
