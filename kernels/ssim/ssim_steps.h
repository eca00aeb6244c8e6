/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The steps that SSIM and MS-SSIM are both made of. */

#ifndef VMAFX_KERNELS_SSIM_STEPS_H
#define VMAFX_KERNELS_SSIM_STEPS_H

#include "kernels/feature.h"
#include "kernels/ssim/ssim.h"

/* CPU */

typedef struct SsimKernels {
    VxFetchRow *fetch_row;
    SsimAccumulate *accumulate;
    SsimAddBoxes *add_boxes;
    SsimHalve *halve;
    SsimFilter *filter;
    SsimCompare *compare;
} SsimKernels;

SsimKernels vx_ssim_kernels(unsigned cpu_flags);

typedef struct SsimBoxes {
    uint16_t *samples;
    int32_t *columns;
} SsimBoxes;

SsimBoxes vx_ssim_take_boxes(VxArena *arena, int width);

/* Makes row y of the reduced picture. */
void vx_ssim_reduce_row(const SsimKernels *kernels, SsimBoxes boxes, float *dst,
                        const VxPlane *plane, const SsimReduction *reduction, int y);

/* Vectors run past the end of a row, where leftovers could be slow denormal numbers. */
void vx_ssim_clear_padding(float *row, int width);

typedef struct SsimWindow {
    SsimMoments filtered[SSIM_TAPS]; /* a ring */
    int width, nb_rows;
} SsimWindow;

void vx_ssim_take_window(SsimWindow *window, VxArena *arena, int width);

/* Takes the next row of both pictures, and adds the positions whose window ends with it. */
void vx_ssim_add_row(const SsimKernels *kernels, SsimWindow *window, const float *ref,
                     const float *dis, uint64_t sums[SSIM_NB_SUMS]);

/* CUDA */

enum {
    SSIM_KERNEL_REDUCE_8BIT,
    SSIM_KERNEL_REDUCE_16BIT,
    SSIM_KERNEL_COMPARE,
    SSIM_KERNEL_HALVE,
    SSIM_NB_CUDA_KERNELS,
};

extern const char *const vx_ssim_cuda_kernels[SSIM_NB_CUDA_KERNELS];

/* Takes the reduced planes, of the size of args->reduction. */
void vx_ssim_take_reduced(SsimKernelArgs *args, VxArena *arena, int nb_frames);

int vx_ssim_launch_reduce(const VxBatch *batch, const SsimKernelArgs *args);
int vx_ssim_launch_compare(const VxBatch *batch, const SsimKernelArgs *args);

/* Scores */

float vx_ssim_mean(uint64_t sum, const SsimReduction *size);

/* Converts a score to decibels. NaN stays NaN. */
double vx_ssim_decibels(double score, const VxSetup *setup, bool clip);

#endif /* VMAFX_KERNELS_SSIM_STEPS_H */
