/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One distorted input against the reference: pairs go in, and their scores come out, logged. */

#ifndef AVFILTER_VMAFX_RUN_H
#define AVFILTER_VMAFX_RUN_H

#include "vmafx_match.h"
#include "vmafx_probe.h"
#include "vmafx_range.h"
#include "vmafx_strings.h"

typedef struct VmafxRun {
    struct VmafxLadder *ladder;
    const char *label;  /* or NULL */
    VmafxLogger logger; /* which puts the label first */
    char *kept_error;   /* takes its errors instead, during an attempt that may fail */
    VmafxInput distorted, reference;

    VmafxBackend *fallback; /* the CPU, where the GPU would not start */
    VmafxScorer *scorer;
    VmafxLog *log;
    bool owns_log;
    bool has_scarce_frames; /* the decoder's own */
    VmafxStrings keys;      /* in frame metadata, by metric */

    VmafxMatcher matcher;
    VmafxProbe probe; /* of the reference frames that no pair has */
    VmafxRangeCheck range;

    VmafxRunReport report; /* its warnings are ours */
    VmafxStrings warnings;
    int64_t nb_sent, nb_received, nb_scored, nb_with_nan;
    bool is_ended;
} VmafxRun;

void ff_vmafx_run_init(VmafxRun *run, struct VmafxLadder *ladder, const char *label);

/* Before and after the ladder's backend is opened. */
int ff_vmafx_run_open_inputs(VmafxRun *run, AVFilterLink *distorted, AVFilterLink *reference);
int ff_vmafx_run_start(VmafxRun *run);

/* The reference frames in two seconds, which is how far the content check looks. */
int ff_vmafx_run_reach(const VmafxRun *run);

/* Once it has had a pair. */
const VmafxMetric *ff_vmafx_run_leading_metric(const VmafxRun *run);

bool ff_vmafx_run_is_full(const VmafxRun *run);

/* The run must not be full. */
int ff_vmafx_run_send(VmafxRun *run, const AVFrame *distorted, const AVFrame *reference,
                      const VmafxOrigin *origin, VmafxRole role);

/* No pair follows. */
void ff_vmafx_run_end(VmafxRun *run);

/* As vmafx_scorer_receive(). It logs the scores, and checks the pair's content. */
int ff_vmafx_run_receive(VmafxRun *run, VmafxScores *scores, bool wait);

/* For a filter that is freed before its end: scores what is under way. Returns whether there are
 * scores. */
bool ff_vmafx_run_stop_early(VmafxRun *run);

/* Whether there is anything to log. Subsampling may leave a part no frame of its own. */
bool ff_vmafx_run_has_result(const VmafxRun *run);

/* Brings the content check to its verdict. Nothing is received after that. */
int ff_vmafx_run_conclude(VmafxRun *run);

/* Puts the label first. */
void ff_vmafx_run_log(const VmafxRun *run, int level, const char *format, ...)
    av_printf_format(3, 4);

/* Goes to the console and into the log. */
int ff_vmafx_run_warn(VmafxRun *run, const char *format, ...) av_printf_format(2, 3);

/* The same for what holds for every rendition, and so stands on the console only once. */
int ff_vmafx_run_warn_all(VmafxRun *run, const char *text);

/* Before and after the ladder's backend is closed. */
void ff_vmafx_run_close(VmafxRun *run);
void ff_vmafx_run_uninit(VmafxRun *run);

#endif /* AVFILTER_VMAFX_RUN_H */
