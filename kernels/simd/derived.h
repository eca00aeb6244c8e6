/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of the vector vocabulary that is the same for every instruction set. */

#ifndef VMAFX_KERNELS_SIMD_DERIVED_H
#define VMAFX_KERNELS_SIMD_DERIVED_H

/* The operand of vec_dot2() that weights low words by `low` and high words by `high`. */
VX_INLINE VecI32 vec_taps(int low, int high)
{
    return vec_splat((int32_t)(((uint32_t)low & 0xffff) | (uint32_t)high << 16));
}

/* A mask of the first `count` lanes; count may be any number. */
VX_INLINE VecI32 vec_first_lanes(int count)
{
    return vec_lane_index() < count;
}

/* The low 32 bits of (a * b + bias) >> shift, for shift up to 32. */
VX_INLINE VecI32 vec_mul_shift(VecI32 a, VecI32 b, int64_t bias, int shift)
{
    return vec_merge_products(vec_mul_even(a, b) + (uint64_t)bias,
                              vec_mul_even(vec_odd_lanes(a), vec_odd_lanes(b)) + (uint64_t)bias,
                              shift);
}

VX_INLINE VecI32 vec_mul_shift_unsigned(VecI32 a, VecI32 b, uint64_t bias, int shift)
{
    return vec_merge_products(vec_mul_even_unsigned(a, b) + bias,
                              vec_mul_even_unsigned(vec_odd_lanes(a), vec_odd_lanes(b)) + bias,
                              shift);
}

VX_INLINE VecF32 vec_abs_float(VecF32 value)
{
    return (VecF32)((VecI32)value & INT32_MAX);
}

VX_INLINE int64_t vec_total(VecI32 value)
{
    int64_t total = 0;

    for (int i = 0; i < VEC_LANES; i++)
        total += value[i];
    return total;
}

VX_INLINE uint64_t vec_total64(VecU64 value)
{
    uint64_t total = 0;

    for (int i = 0; i < VEC_LANES / 2; i++)
        total += value[i];
    return total;
}

/* A sum of 32-bit values in two 32-bit halves. Holds 32768 terms per lane. */
typedef struct VecSum {
    VecI32 low, high;
} VecSum;

VX_INLINE void vec_sum_add(VecSum *sum, VecI32 value)
{
    sum->low += value & 0xffff;
    sum->high += value >> 16;
}

VX_INLINE int64_t vec_sum_total(VecSum sum)
{
    return vec_total(sum.low) + 65536 * vec_total(sum.high);
}

#endif /* VMAFX_KERNELS_SIMD_DERIVED_H */
