/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What the frames add up to, for a value in decibels that describes a whole clip. The sum is an
 * integer, so it is the same in any order, and parts merge exactly.
 */

#ifndef VMAFX_KERNELS_TOTAL_H
#define VMAFX_KERNELS_TOTAL_H

#include <stdint.h>

typedef enum VxTotalKind {
    VX_TOTAL_OF_SQUARES, /* APSNR: the squared errors of all frames, scored or not */
    VX_TOTAL_OF_ROOTS,   /* XPSNR: the roots of the scored frames' errors, in units of 2^-52 */
    VX_NB_TOTAL_KINDS,
} VxTotalKind;

/* Of one plane, over one frame or many. */
typedef struct VxTotal {
    VxTotalKind kind;
    uint64_t low, high;
    int64_t nb_frames;
    double peak, samples; /* the largest value of a sample, and their count in a frame */
} VxTotal;

/* `root` is 0 or at least 1, so that it is a whole number of units. */
void vx_total_set_root(VxTotal *total, double root);

/* The total takes the share's kind, peak and samples. */
void vx_total_add(VxTotal *total, const VxTotal *share);

/* Returns the same total without its frames. */
VxTotal vx_total_empty(const VxTotal *total);

/* The ratio of one frame's peak signal to this squared error. It is infinite for an error of 0. */
double vx_total_decibels(const VxTotal *total, double error);

double vx_total_value(const VxTotal *total);

#endif /* VMAFX_KERNELS_TOTAL_H */
