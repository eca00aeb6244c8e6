/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One run of the engine inside a filter: paired frames go in, and come out with their scores. */

#ifndef AVFILTER_VMAFX_RUN_H
#define AVFILTER_VMAFX_RUN_H

#include "libavutil/fifo.h"

#include "vmafx_input.h"

enum { VMAFX_DISTORTED, VMAFX_REFERENCE, VMAFX_NB_INPUTS };

enum { VMAFX_BACKEND_AUTO, VMAFX_BACKEND_CPU, VMAFX_BACKEND_CUDA };

/* Set through AVOptions. */
typedef struct VmafxRunOptions {
    char *model, *feature;
    char *log_path, *log_fmt, *pool;
    int log_precision;
    int backend, device;
    int n_threads, n_subsample;
    int depth;
} VmafxRunOptions;

typedef struct VmafxRun {
    AVFilterContext *ctx;
    const VmafxRunOptions *options;
    VmafxLogger logger;
    VmafxPool pool;
    VmafxInput inputs[VMAFX_NB_INPUTS];

    VmafxMetrics *metrics;
    VmafxBackend *backend;
    VmafxScorer *scorer;
    VmafxLog *log;

    AVFifo *waiting; /* distorted frames whose scores are to come */
    char **keys;     /* in frame metadata, by metric */
    int nb_keys;
    char **warnings;
    int nb_warnings;
    int64_t nb_scored, nb_with_nan;
} VmafxRun;

/* Checks every option that needs no picture. It writes nothing and starts nothing. */
int ff_vmafx_run_init(VmafxRun *run, AVFilterContext *ctx, const VmafxRunOptions *options);

/* Once the input links are configured. */
int ff_vmafx_run_config(VmafxRun *run);

bool ff_vmafx_run_is_full(const VmafxRun *run);

/* The run must not be full. It takes the distorted frame, even if it fails. */
int ff_vmafx_run_send(VmafxRun *run, AVFrame *distorted, const AVFrame *reference,
                      const VmafxOrigin *origin);

/* No pair follows. */
void ff_vmafx_run_end(VmafxRun *run);

/* As vmafx_scorer_receive(). It logs the scores, and puts them in the frame's metadata. */
int ff_vmafx_run_receive(VmafxRun *run, AVFrame **frame, bool wait);

/* Goes to the console and into the log. */
int ff_vmafx_run_warn(VmafxRun *run, const char *format, ...) av_printf_format(2, 3);

/* Prints the pooled scores of the frames received, and writes the log. */
int ff_vmafx_run_report(VmafxRun *run, VmafxRunReport report);

void ff_vmafx_run_uninit(VmafxRun *run);

#endif /* AVFILTER_VMAFX_RUN_H */
