/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/model/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/number.h"

const char *const vx_statistic_suffixes[VX_NB_STATISTICS] = { "_bagging", "_stddev", "_ci_p95_lo",
                                                              "_ci_p95_hi" };

/* Applies the piecewise linear map. Its first and last segments extend beyond their knots. */
static double follow_knots(const VxTransform *transform, double score)
{
    int i = 0;
    double slope;

    while (i + 2 < transform->nb_knots && transform->knots[i + 1].x <= score)
        i++;
    slope = (transform->knots[i + 1].y - transform->knots[i].y) /
            (transform->knots[i + 1].x - transform->knots[i].x);
    return slope * score + (transform->knots[i].y - transform->knots[i].x * slope);
}

static double apply_transform(const VxTransform *transform, double input)
{
    const double *p = transform->polynomial;
    double score = transform->has_polynomial ? p[0] + p[1] * input + p[2] * input * input : input;

    if (transform->nb_knots)
        score = follow_knots(transform, score);
    if (transform->at_most_input && score > input)
        score = input;
    if (transform->at_least_input && score < input)
        score = input;
    return score;
}

static double undo(VxLinear line, double value)
{
    return (value - line.intercept) / line.slope;
}

static void correct_chroma(const VxModel *model, double *normalised)
{
    const VxChromaCorrection *correction = &model->correction;
    const VxLinear line = model->inputs[correction->chroma].normalise;
    const double adm = undo(model->inputs[correction->adm].normalise, normalised[correction->adm]);

    if (undo(line, normalised[correction->chroma]) == 0)
        normalised[correction->chroma] =
            line.slope * (correction->factor - correction->factor * adm) + line.intercept;
}

double vx_model_regress(const VxModel *model, const double *inputs)
{
    double normalised[VX_MAX_MODEL_INPUTS] = { 0 };

    for (int i = 0; i < model->nb_inputs; i++) {
        const VxLinear *line = &model->inputs[i].normalise;

        normalised[i] = line->slope * inputs[i] + line->intercept;
    }
    if (model->correction.factor)
        correct_chroma(model, normalised);
    return undo(model->normalise, vx_svr_predict(&model->svr, normalised));
}

double vx_model_adjust(const VxModel *model, double score)
{
    if (model->transform.enabled)
        score = apply_transform(&model->transform, score);

    /* fmin() and fmax() are not used, since they would turn NaN into a score. */
    if (model->clip && score < model->clip_low)
        return model->clip_low;
    return model->clip && score > model->clip_high ? model->clip_high : score;
}

char *vx_suffixed_name(const char *name, const char *suffix)
{
    const size_t size = strlen(name) + strlen(suffix) + 1;
    char *result = malloc(size);

    if (result)
        snprintf(result, size, "%s%s", name, suffix);
    return result;
}

static double percentile(const double *sorted, int count, double percent)
{
    const double place = percent * (count - 1) / 100;
    const int below = (int)place;

    if (below == place)
        return sorted[below];
    return sorted[below] * (below + 1 - place) + sorted[below + 1] * (place - below);
}

/* The deviation is scaled by the slope of the adjustment, so it is 0 where scores are clipped. */
void vx_model_statistics(const VxModel *model, double *results, double out[VX_NB_STATISTICS])
{
    const VxModel *member = model->members;
    const int count = model->nb_members;
    double mean = 0, squares = 0;

    for (int i = 0; i < count; i++)
        mean += results[i];
    mean /= count;
    for (int i = 0; i < count; i++)
        squares += (results[i] - mean) * (results[i] - mean);

    out[VX_BAGGING] = vx_model_adjust(member, mean);
    out[VX_DEVIATION] =
        sqrt(squares / count) *
        ((vx_model_adjust(member, mean + 0.01) - vx_model_adjust(member, mean - 0.01)) / 0.02);
    out[VX_INTERVAL_LOW] = out[VX_INTERVAL_HIGH] = NAN;
    if (isnan(mean))
        return;
    vx_sort_doubles(results, count);
    out[VX_INTERVAL_LOW] = vx_model_adjust(member, percentile(results, count, 2.5));
    out[VX_INTERVAL_HIGH] = vx_model_adjust(member, percentile(results, count, 97.5));
}

void vx_model_free(VxModel *model)
{
    for (int i = 0; i < model->nb_members; i++)
        vx_model_free(&model->members[i]);
    free(model->members);
    vx_svr_free(&model->svr);
    free(model->name);
    free(model->source);
}
