/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* VIF in vectors: from a tile's local statistics to its sums. Part of vif_simd.c. */

#ifndef VMAFX_KERNELS_VIF_INFORMATION_SIMD_H
#define VMAFX_KERNELS_VIF_INFORMATION_SIMD_H

#include "kernels/simd/vec.h"
#include "kernels/vif/vif.h"

#define TILE_WIDTH   32
#define ROW_VECTORS  (TILE_WIDTH / VEC_LANES)
#define TILE_VECTORS (VIF_BAND_ROWS * ROW_VECTORS)

_Static_assert(TILE_VECTORS / 2 <= 64, "a tile has more chunks than a mask has bits");

/* This many vectors of logarithms are computed together. One alone would stall the processor. */
#define LOG_GROUP 8

/* Statistics come in chunks of two vectors, for the even and the odd columns. */
enum { EVEN, ODD };

/* The reference's part of the statistics, which all rungs share. */
typedef struct Reference {
    VecI32 mean, a;
} Reference;

typedef struct Statistics {
    VecI32 t, c;
} Statistics;

typedef struct Channels {
    VecU64 explained[TILE_VECTORS][2];
    /* The arguments of the logarithms. */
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
    /* Around this number, binary32 has no fractions, so adding to it rounds each term. */
    const VecF32 start = vec_splat_float(0x1.8p23f);
    VecF32 fractions = start;
    VecI32 exponents = { 0 };
    int done = 0;

    for (int i = count; i % LOG_GROUP; i++)
        values[i] = vec_splat(VIF_NOISE);
    for (; done < count; done += LOG_GROUP) {
        VecF32 x[LOG_GROUP], sum[LOG_GROUP];

        for (int i = 0; i < LOG_GROUP; i++) {
            const VecI32 bits = (VecI32)vec_leading_bits(values[done + i]);

            exponents += bits >> 23;
            x[i] = (VecF32)((bits & 0x007fff00) | 0x3f800000) - VIF_LOG_ORIGIN;
            sum[i] = vec_splat_float(coefficients[0]);
        }
#pragma GCC unroll 8
        for (int k = 1; k < VX_COUNT(coefficients); k++)
            for (int i = 0; i < LOG_GROUP; i++)
                sum[i] = (VecF32)vec_hold(
                    (VecI32)vec_fma(sum[i], x[i], vec_splat_float(coefficients[k])));
        for (int i = 0; i < LOG_GROUP; i++)
            fractions = vec_fma(sum[i], x[i], fractions);
    }
    return (VecI32)fractions - (VecI32)start + exponents * VIF_LOG_ONE +
           done * (VIF_LOG_AT_ORIGIN - LOG_OFFSET - VIF_LOG_NOISE);
}

/*
 * The part of t that the gain explains is gain * c. The unlimited signal is less by about gain^2 *
 * VIF_EPSILON, which for a gain up to 4 is at most 110 * 2^-20. Rounding, here and in
 * vif_channel(), moves them by less than 3 * 2^-20. So the floor of gain * c settles both, unless
 * that product lies within 124 * 2^-20 above a whole number, or 4 * 2^-20 below one.
 *
 * Adding EXPLAINED_BIAS leaves the value in the low bits, with FRACTION_BITS, and wraps the second
 * case into the first.
 */
#define EXPLAINED_BIAS      (0x1p32 + 0x1p-18)
#define FRACTION_BITS       20
#define LEAST_SURE_FRACTION 128
#define LOG2_SURE_GAINS     2
#define SURE_LIMITS         5 /* above every gain that passes for 4 */

/* Divisions are slow, so a chunk has only one, of the product of all four divisors. */
VX_INLINE void explain(VecU64 out[2][2], const Reference *reference, const Statistics *chunk)
{
    VecF64 a[2][2], products[2], inverse;

#pragma GCC unroll 2
    for (int phase = EVEN; phase <= ODD; phase++) {
        for (int half = 0; half < 2; half++)
            a[phase][half] = vec_load_double(&reference[phase].a, half) + VIF_EPSILON;
        products[phase] = a[phase][0] * a[phase][1];
    }
    inverse = 1 / (products[EVEN] * products[ODD]);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const int phase = i / 2, half = i % 2;
        const VecF64 c = vec_load_double(&chunk[phase].c, half);

        out[phase][half] = (VecU64)vec_fma_double(c * c * a[phase][!half],
                                                  inverse * products[!phase], EXPLAINED_BIAS);
    }
}

/* vif_channel(), operation by operation. */
static void find_channel_exactly(Channels *out, int index, const Reference *reference,
                                 const Statistics *in, const VifLimits *limits)
{
    const VecI32 correlated = (reference->a >= VIF_NOISE) & (vec_min(in->c, in->t) > 0);
    VecF64 gain[2], part[2];

    for (int half = 0; half < 2; half++) {
        const VecF64 c = vec_load_double(&in->c, half);

        gain[half] = c / (vec_load_double(&reference->a, half) + VIF_EPSILON);
        part[half] = vec_load_double(&in->t, half) - gain[half] * c;
    }
    out->noise[index] =
        (vec_max(vec_truncate_doubles(part[0], part[1]), vec_splat(0)) & correlated) + VIF_NOISE;
    for (int i = 0; i < limits->count; i++) {
        for (int half = 0; half < 2; half++) {
            const VecF64 limited = vec_min_double(gain[half], limits->gain[i]);

            part[half] = limited * limited * vec_load_double(&reference->a, half);
        }
        out->received[i][index] =
            (vec_truncate_doubles(part[0], part[1]) & correlated) + out->noise[index];
    }
}

/* The floor settles the signal only if no limit acts, except one of 1, which caps it at a. */
typedef struct Shortcut {
    int log2_gains;                   /* gains up to this are sure */
    int32_t uncapped[VIF_MAX_LIMITS]; /* a mask */
} Shortcut;

VX_INLINE Shortcut find_shortcut(const VifLimits *limits)
{
    Shortcut shortcut = { .log2_gains = LOG2_SURE_GAINS };

    for (int i = 0; i < limits->count; i++) {
        shortcut.uncapped[i] = -(limits->gain[i] > 1);
        if (limits->gain[i] > 1 && limits->gain[i] < SURE_LIMITS)
            shortcut.log2_gains = 0;
    }
    return shortcut;
}

/*
 * vif_channel() from the floor of the explained part. Returns a value that is negative where that
 * is not sure. Where a pixel has no signal, its noise may be anything, since it cancels out.
 * `is_plain` says that there is one limit, and that it is above the sure gains.
 */
VX_INLINE VecI32 find_channel(Channels *out, int index, VecI32 a, const Statistics *in,
                              const VecU64 explained[2], const Shortcut *shortcut, bool is_plain)
{
    const VecU64 first = explained[0], second = explained[1];
    const VecI32 t = in->t, c = in->c, textured_a = a & ~(a < VIF_NOISE);
    const VecI32 correlated = vec_min(vec_min(c, t), textured_a) > 0;
    const VecI32 signal = correlated & vec_even_lanes((VecI32)(first >> FRACTION_BITS),
                                                      (VecI32)(second >> FRACTION_BITS));
    const VecI32 noise = vec_max(t - signal + (VIF_NOISE - 1), vec_splat(VIF_NOISE));
    const VecI32 fraction =
        vec_even_lanes((VecI32)first, (VecI32)second) & ((1 << FRACTION_BITS) - 1);

    out->reference[index] = textured_a + VIF_NOISE;
    out->noise[index] = noise;
    for (int i = 0; i < (is_plain ? 1 : VIF_MAX_LIMITS); i++)
        out->received[i][index] =
            noise + (is_plain ? signal : vec_min_unsigned(signal, a | shortcut->uncapped[i]));
    return correlated & ((fraction - LEAST_SURE_FRACTION) |
                         (a - (c >> (is_plain ? LOG2_SURE_GAINS : shortcut->log2_gains))));
}

/* Lists the channels of the chunks that have a textured pixel. Returns the number of vectors. */
VX_INLINE int find_channels(Channels *out, Totals *totals, const Reference *reference,
                            const Statistics *in, int count, const VifLimits *limits, bool is_plain)
{
    const Shortcut shortcut = find_shortcut(limits);
    /*
     * These have a bit for each chunk. A list would be stored at addresses that depend on the
     * pixels, and in a sandbox the processor lets no later load overtake such a store.
     */
    uint64_t listed = 0, unsure = 0;
    VecU64 flat_variance = { 0 };
    VecI32 nb_textured = { 0 };
    int kept = 0;

    /* In a loop of their own, these long chains of operations overlap best. */
    for (int i = 0; i < count; i += 2)
        explain(out->explained + i, reference + i, in + i);
    for (int i = 0; i < count; i += 2) {
        const VecI32 a[] = { reference[i + EVEN].a, reference[i + ODD].a };
        VecI32 flat = { 0 }, doubt = { 0 }; /* two variances fit an unsigned lane */

#pragma GCC unroll 2
        for (int phase = EVEN; phase <= ODD; phase++)
            flat += vec_max(in[i + phase].t, vec_splat(0)) & (a[phase] < VIF_NOISE);
        flat_variance += vec_widen_pairs(flat);
        if (!vec_any(VIF_NOISE - 1 - vec_max(a[EVEN], a[ODD])))
            continue;
#pragma GCC unroll 2
        for (int phase = EVEN; phase <= ODD; phase++) {
            nb_textured -= ~(a[phase] < VIF_NOISE);
            doubt |= find_channel(out, kept + phase, a[phase], &in[i + phase],
                                  out->explained[i + phase], &shortcut, is_plain);
        }
        listed |= (uint64_t)1 << i / 2;
        unsure |= (uint64_t)vec_any(doubt) << i / 2;
        kept += 2;
    }
    totals->of[VIF_SUM_FLAT_VARIANCE] += flat_variance;
    totals->of[VIF_SUM_TEXTURED] += vec_widen_pairs(nb_textured);
    for (; unsure; unsure &= unsure - 1) {
        const int chunk = __builtin_ctzll(unsure);
        const int place = __builtin_popcountll(listed & (((uint64_t)1 << chunk) - 1));

        for (int phase = EVEN; phase <= ODD; phase++)
            find_channel_exactly(out, 2 * place + phase, &reference[2 * chunk + phase],
                                 &in[2 * chunk + phase], limits);
    }
    return kept;
}

/* Only the first rung adds to VIF_SUM_REFERENCE. */
static __attribute__((noinline)) void add_information(Totals *totals, Channels *channels,
                                                      const Reference *reference,
                                                      const Statistics *in, int count,
                                                      const VifLimits *limits, bool is_first_rung)
{
    const int kept = limits->count == 1 && limits->gain[0] >= SURE_LIMITS
                         ? find_channels(channels, totals, reference, in, count, limits, true)
                         : find_channels(channels, totals, reference, in, count, limits, false);
    const VecI32 noise = sum_logarithms(channels->noise, kept);

    if (is_first_rung)
        totals->of[VIF_SUM_REFERENCE] += vec_widen_pairs(sum_logarithms(channels->reference, kept));
    for (int i = 0; i < limits->count; i++)
        totals->of[VIF_SUM_INFORMATION + i] +=
            vec_widen_pairs(sum_logarithms(channels->received[i], kept) - noise);
}

#endif /* VMAFX_KERNELS_VIF_INFORMATION_SIMD_H */
