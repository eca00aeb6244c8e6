/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/outline.h"

#include <math.h>

/* GCC before 12 does not vectorise at -O2, and beside a GPU these loops would then take time. */
#ifndef __clang__
#pragma GCC optimize("tree-vectorize")
#endif

#define FLAT        512 /* a deviation in 16-bit levels, near which the gain stops growing */
#define NOISE       32  /* likewise, of a patch's mean in a good encode */
#define MAX_GAIN    1.5 /* by which two outlines are brought to the same contrast */
#define COARSE_BITS 5   /* are dropped for measuring the deviation, so that the sum fits 31 bits */

/* No outline's energy exceeds VX_UNLIKE by much, so the sum fits 31 bits. */
static int32_t correlate(const VxOutline *a, const VxOutline *b)
{
    int32_t sum = 0;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++)
        sum += a->values[i] * b->values[i];
    return sum;
}

void vx_outline_make(VxOutline *restrict outline, const VmafxFingerprint *restrict print)
{
    int32_t mean = 0, energy = 0;
    double variance;
    float gain;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++)
        mean += print->means[i];
    mean /= VMAFX_FINGERPRINT_SIZE;
    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++) {
        const int16_t coarse = (int16_t)((print->means[i] - mean) >> COARSE_BITS);

        energy += coarse * coarse;
    }
    variance = (double)energy * (1 << 2 * COARSE_BITS) / VMAFX_FINGERPRINT_SIZE;
    gain = (float)(VX_OUTLINE_DEVIATION / sqrt(variance + FLAT * FLAT));
    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++)
        outline->values[i] = (int16_t)((float)(print->means[i] - mean) * gain);
    outline->energy = correlate(outline, outline);
    outline->noise = VMAFX_FINGERPRINT_SIZE * (1 + NOISE * NOISE * gain * gain);
}

/* An encoder flattens a faint picture, which must not look like another frame of a fade. */
double vx_outline_distance(const VxOutline *a, const VxOutline *b)
{
    const double ratio = sqrt((b->energy + 1.0) / (a->energy + 1.0));
    const double gain = fmin(fmax(ratio, 1 / MAX_GAIN), MAX_GAIN);

    return fmax(gain * (gain * a->energy - 2.0 * correlate(a, b)) + b->energy, 0) + a->noise;
}

double vx_bits(double a, double b)
{
    int exponent;
    const double mantissa = frexp(a > b ? a / b : b / a, &exponent);
    const double bits = exponent - 2 + 2 * mantissa;

    return a > b ? bits : -bits;
}
