/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Statistics of one metric over the frames. */

#ifndef VMAFX_HOST_RESULTS_POOL_H
#define VMAFX_HOST_RESULTS_POOL_H

#include "host/vmafx_engine.h"
#include "kernels/feature.h"

typedef struct VxSeries {
    size_t count;
    double min, max, sum, inverse_sum;
    double min_time, max_time; /* when the minimum and the maximum first occurred */
    bool is_signed;            /* a value of -1 or less leaves it without a harmonic mean */

    bool ranked;    /* keeps every value, for medians and percentiles */
    double *values; /* in no order */
    size_t capacity, nb_sorted;
} VxSeries;

#define VX_POOL_NAMES "mean, harmonic_mean, min, max, median and percentiles from p0 to p100"

int vx_pool_parse(VmafxPool *pool, const char *name, VxError *error);

static inline bool vx_pool_needs_ranks(VmafxPool pool)
{
    return pool.method == VMAFX_POOL_MEDIAN || pool.method == VMAFX_POOL_PERCENTILE;
}

/* Whether logs give the metric's median and percentiles. */
static inline bool vx_has_logged_ranks(const VmafxMetric *metric)
{
    return metric->kind == VMAFX_METRIC_MODEL || metric->kind == VMAFX_METRIC_MEMBER;
}

/* Returns an empty series that keeps what logs give of the metric. */
VxSeries vx_series_of(const VmafxMetric *metric);

/* Makes room for one more value, so that adding it cannot fail. */
int vx_series_reserve(VxSeries *series, VxError *error);

void vx_series_add(VxSeries *series, double value, double time);

/* Forgets the values, and keeps their memory. */
void vx_series_clear(VxSeries *series);

double vx_series_pool(VxSeries *series, VmafxPool pool);

void vx_series_free(VxSeries *series);

#endif /* VMAFX_HOST_RESULTS_POOL_H */
