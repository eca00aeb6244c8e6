/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/prediction.h"

#include <stdio.h>
#include <stdlib.h>

static int regress(const VxStore *store, const VxModel *model, int64_t index, double *result,
                   VxError *error)
{
    double inputs[VX_MAX_MODEL_INPUTS];

    for (int i = 0; i < model->nb_inputs; i++) {
        char name[VX_MAX_NAME];
        int ret;

        vx_request_output_name(&model->inputs[i].request, model->inputs[i].output, name);
        if ((ret = vx_store_get(store, name, index, &inputs[i], error)) < 0)
            return ret;
    }
    *result = vx_model_regress(model, inputs);
    return 0;
}

int vx_predict(VxStore *store, const VxModel *model, VxIndices indices, VxError *error)
{
    for (int64_t index = vx_first_index(indices); index <= indices.high; index += indices.step) {
        double result;
        int ret;

        if (vx_column_at(vx_store_find(store, model->name), index))
            continue;
        if ((ret = regress(store, model, index, &result, error)) < 0 ||
            (ret = vx_store_put(store, model->name, index, vx_model_adjust(model, result), error)) <
                0)
            return ret;
    }
    return 0;
}

static int put_if_new(VxStore *store, const VxModel *model, const char *suffix, int64_t index,
                      double value, VxError *error)
{
    char *name = vx_suffixed_name(model->name, suffix);
    int ret = 0;

    if (!name)
        return vx_fail_memory(error);
    if (!vx_column_at(vx_store_find(store, name), index))
        ret = vx_store_put(store, name, index, value, error);
    free(name);
    return ret;
}

static int predict_members_at(VxStore *store, const VxModel *model, int64_t index, VxError *error)
{
    double results[VX_MAX_MEMBERS], statistics[VX_NB_STATISTICS];
    int ret;

    for (int i = 0; i < model->nb_members; i++)
        if ((ret = regress(store, &model->members[i], index, &results[i], error)) < 0)
            return ret;
    for (int i = 0; i < model->nb_members; i++) {
        const double score = vx_model_adjust(&model->members[i], results[i]);
        char suffix[16];

        snprintf(suffix, sizeof(suffix), VX_MEMBER_SUFFIX, i + 1);
        if ((ret = put_if_new(store, model, suffix, index, score, error)) < 0)
            return ret;
    }
    vx_model_statistics(model, results, statistics);
    for (int i = 0; i < VX_NB_STATISTICS; i++)
        if ((ret = put_if_new(store, model, vx_statistic_suffixes[i], index, statistics[i],
                              error)) < 0)
            return ret;
    return 0;
}

int vx_predict_members(VxStore *store, const VxModel *model, VxIndices indices, VxError *error)
{
    int ret = 0;

    for (int64_t i = vx_first_index(indices); i <= indices.high && ret >= 0; i += indices.step)
        ret = predict_members_at(store, model, i, error);
    return ret;
}
