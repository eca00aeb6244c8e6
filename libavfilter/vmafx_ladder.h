/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What all renditions of a filter have in common: options, metrics, gates and the backend. */

#ifndef AVFILTER_VMAFX_LADDER_H
#define AVFILTER_VMAFX_LADDER_H

#include "vmafx_part.h"
#include "vmafx_run.h"

enum { VMAFX_BACKEND_AUTO, VMAFX_BACKEND_CPU, VMAFX_BACKEND_CUDA };

/* Set through AVOptions. */
typedef struct VmafxOptions {
    char *model, *feature;
    char *log_path, *log_fmt, *pool;
    int log_precision;
    int device, n_threads, n_subsample;
    char *renditions, *fail_if, *part;
    int64_t window; /* in microseconds */

    struct {
        char *backend, *depth, *pair, *offset, *scale;
    } words;

    int backend, depth, pair, offset, scale; /* what those words mean */
    VmafxDialect dialect;                    /* by the filter's name */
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
    bool may_fall_back; /* from that backend to the CPU */
    bool may_be_rebuilt;
    VmafxSegment segment;
    VmafxPart part;
    VmafxStrings notes;
    char *labels; /* cut into pieces, to which the runs point */

    VmafxRun runs[VMAFX_MAX_RENDITIONS];
    int nb_runs;
} VmafxLadder;

/* Checks every option that needs no picture. It writes nothing and starts nothing. */
int ff_vmafx_ladder_init(VmafxLadder *ladder, AVFilterContext *ctx, const VmafxOptions *options);

/* Once the input links are configured. */
int ff_vmafx_ladder_config(VmafxLadder *ladder);

int ff_vmafx_ladder_open_cpu(const VmafxLadder *ladder, VmafxBackend **backend);

/* A warning from before the first frame. It waits for that, as ffmpeg sets each filter up twice. */
int ff_vmafx_ladder_note(VmafxLadder *ladder, const char *format, ...) av_printf_format(2, 3);

/* Before any frame is taken from a link: those that still wait there are lost with the graph too.
 */
void ff_vmafx_ladder_watch(VmafxLadder *ladder);

/* For a filter that is freed before its end, in case the graph is being rebuilt. */
void ff_vmafx_ladder_bequeath(VmafxLadder *ladder);

void ff_vmafx_ladder_uninit(VmafxLadder *ladder);

/* The engine's level as FFmpeg's. */
int ff_vmafx_log_level(VmafxLevel level);

#endif /* AVFILTER_VMAFX_LADDER_H */
