/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/report/rendition.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/json_file.h"
#include "host/command/report/marks.h"
#include "host/command/report/series.h"
#include "host/results/pool.h"

/* Returns the metric's index. */
static int choose_metric(const VxLogInfo *log, const VxRendition *first, const char *asked,
                         VxError *error)
{
    const int leading = vx_leading_metric(log);
    const char *name = first && !asked ? first->metric.name : asked;
    int metric;

    if (!name)
        return leading;
    metric = asked ? vx_asked_metric(&log->metrics, name) : vx_log_find_metric(log, name);
    if (metric >= 0)
        return metric;
    /* Logs may give the same model different names. The page warns if they do. */
    if (first && !asked && first->metric.is_model &&
        vx_describe_metric(log, log->metrics.items[leading]).is_model)
        return leading;
    return vx_fail_metric(&log->metrics, name, "metric", error);
}

static double pool(VxSeries *series, VmafxPoolMethod method, double percent)
{
    return vx_series_pool(series, (VmafxPool){ method, percent });
}

static int pool_scores(VxRendition *rendition, VxError *error)
{
    const bool lower_is_better = rendition->metric.lower_is_better;
    const VxLogInfo *info = &rendition->log.info;
    VxSeries series = { .is_signed = rendition->metric.is_signed, .ranked = true };
    int ret = 0;

    for (size_t i = 0; i < rendition->log.nb_frames && ret >= 0; i++)
        if (!isnan(rendition->scores[i]) && (ret = vx_series_reserve(&series, error)) >= 0)
            vx_series_add(&series, rendition->scores[i], 0);
    rendition->has_aggregate = json_object_get(info->aggregates, rendition->metric.name);
    rendition->overall =
        vx_overall_score(info, rendition->metric.name, pool(&series, VMAFX_POOL_MEAN, 0));
    rendition->harmonic_mean = pool(&series, VMAFX_POOL_HARMONIC_MEAN, 0);
    rendition->tail = pool(&series, VMAFX_POOL_PERCENTILE, lower_is_better ? 99 : 1);
    rendition->worst = pool(&series, lower_is_better ? VMAFX_POOL_MAX : VMAFX_POOL_MIN, 0);
    rendition->median = pool(&series, VMAFX_POOL_MEDIAN, 0);
    rendition->nb_unscored = rendition->log.nb_frames - series.count;
    rendition->decimals =
        vx_metric_decimals(rendition->metric, fmax(fabs(series.min), fabs(series.max)));
    vx_series_free(&series);
    return ret;
}

static VxSpread measure_spread(const double *values, size_t count)
{
    double nb_values = 0, sum = 0, squares = 0, mean;

    for (size_t i = 0; i < count; i++) {
        nb_values += !isnan(values[i]);
        sum += isnan(values[i]) ? 0 : values[i];
    }
    mean = sum / nb_values;
    for (size_t i = 0; i < count; i++)
        squares += isnan(values[i]) ? 0 : (values[i] - mean) * (values[i] - mean);
    return (VxSpread){ mean, sqrt(squares / nb_values) };
}

static int find_moments(VxRendition *rendition, VxError *error)
{
    const VxReadLog *log = &rendition->log;
    const VxDipSearch search = { .scores = rendition->scores,
                                 .count = log->nb_frames,
                                 .sign = vx_rendition_quality(rendition, 1),
                                 .median = rendition->median,
                                 .least_drop = pow(10, -rendition->decimals) };

    rendition->nb_moments = vx_find_moments(rendition->moments, &search);
    for (int i = 0; i < rendition->nb_moments; i++) {
        VxMoment *moment = &rendition->moments[i];

        if (!(moment->values = calloc(log->nb_columns, sizeof(*moment->values))))
            return vx_fail_memory(error);
        for (int k = 0; k < log->nb_columns; k++)
            moment->values[k] = log->columns[k][moment->frame];
        moment->reference = log->references[moment->frame];
    }
    return 0;
}

/* Frees what the page does not need frame by frame, so that only one log at a time is whole. */
static int condense(VxRendition *rendition, int shown, int nb_logs, VxError *error)
{
    VxReadLog *log = &rendition->log;

    rendition->spreads = calloc(log->nb_columns, sizeof(*rendition->spreads));
    rendition->other_metrics = vx_pack_other_metrics(log, shown, nb_logs);
    rendition->marks = vx_find_marks(log);
    if (!rendition->spreads || !rendition->other_metrics || !rendition->marks)
        return vx_fail_memory(error);
    for (int i = 0; i < log->nb_columns; i++) {
        rendition->spreads[i] = measure_spread(log->columns[i], log->nb_frames);
        if (i != shown) {
            free(log->columns[i]);
            log->columns[i] = NULL;
        }
    }
    free(log->references);
    log->references = NULL;
    return 0;
}

static int derive_times(VxReadLog *log, double frame_rate, VxError *error)
{
    if (log->times || !frame_rate)
        return 0;
    if (log->numbers[log->nb_frames - 1] / frame_rate > VX_MAX_LOGGED)
        return vx_fail(error, "--frame-rate %g is too low for its frame numbers", frame_rate);
    if (!(log->times = malloc(log->nb_frames * sizeof(*log->times))))
        return vx_fail_memory(error);
    for (size_t i = 0; i < log->nb_frames; i++)
        log->times[i] = log->numbers[i] / frame_rate;
    return 0;
}

static int read_rendition(VxRendition *rendition, const VxRendition *first,
                          const VxReportOptions *options, VxError *error)
{
    VxReadLog *log = &rendition->log;
    int shown, ret;

    if ((ret = vx_read_log(log, rendition->source->path, error)) < 0)
        return ret;
    if ((shown = choose_metric(&log->info, first, options->metric, error)) < 0)
        return shown;
    rendition->metric = vx_describe_metric(&log->info, log->info.metrics.items[shown]);
    rendition->scores = log->columns[shown];
    rendition->cost = vx_log_cost(&log->info);
    rendition->bitrate = vx_number_at(vx_rendition_logged(rendition, "distorted"), "bitrate");
    ret = derive_times(log, options->frame_rate, error);
    if (ret >= 0)
        ret = pool_scores(rendition, error);
    if (ret >= 0)
        ret = find_moments(rendition, error);
    return ret < 0 ? ret : condense(rendition, shown, options->nb_logs, error);
}

int vx_rendition_read(VxRendition *rendition, const VxRendition *first,
                      const VxReportOptions *options, VxError *error)
{
    return vx_error_context(read_rendition(rendition, first, options, error), error, "%s",
                            rendition->source->path);
}

void vx_rendition_free(VxRendition *rendition)
{
    free(rendition->name);
    vx_read_log_free(&rendition->log);
    free(rendition->spreads);
    for (int i = 0; i < rendition->nb_moments; i++)
        vx_moment_free(&rendition->moments[i]);
    json_decref(rendition->other_metrics);
    json_decref(rendition->marks);
    json_decref(rendition->coding);
}
