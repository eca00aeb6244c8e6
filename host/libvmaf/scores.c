/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads, imports and pools a context's values. */

#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/context.h"
#include "host/libvmaf/messages.h"
#include "host/libvmaf/model.h"
#include "host/results/prediction.h"

/* Which values are read: one index, or a pool over several. */
typedef struct Query {
    VxIndices indices;
    bool is_pooled;
    enum VmafPoolingMethod method;
} Query;

static Query at_index(unsigned index)
{
    return (Query){ .indices = { index, index, 1 } };
}

static Query pooled(const VmafContext *context, enum VmafPoolingMethod method, unsigned low,
                    unsigned high)
{
    return (Query){ { low, high, context->subsample }, true, method };
}

/* The store goes by the names in logs. Some outputs have a longer key. */
static const char *logged_name(const char *key)
{
    const VxFeature *feature;
    const VxOutput *output = vx_find_output(key, &feature);

    if (output)
        return output->name;
    if ((output = vx_find_integer_twin(key)))
        return output->name + strlen("integer_");
    return !strcmp(key, "Speed_temporal_feature_speed_temporal_score") ? "speed_temporal" : key;
}

static int answer(const VxStore *store, const char *name, const Query *query, double *score,
                  VxError *error)
{
    static const VmafxPoolMethod methods[] = {
        [VMAF_POOL_METHOD_MIN] = VMAFX_POOL_MIN,
        [VMAF_POOL_METHOD_MAX] = VMAFX_POOL_MAX,
        [VMAF_POOL_METHOD_MEAN] = VMAFX_POOL_MEAN,
        [VMAF_POOL_METHOD_HARMONIC_MEAN] = VMAFX_POOL_HARMONIC_MEAN,
    };
    VxSeries series = { 0 };
    int ret;

    if (!query->is_pooled)
        return vx_store_get(store, name, query->indices.low, score, error);
    if ((ret = vx_store_gather(store, name, query->indices, &series, error)) >= 0)
        *score = vx_series_pool(&series, (VmafxPool){ .method = methods[query->method] });
    return ret;
}

/* Locks the context, also if it fails, and waits for the values that the query may read. */
static int begin(VmafContext *context, const Query *query, VxError *error)
{
    pthread_mutex_lock(&context->lock);
    if (query->is_pooled &&
        (query->method < VMAF_POOL_METHOD_MIN || query->method >= VMAF_POOL_METHOD_NB))
        return vx_fail(error, "%d is not a pooling method", (int)query->method);
    return vx_context_await(context, query->indices, error);
}

/* Callers probe for keys and indices that may not be there, so such a failure is no news. */
static int end(VmafContext *context, const Query *query, int status, const VxError *error)
{
    pthread_mutex_unlock(&context->lock);
    if (status != -ENOENT || query->is_pooled)
        return vx_libvmaf_result(status, error);
    vx_message(&vx_libvmaf_logger, VMAFX_VERBOSE, "%s", error->text);
    return vx_libvmaf_code(status);
}

static int read_feature(VmafContext *context, const char *key, Query query, double *score)
{
    VxError error;
    int ret = begin(context, &query, &error);

    if (ret >= 0)
        ret = answer(&context->store, logged_name(key), &query, score, &error);
    return end(context, &query, ret, &error);
}

static int read_model(VmafContext *context, const VmafModel *model, Query query, double *score)
{
    VxError error;
    int ret;

    if ((ret = begin(context, &query, &error)) >= 0 &&
        (ret = vx_libvmaf_check_overloads(&model->single, &error)) >= 0 &&
        (ret = vx_predict(&context->store, &model->single.model, query.indices, &error)) >= 0)
        ret = answer(&context->store, model->name, &query, score, &error);
    return end(context, &query, ret, &error);
}

static int answer_statistics(const VxStore *store, const VxModel *group, const Query *query,
                             VmafModelCollectionScore *score, VxError *error)
{
    double values[VX_NB_STATISTICS] = { 0 };

    for (int i = 0; i < VX_NB_STATISTICS; i++) {
        char *name = vx_suffixed_name(group->name, vx_statistic_suffixes[i]);
        const int ret =
            name ? answer(store, name, query, &values[i], error) : vx_fail_memory(error);

        free(name);
        if (ret < 0)
            return ret;
    }
    score->type = VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP;
    score->bootstrap.bagging_score = values[VX_BAGGING];
    score->bootstrap.stddev = values[VX_DEVIATION];
    score->bootstrap.ci.p95.lo = values[VX_INTERVAL_LOW];
    score->bootstrap.ci.p95.hi = values[VX_INTERVAL_HIGH];
    return 0;
}

static int read_collection(VmafContext *context, const VmafModelCollection *collection, Query query,
                           VmafModelCollectionScore *score)
{
    const VxModel *group = &collection->group.model;
    VxError error;
    int ret;

    if ((ret = begin(context, &query, &error)) >= 0 &&
        (ret = vx_libvmaf_check_overloads(&collection->group, &error)) >= 0 &&
        (ret = vx_predict_members(&context->store, group, query.indices, &error)) >= 0)
        ret = answer_statistics(&context->store, group, &query, score, &error);
    return end(context, &query, ret, &error);
}

int vmaf_feature_score_at_index(VmafContext *vmaf, const char *feature_name, double *score,
                                unsigned index)
{
    VX_LIBVMAF_REQUIRE(vmaf && feature_name && score);
    return read_feature(vmaf, feature_name, at_index(index), score);
}

int vmaf_score_at_index(VmafContext *vmaf, VmafModel *model, double *score, unsigned index)
{
    VX_LIBVMAF_REQUIRE(vmaf && model && score);
    return read_model(vmaf, model, at_index(index), score);
}

int vmaf_score_at_index_model_collection(VmafContext *vmaf, VmafModelCollection *model_collection,
                                         VmafModelCollectionScore *score, unsigned index)
{
    VX_LIBVMAF_REQUIRE(vmaf && model_collection && score);
    return read_collection(vmaf, model_collection, at_index(index), score);
}

int vmaf_feature_score_pooled(VmafContext *vmaf, const char *feature_name,
                              enum VmafPoolingMethod pool_method, double *score, unsigned index_low,
                              unsigned index_high)
{
    VX_LIBVMAF_REQUIRE(vmaf && feature_name && score);
    return read_feature(vmaf, feature_name, pooled(vmaf, pool_method, index_low, index_high),
                        score);
}

int vmaf_score_pooled(VmafContext *vmaf, VmafModel *model, enum VmafPoolingMethod pool_method,
                      double *score, unsigned index_low, unsigned index_high)
{
    VX_LIBVMAF_REQUIRE(vmaf && model && score);
    return read_model(vmaf, model, pooled(vmaf, pool_method, index_low, index_high), score);
}

int vmaf_score_pooled_model_collection(VmafContext *vmaf, VmafModelCollection *model_collection,
                                       enum VmafPoolingMethod pool_method,
                                       VmafModelCollectionScore *score, unsigned index_low,
                                       unsigned index_high)
{
    VX_LIBVMAF_REQUIRE(vmaf && model_collection && score);
    return read_collection(vmaf, model_collection, pooled(vmaf, pool_method, index_low, index_high),
                           score);
}

/* It waits as a read does, so that it never takes the place of a value that is being measured. */
int vmaf_import_feature_score(VmafContext *vmaf, const char *feature_name, double value,
                              unsigned index)
{
    const Query query = at_index(index);
    VxError error;
    int ret;

    VX_LIBVMAF_REQUIRE(vmaf && feature_name);
    if ((ret = begin(vmaf, &query, &error)) >= 0)
        ret = vx_store_put(&vmaf->store, logged_name(feature_name), index, value, &error);
    return end(vmaf, &query, ret, &error);
}
