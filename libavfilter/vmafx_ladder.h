/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What all renditions of a filter have in common: options, metrics, gates and the backend. */

#ifndef AVFILTER_VMAFX_LADDER_H
#define AVFILTER_VMAFX_LADDER_H

#include "vmafx_run.h"

#define VMAFX_MAX_RENDITIONS 16

enum { VMAFX_BACKEND_AUTO, VMAFX_BACKEND_CPU, VMAFX_BACKEND_CUDA };

/* Set through AVOptions. */
typedef struct VmafxOptions {
    char *model, *feature;
    char *log_path, *log_fmt, *pool;
    int log_precision;
    int backend, device;
    int n_threads, n_subsample;
    int depth;
    int pair, offset, scale;
    char *renditions, *fail_if;
    int64_t window; /* in microseconds */
} VmafxOptions;

/* The filter's inputs are the runs' distorted ones, and then the reference. */
typedef struct VmafxLadder {
    AVFilterContext *ctx;
    const VmafxOptions *options;
    VmafxLogger logger;
    VmafxPool pool;
    VmafxMetrics *metrics;
    VmafxGates *gates;
    VmafxBackend *backend;
    char *labels; /* cut into pieces, to which the runs point */

    VmafxRun runs[VMAFX_MAX_RENDITIONS];
    int nb_runs;
} VmafxLadder;

/* Checks every option that needs no picture. It writes nothing and starts nothing. */
int ff_vmafx_ladder_init(VmafxLadder *ladder, AVFilterContext *ctx, const VmafxOptions *options);

/* Once the input links are configured. */
int ff_vmafx_ladder_config(VmafxLadder *ladder);

void ff_vmafx_ladder_uninit(VmafxLadder *ladder);

/* The engine's level as FFmpeg's. */
int ff_vmafx_log_level(VmafxLevel level);

#endif /* AVFILTER_VMAFX_LADDER_H */
