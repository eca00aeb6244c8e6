/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/results/pool.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "host/score/request.h"
#include "host/util/message.h"
#include "host/util/number.h"

int vx_pool_parse(VmafxPool *pool, const char *name, VxError *error)
{
    static const char *const names[] = {
        [VMAFX_POOL_MIN] = "min",       [VMAFX_POOL_MAX] = "max",
        [VMAFX_POOL_MEAN] = "mean",     [VMAFX_POOL_HARMONIC_MEAN] = "harmonic_mean",
        [VMAFX_POOL_MEDIAN] = "median",
    };

    for (int i = 0; i < VX_COUNT(names); i++) {
        *pool = (VmafxPool){ .method = (VmafxPoolMethod)i };
        if (!strcasecmp(name, names[i]))
            return 0;
    }
    pool->method = VMAFX_POOL_PERCENTILE;
    if (!strncasecmp(name, "p", 1) && vx_parse_number(name + 1, &pool->percent) &&
        pool->percent >= 0 && pool->percent <= 100)
        return 0;
    return vx_fail(error, "unknown pool '%s'; there are " VX_POOL_NAMES, name);
}

int vmafx_pool_parse(VmafxPool *pool, const char *name, const VmafxLogger *logger)
{
    VxError error;

    VX_REQUIRE(logger, pool != NULL);
    VX_REQUIRE(logger, name != NULL);
    return vx_log_error(logger, vx_pool_parse(pool, name, &error), &error);
}

VxSeries vx_series_of(const VmafxMetric *metric)
{
    const VxFeature *feature;
    const VxOutput *output = vx_find_output(metric->name, &feature);

    return (VxSeries){ .is_signed = output && output->flags & VX_OUTPUT_SIGNED,
                       .ranked = vx_has_logged_ranks(metric) };
}

int vx_series_reserve(VxSeries *series, VxError *error)
{
    const size_t capacity = series->capacity + series->capacity / 2 + 1024;
    double *grown;

    if (!series->ranked || series->count < series->capacity)
        return 0;
    if (!(grown = realloc(series->values, capacity * sizeof(*grown))))
        return vx_fail_memory(error);
    series->values = grown;
    series->capacity = capacity;
    return 0;
}

void vx_series_clear(VxSeries *series)
{
    *series = (VxSeries){ .is_signed = series->is_signed,
                          .ranked = series->ranked,
                          .values = series->values,
                          .capacity = series->capacity };
}

void vx_series_add(VxSeries *series, double value, double time)
{
    if (!series->count || value < series->min) {
        series->min = value;
        series->min_time = time;
    }
    if (!series->count || value > series->max) {
        series->max = value;
        series->max_time = time;
    }
    series->sum += value;
    series->inverse_sum += 1 / (value + 1);
    if (series->ranked)
        series->values[series->count] = value;
    series->count++;
}

static double pool_by_rank(VxSeries *series, VmafxPool pool)
{
    const size_t count = series->count;
    double rank;

    if (!series->ranked || isnan(series->sum))
        return NAN;
    if (series->nb_sorted < count)
        vx_sort_doubles(series->values, count);
    series->nb_sorted = count;

    if (pool.method == VMAFX_POOL_MEDIAN)
        return (series->values[(count - 1) / 2] + series->values[count / 2]) / 2;
    /* The factor keeps a rank that is exactly whole, such as 1.1% of 3000, from rounding up. */
    rank = ceil(pool.percent * (double)count / 100 * (1 - 0x1p-50));
    return series->values[(size_t)fmin(fmax(rank, 1), (double)count) - 1];
}

double vx_series_pool(VxSeries *series, VmafxPool pool)
{
    if (!series->count)
        return NAN;
    switch (pool.method) {
    case VMAFX_POOL_MIN:
        return series->min;
    case VMAFX_POOL_MAX:
        return series->max;
    case VMAFX_POOL_MEAN:
        return series->sum / (double)series->count;
    case VMAFX_POOL_HARMONIC_MEAN: /* As in libvmaf, 1 is added to each value, since it may be 0. */
        if (series->is_signed && series->min <= -1)
            return NAN;
        return (double)series->count / series->inverse_sum - 1;
    case VMAFX_POOL_MEDIAN:
    case VMAFX_POOL_PERCENTILE:
        return pool_by_rank(series, pool);
    default:
        return NAN;
    }
}

void vx_series_free(VxSeries *series)
{
    free(series->values);
}
