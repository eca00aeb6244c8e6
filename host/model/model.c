/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/model/model.h"

#include <stdlib.h>

/* The first and last segments go on beyond their knots. */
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

double vx_model_predict(const VxModel *model, const double *inputs)
{
    double normalised[VX_MAX_MODEL_INPUTS], score;

    for (int i = 0; i < model->nb_inputs; i++) {
        const VxLinear *line = &model->inputs[i].normalise;

        normalised[i] = line->slope * inputs[i] + line->intercept;
    }
    score = (vx_svr_predict(&model->svr, normalised) - model->normalise.intercept) /
            model->normalise.slope;
    if (model->transform.enabled)
        score = apply_transform(&model->transform, score);

    /* Not fmin() and fmax(), which would turn NaN into a score. */
    if (model->clip && score < model->clip_low)
        return model->clip_low;
    return model->clip && score > model->clip_high ? model->clip_high : score;
}

void vx_model_free(VxModel *model)
{
    vx_svr_free(&model->svr);
    free(model->name);
    free(model->source);
}
