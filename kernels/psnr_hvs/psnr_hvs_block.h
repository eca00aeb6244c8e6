/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The error of a block, for every backend. Each lane holds one block. Include simd/vec.h or
 * simd/scalar.h first.
 */

#ifndef VMAFX_KERNELS_PSNR_HVS_BLOCK_H
#define VMAFX_KERNELS_PSNR_HVS_BLOCK_H

#include "kernels/psnr_hvs/psnr_hvs.h"

typedef struct HvsBlock {
    VecI32 at[HVS_SIDE][HVS_SIDE];
} HvsBlock;

/* Multiplies by a factor with 15 fractional bits, whose sign is applied after the rounding. */
VX_INLINE VecI32 times(VecI32 value, int factor)
{
    const VecI32 product = (value * vx_abs(factor) + 16384) >> 15;

    return factor < 0 ? -product : product;
}

/* A rotation as three lifting steps. */
VX_INLINE void lift(VecI32 *out_p, VecI32 *out_q, VecI32 p, VecI32 q, int first, int second,
                    int third)
{
    p += times(q, first);
    *out_q = q += times(p, second);
    *out_p = p + times(q, third);
}

/* Daala's integer DCT, in place. A floating-point one would move the score by decibels. */
VX_INLINE void transform_line(VecI32 *x, ptrdiff_t step)
{
    const VecI32 a = x[0] - x[7 * step], b = x[step] + x[6 * step];
    const VecI32 c = x[2 * step] - x[5 * step], d = x[3 * step] + x[4 * step];
    const VecI32 p = x[0] - a / 2 + d / 2, q = b / 2 - x[2 * step] + c / 2;
    VecI32 u, v, e, g;

    lift(&u, &v, c, x[6 * step] - b / 2, 19195, 23170, -29956);
    e = v / 2 - d / 2 + x[4 * step];
    g = a / 2 - u;
    lift(&x[0], &x[4 * step], p, q - b, -13573, 23170, -13573);
    lift(&x[6 * step], &x[2 * step], p - d, q, -21895, 30274, -21895);
    lift(&x[7 * step], &x[step], e, a - g, 3227, -6393, 3227);
    lift(&x[5 * step], &x[3 * step], v - e, g, 9940, -18205, 9940);
}

/* The variances of the four quarters over that of the block: low at an edge, which masks little. */
VX_INLINE VecF32 evenness(const HvsBlock *block)
{
    VecF32 means[4], within = vec_splat_float(0), between = within, mean;

    VX_UNROLL
    for (int i = 0; i < 4; i++) {
        VecF32 squares = vec_splat_float(0);
        VecI32 sum = vec_splat(0);

        VX_UNROLL
        for (int k = 0; k < 16; k++)
            sum += block->at[i / 2 * 4 + k / 4][i % 2 * 4 + k % 4];
        means[i] = vec_to_float(sum) * (1.0f / 16);
        VX_UNROLL
        for (int k = 0; k < 16; k++) {
            const VecF32 deviation =
                vec_to_float(block->at[i / 2 * 4 + k / 4][i % 2 * 4 + k % 4]) - means[i];

            squares = vec_fma(deviation, deviation, squares);
        }
        within += squares;
    }
    mean = (means[0] + means[1] + means[2] + means[3]) * (1.0f / 4);
    VX_UNROLL
    for (int i = 0; i < 4; i++)
        between = vec_fma(means[i] - mean, means[i] - mean, between);
    return within * (16.0f / 15) /
           vec_max_float((within + 16 * between) * (64.0f / 63), vec_splat_float(1e-30f));
}

/* Turns samples into coefficients, and returns how strongly they mask. */
VX_INLINE VecF32 hvs_transform(HvsBlock *block, const HvsTables *tables)
{
    const VecF32 share = evenness(block);
    VecF32 energy = vec_splat_float(0);

    VX_UNROLL
    for (int j = 0; j < HVS_SIDE; j++)
        transform_line((VecI32 *)block + j, HVS_SIDE);
    VX_UNROLL
    for (int i = 0; i < HVS_SIDE; i++) {
        VecF32 of_row = vec_splat_float(0);

        transform_line(block->at[i], 1);
        VX_UNROLL
        for (int j = 0; j < HVS_SIDE; j++) {
            const VecF32 coefficient = vec_to_float(block->at[i][j]);

            of_row =
                vec_fma(coefficient * coefficient, vec_splat_float(tables->masking[i][j]), of_row);
        }
        energy += of_row;
    }
    return vec_sqrt(energy * share) * (1.0f / 32);
}

/* Finds the error between two transformed blocks. `strength` is the stronger one's masking. */
VX_INLINE void hvs_error(VecI32 parts[HVS_NB_SUMS], const HvsBlock *ref, const HvsBlock *dis,
                         VecF32 strength, const HvsTables *tables)
{
    VecF32 error = vec_splat_float(0);

    VX_UNROLL
    for (int i = 0; i < HVS_SIDE; i++) {
        VecF32 of_row = vec_splat_float(0);

        VX_UNROLL
        for (int j = 0; j < HVS_SIDE; j++) {
            const VecF32 difference = vec_abs_float(vec_to_float(ref->at[i][j] - dis->at[i][j]));
            const VecF32 visible =
                vec_fma(-strength, vec_splat_float(tables->masked[i][j]), difference);
            const VecF32 weighted =
                vec_max_float(visible, vec_splat_float(0)) * tables->sensitivity[i][j];

            of_row = vec_fma(weighted, weighted, of_row);
        }
        error += of_row;
    }
    parts[HVS_SUM_HIGH] = vec_truncate(error * (1 / HVS_HIGH_UNIT));
    parts[HVS_SUM_LOW] =
        vec_round((error - vec_to_float(parts[HVS_SUM_HIGH]) * HVS_HIGH_UNIT) * (1 / HVS_LOW_UNIT));
}

#endif /* VMAFX_KERNELS_PSNR_HVS_BLOCK_H */
