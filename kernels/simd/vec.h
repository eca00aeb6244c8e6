/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The operations that the *_simd.c kernels are written with, for the instruction set that the
 * compiler's flags allow. The build names that set in VEC_SUFFIX.
 *
 * Plain arithmetic uses the compiler's vector operators, and a cast between vector types keeps the
 * bits. Signed lanes wrap (-fwrapv): those past the end of a row hold any value. "Words" are 16-bit
 * lanes.
 */

#ifndef VMAFX_KERNELS_SIMD_VEC_H
#define VMAFX_KERNELS_SIMD_VEC_H

#include "kernels/common.h"

#define VEC_JOIN(stem, suffix)   stem##_##suffix
#define VEC_EXPAND(stem, suffix) VEC_JOIN(stem, suffix)
#define VEC_NAME(stem)           VEC_EXPAND(stem, VEC_SUFFIX)

#if defined(__aarch64__)
#define VEC_BYTES      16
#define VEC_REGISTERS  32
#define VEC_VOCABULARY "kernels/simd/neon.h"
#elif defined(__AVX512BW__)
#define VEC_BYTES      64
#define VEC_REGISTERS  32
#define VEC_VOCABULARY "kernels/simd/avx512.h"
#else
#define VEC_BYTES      32
#define VEC_REGISTERS  16
#define VEC_VOCABULARY "kernels/simd/avx2.h"
#endif

#define VEC_LANES (VEC_BYTES / 4)
#define VEC_WORDS (VEC_BYTES / 2)

typedef uint16_t VecU16 __attribute__((vector_size(VEC_BYTES)));
typedef int16_t VecI16 __attribute__((vector_size(VEC_BYTES)));
typedef int32_t VecI32 __attribute__((vector_size(VEC_BYTES)));
typedef uint32_t VecU32 __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t VecU64 __attribute__((vector_size(VEC_BYTES)));
typedef float VecF32 __attribute__((vector_size(VEC_BYTES)));
typedef double VecF64 __attribute__((vector_size(VEC_BYTES)));

#include VEC_VOCABULARY

/* The operand of vec_dot2() that weights low words by `low` and high words by `high`. */
VX_INLINE VecI32 vec_taps(int low, int high)
{
    /* Where registers are short, GCC would build a known constant anew for each use. */
    return vec_hold(vec_splat((int32_t)(((uint32_t)low & 0xffff) | (uint32_t)high << 16)));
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

VX_INLINE VecI32 vec_float_bits(VecF32 value)
{
    return (VecI32)value;
}

VX_INLINE VecF32 vec_from_bits(VecI32 bits)
{
    return (VecF32)bits;
}

VX_INLINE VecF32 vec_select_float(VecI32 mask, VecF32 if_set, VecF32 if_clear)
{
    return (VecF32)vec_select(mask, (VecI32)if_set, (VecI32)if_clear);
}

VX_INLINE VecF32 vec_abs_float(VecF32 value)
{
    return (VecF32)((VecI32)value & INT32_MAX);
}

/* The sums of neighbouring unsigned lanes, in 64 bits. */
VX_INLINE VecU64 vec_widen_pairs(VecI32 value)
{
    return ((VecU64)value & UINT32_MAX) + ((VecU64)value >> 32);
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

#endif /* VMAFX_KERNELS_SIMD_VEC_H */
