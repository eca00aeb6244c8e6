/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/score/metrics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/path.h"
#include "host/system/runtime.h"
#include "host/util/message.h"

typedef struct Parser {
    VmafxMetrics *metrics;
    /* Warns of settings that libvmaf ignores; NULL if they are errors. */
    const VmafxLogger *lenient;
} Parser;

int vx_metrics_find(const VmafxMetrics *metrics, const VxRequest *request)
{
    int i = 0;

    while (i < metrics->nb_requests && !vx_request_same_names(&metrics->requests[i], request))
        i++;
    return i;
}

int vx_metrics_append(VmafxMetrics *metrics, const VxRequest *request, VxError *error)
{
    VxRequest *grown = realloc(metrics->requests, (metrics->nb_requests + 1) * sizeof(*grown));

    if (!grown)
        return vx_fail_memory(error);
    metrics->requests = grown;
    metrics->requests[metrics->nb_requests++] = *request;
    return 0;
}

bool vx_metrics_read_colour(const VmafxMetrics *metrics)
{
    for (int i = 0; i < metrics->nb_requests; i++)
        if (metrics->requests[i].feature->reads_colour)
            return true;
    return false;
}

static int add_request(const Parser *parser, const VxRequest *request, VxError *error)
{
    VmafxMetrics *metrics = parser->metrics;
    const int index = vx_metrics_find(metrics, request);
    const int ret = vx_request_check(request, error);

    if (ret < 0)
        return ret;
    if (index == metrics->nb_requests)
        return vx_metrics_append(metrics, request, error);
    return vx_tolerate(parser->lenient, vx_request_merge(&metrics->requests[index], request, error),
                       error);
}

static int add_feature(void *opaque, const VxItem *item, VxError *error)
{
    const Parser *parser = opaque;
    const char *name = vx_item_value(item, "name");
    const VxFeature *feature;
    VxRequest request;
    int ret;

    if (name && item->bare)
        return vx_fail(error, "'%s' and '%s' are two features: put | between them", item->bare,
                       name);
    if (!name && !(name = item->bare))
        return vx_fail(error, "a feature needs a name");
    if (parser->lenient && !strcmp(name, "null"))
        return 0;
    if ((ret = (parser->lenient ? vx_find_extractor : vx_find_feature)(&feature, name, error)) < 0)
        return ret;

    request = vx_request(feature);
    request.by_user = true;
    for (int i = 0; i < item->nb_settings; i++)
        if (strcmp(item->settings[i].key, "name") != 0 &&
            (ret = vx_tolerate(
                 parser->lenient,
                 vx_request_set(&request, &item->settings[i], !parser->lenient, error), error)) < 0)
            return ret;
    return add_request(parser, &request, error);
}

static int add_inputs(const Parser *parser, const VxModel *model, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < model->nb_inputs && ret >= 0; i++)
        ret = add_request(parser, &model->inputs[i].request, error);
    for (int i = 0; i < model->nb_members && ret >= 0; i++)
        ret = add_inputs(parser, &model->members[i], error);
    return ret;
}

static int add_model(void *opaque, const VxItem *item, VxError *error)
{
    const Parser *parser = opaque;
    VmafxMetrics *metrics = parser->metrics;
    VxModel *model = realloc(metrics->models, (metrics->nb_models + 1) * sizeof(*model));
    int ret;

    if (!model)
        return vx_fail_memory(error);
    metrics->models = model;
    model = memset(model + metrics->nb_models++, 0, sizeof(*model));

    ret = vx_model_load(model, item, parser->lenient, error);
    return ret < 0 ? ret : add_inputs(parser, model, error);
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
    const char *name = vx_file_name(path);
    const char *dot = strrchr(name, '.');

    return dot && dot > name && !strcmp(dot, ".json") ? strndup(name, dot - name) : strdup(name);
}

/* The first unnamed model is logged as "vmaf", as scripts expect, and others under their source. */
static int name_models(const Parser *parser, VxError *error)
{
    VmafxMetrics *metrics = parser->metrics;

    for (int i = 0; i < metrics->nb_models; i++) {
        VxModel *model = &metrics->models[i];
        const bool is_second = !model->name && count_named(metrics, "vmaf");

        if (!model->name)
            model->name = is_second ? file_stem(model->source) : strdup("vmaf");
        if (!model->name)
            return vx_fail_memory(error);
        if (is_second && parser->lenient)
            vx_message(parser->lenient, VMAFX_WARNING,
                       "libvmaf would leave out a second model that has no name=; it is scored, "
                       "and logged as %s",
                       model->name);
        if (count_named(metrics, model->name) > 1)
            return vx_fail(error, "two models are called '%s'; rename one with name=", model->name);
    }
    return 0;
}

int vx_metrics_add_debug_motion(VmafxMetrics *metrics, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < metrics->nb_requests && ret >= 0; i++)
        if (!strcmp(metrics->requests[i].feature->name, "motion"))
            ret = vx_request_set(&metrics->requests[i], &(VxSetting){ "debug", "true" }, false,
                                 error);
    return ret;
}

static int parse(Parser *parser, const char *models, const char *features, VxError *error)
{
    VmafxMetrics *metrics = parser->metrics;
    int ret;

    if ((ret = vx_for_each_item(models, add_model, parser, error)) < 0 ||
        (ret = vx_for_each_item(features, add_feature, parser, error)) < 0 ||
        (metrics->dialect == VMAFX_DIALECT_LIBVMAF_CUDA &&
         (ret = vx_metrics_add_debug_motion(metrics, error)) < 0))
        return ret;
    if (!metrics->nb_requests)
        return vx_fail(error, "nothing to measure: there is no model and no feature");
    return name_models(parser, error);
}

int vmafx_metrics_parse_as(VmafxMetrics **metrics, VmafxDialect dialect, const char *models,
                           const char *features, const VmafxLogger *logger)
{
    const VmafxLogger lenient = logger ? *logger : (VmafxLogger){ 0 };
    Parser parser = { .lenient = dialect == VMAFX_DIALECT_OWN ? NULL : &lenient };
    VxError error;
    int ret;

    VX_REQUIRE(logger, metrics != NULL);
    *metrics = NULL;
    VX_REQUIRE(logger, (unsigned)dialect <= VMAFX_DIALECT_LIBVMAF_CUDA);
    if (!(*metrics = parser.metrics = calloc(1, sizeof(**metrics))))
        return vx_log_error(logger, vx_fail_memory(&error), &error);

    parser.metrics->dialect = dialect;
    ret = parse(&parser, models, features, &error);
    if (ret < 0)
        vmafx_metrics_free(metrics);
    return vx_log_error(logger, ret, &error);
}

int vmafx_metrics_parse(VmafxMetrics **metrics, const char *models, const char *features,
                        const VmafxLogger *logger)
{
    VX_REQUIRE(logger, metrics != NULL);
    return vmafx_metrics_parse_as(metrics, VMAFX_DIALECT_OWN, models, features, logger);
}

void vmafx_metrics_free(VmafxMetrics **metrics)
{
    if (!metrics || !*metrics)
        return;
    for (int i = 0; i < (*metrics)->nb_models; i++)
        vx_model_free(&(*metrics)->models[i]);
    free((*metrics)->models);
    free((*metrics)->requests);
    free(*metrics);
    *metrics = NULL;
}
