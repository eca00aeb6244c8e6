/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A short clip pair, and the integer sums that a backend makes of it. */

#ifndef VMAFX_CHECKER_TRIAL_H
#define VMAFX_CHECKER_TRIAL_H

#include "fate-tests/checker/pictures.h"
#include "host/score/plan.h"

#define MAX_FRAMES 5
#define MAX_SUMS   8192 /* XPSNR has five for each block */

/* The steps that a trial's pictures go through before they are scored. */
enum {
    SCALES_DISTORTED = 1 << 0,
    SCALES_REFERENCE = 1 << 1,
    CONVERTS = 1 << 2,
};

typedef struct Trial {
    VmafxFormat formats[VX_NB_INPUTS];
    VxForm form;
    int pattern, nb_frames, subsample;
    int nb_rungs, own_rung; /* of a ladder, whose other rungs get the wrong frames */
    VmafxScale scale;
    bool in_place[VX_NB_INPUTS]; /* whether CUDA gets the input in device memory */
    TestPicture pictures[MAX_FRAMES][VX_NB_PICTURES];
} Trial;

typedef struct Sums {
    uint64_t of_frame[MAX_FRAMES][MAX_SUMS];
    int nb_measured; /* the features' sums, which the fingerprints follow */
} Sums;

/* Chooses everything but the size that is scored. The caller frees the trial in any case. */
bool trial_make(Trial *trial, const VmafxMetrics *metrics, int width, int height, int pattern,
                unsigned steps, Random *random);

bool trial_run(const Trial *trial, const VmafxMetrics *metrics, VmafxBackend *backend,
               bool is_alone, Sums *sums, const VmafxLogger *logger);

void trial_free(Trial *trial);

#endif /* VMAFX_CHECKER_TRIAL_H */
