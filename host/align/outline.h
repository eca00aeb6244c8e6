/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A fingerprint without its brightness and contrast, which an encode may have changed. */

#ifndef VMAFX_HOST_ALIGN_OUTLINE_H
#define VMAFX_HOST_ALIGN_OUTLINE_H

#include "host/vmafx_engine.h"

/* Outlines are scaled to this standard deviation, or to less if the picture is nearly flat. */
#define VX_OUTLINE_DEVIATION 1000

/* The distances at which two outlines have a correlation of 0.5, and of 0.875. */
#define VX_UNLIKE (VMAFX_FINGERPRINT_SIZE * 1.0 * VX_OUTLINE_DEVIATION * VX_OUTLINE_DEVIATION)
#define VX_ALIKE  (VX_UNLIKE / 4)

typedef struct VxOutline {
    int16_t values[VMAFX_FINGERPRINT_SIZE];
    int32_t energy; /* the sum of their squares */
    float noise;    /* a distance that even a good encode may have from its source */
} VxOutline;

void vx_outline_make(VxOutline *outline, const VmafxFingerprint *print);

/* Whether the picture is too flat to show which frame it is, like the start of a fade. */
static inline bool vx_outline_is_blank(const VxOutline *outline)
{
    return outline->energy < VX_ALIKE;
}

/* The sum of squared differences, plus the noise of the first, which is the distorted frame's. */
double vx_outline_distance(const VxOutline *a, const VxOutline *b);

/*
 * How much further one distance is than another, in bits. It equals log2(a / b) at the powers of
 * two and is linear between them, so that every machine gets the same digits.
 */
double vx_bits(double a, double b);

#endif /* VMAFX_HOST_ALIGN_OUTLINE_H */
