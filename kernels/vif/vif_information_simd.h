/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* VIF in vectors: from a tile's local statistics to its sums. Part of vif_simd.c. */

#ifndef VMAFX_KERNELS_VIF_INFORMATION_SIMD_H
#define VMAFX_KERNELS_VIF_INFORMATION_SIMD_H

#include "kernels/simd/vec.h"
#include "kernels/vif/vif.h"

#define TILE_WIDTH   32
#define ROW_VECTORS  (TILE_WIDTH / VEC_LANES)
#define TILE_VECTORS (VIF_BAND_ROWS * ROW_VECTORS)

/* This many vectors of logarithms are computed together. One alone would stall the processor. */
#define LOG_GROUP 8

typedef struct Statistics {
    VecI32 a, t, c;
    VecF64 gain[2];
} Statistics;

/* The arguments of the logarithms. */
typedef struct Channels {
    VecI32 reference[TILE_VECTORS], noise[TILE_VECTORS], received[VIF_MAX_LIMITS][TILE_VECTORS];
} Channels;

typedef struct Totals {
    VecU64 of[VIF_NB_SUMS];
} Totals;

#define LOG_OFFSET (127 * VIF_LOG_ONE) /* the bias of the exponent */

/* The sum of the logarithms, less that of VIF_NOISE each. It fills up the last group. */
static VecI32 sum_logarithms(VecI32 *values, int count)
{
    static const float coefficients[] = { VIF_LOG_POLYNOMIAL };
    VecI32 fractions = { 0 }, exponents = { 0 };
    int done = 0;

    for (int i = count; i % LOG_GROUP; i++)
        values[i] = vec_splat(VIF_NOISE);
    for (; done < count; done += LOG_GROUP) {
        VecF32 x[LOG_GROUP], sum[LOG_GROUP];

        for (int i = 0; i < LOG_GROUP; i++) {
            const VecI32 bits = (VecI32)vec_leading_bits(values[done + i]);

            exponents += bits >> 23;
            x[i] = (VecF32)((bits & 0x007fff00) | 0x3f800000) - 1.5f;
            sum[i] = vec_splat_float(coefficients[0]);
        }
#pragma GCC unroll 8
        for (int k = 1; k < VX_COUNT(coefficients); k++)
            for (int i = 0; i < LOG_GROUP; i++)
                sum[i] = (VecF32)vec_hold(
                    (VecI32)vec_fma(sum[i], x[i], vec_splat_float(coefficients[k])));
        for (int i = 0; i < LOG_GROUP; i++)
            fractions += vec_truncate(sum[i]);
    }
    return fractions + exponents * VIF_LOG_ONE - done * (LOG_OFFSET + VIF_LOG_NOISE);
}

VX_INLINE void find_gain(Statistics *pixels)
{
    for (int half = 0; half < 2; half++)
        pixels->gain[half] =
            vec_load_double(&pixels->c, half) / (vec_load_double(&pixels->a, half) + VIF_EPSILON);
}

VX_INLINE VecI32 find_noise(const Statistics *pixels)
{
    VecF64 residual[2];

    for (int half = 0; half < 2; half++)
        residual[half] = vec_load_double(&pixels->t, half) -
                         pixels->gain[half] * vec_load_double(&pixels->c, half);
    return vec_max(vec_truncate_doubles(residual[0], residual[1]), vec_splat(0)) + VIF_NOISE;
}

VX_INLINE VecI32 find_signal(const Statistics *pixels, double gain_limit)
{
    VecF64 signal[2];

    for (int half = 0; half < 2; half++) {
        const VecF64 gain = vec_min_double(pixels->gain[half], gain_limit);

        signal[half] = gain * gain * vec_load_double(&pixels->a, half);
    }
    return vec_truncate_doubles(signal[0], signal[1]);
}

/*
 * vif_channel() for the vectors that have a textured pixel; returns their number. Where a pixel has
 * no signal, its noise may be anything, since it cancels out.
 */
VX_INLINE int find_channels(Channels *out, Totals *totals, const Statistics *in, int count,
                            VifLimits limits)
{
    VecU64 flat_variance = { 0 };
    VecI32 nb_textured = { 0 };
    int kept = 0;

    for (const Statistics *end = in + count; in < end; in++) {
        const VecI32 textured = in->a >= VIF_NOISE, a = in->a & textured;
        VecI32 correlated, noise, signal;

        flat_variance += vec_widen_pairs(vec_max(in->t, vec_splat(0)) & ~textured);
        if (!vec_any(textured))
            continue;
        nb_textured -= textured;
        correlated = vec_min(vec_min(in->c, in->t), a) > 0;
        noise = find_noise(in);
        signal = find_signal(in, limits.gain[0]) & correlated;
        out->reference[kept] = a + VIF_NOISE;
        out->noise[kept] = noise;
        out->received[0][kept] = signal + noise;
        if (limits.count > 1) {
            signal = limits.gain[1] == 1 ? vec_min(signal, a)
                                         : find_signal(in, limits.gain[1]) & correlated;
            out->received[1][kept] = signal + noise;
        }
        kept++;
    }
    totals->of[VIF_SUM_TEXTURED] += vec_widen_pairs(nb_textured);
    totals->of[VIF_SUM_FLAT_VARIANCE] += flat_variance;
    return kept;
}

static __attribute__((noinline)) void add_information(Totals *totals, Channels *channels,
                                                      const Statistics *in, int count,
                                                      const VifLimits *limits)
{
    const int kept = find_channels(channels, totals, in, count, *limits);
    const VecI32 noise = sum_logarithms(channels->noise, kept);

    totals->of[VIF_SUM_REFERENCE] += vec_widen_pairs(sum_logarithms(channels->reference, kept));
    for (int i = 0; i < limits->count; i++)
        totals->of[VIF_SUM_INFORMATION + i] +=
            vec_widen_pairs(sum_logarithms(channels->received[i], kept) - noise);
}

#endif /* VMAFX_KERNELS_VIF_INFORMATION_SIMD_H */
