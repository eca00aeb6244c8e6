/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the `model` and `feature` options ask for, with each feature instance listed once. */

#ifndef VMAFX_HOST_SCORE_METRICS_H
#define VMAFX_HOST_SCORE_METRICS_H

#include "host/model/model.h"
#include "host/vmafx_engine.h"

struct VmafxMetrics {
    VmafxDialect dialect;
    VxModel *models;
    int nb_models;
    VxRequest *requests; /* in log order; those of models come first */
    int nb_requests;
};

/* Returns the index of the request with the same output names, or nb_requests if there is none. */
int vx_metrics_find(const VmafxMetrics *metrics, const VxRequest *request);

/* Adds a request whose output names are new. */
int vx_metrics_append(VmafxMetrics *metrics, const VxRequest *request, VxError *error);

/* Whether any feature has `reads_colour`. */
bool vx_metrics_read_colour(const VmafxMetrics *metrics);

/* libvmaf_cuda always logs integer_motion, which is the output of motion's `debug` option. */
int vx_metrics_add_debug_motion(VmafxMetrics *metrics, VxError *error);

#endif /* VMAFX_HOST_SCORE_METRICS_H */
