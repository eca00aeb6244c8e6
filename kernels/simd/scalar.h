/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Some of the vector operations, for a single lane. Arithmetic that uses them serves as plain
 * C, as vector code and as CUDA, and cannot round differently in any of them.
 *
 * Such code keeps a comparison's result only to select by it or to combine it with & and |, since a
 * vector's true is -1 and a scalar's is 1.
 */

#ifndef VMAFX_KERNELS_SIMD_SCALAR_H
#define VMAFX_KERNELS_SIMD_SCALAR_H

#include <math.h>
#include <string.h>

#include "kernels/common.h"

typedef int32_t VecI32;
typedef float VecF32;

VX_INLINE VecI32 vec_splat(int32_t value)
{
    return value;
}

VX_INLINE VecF32 vec_splat_float(float value)
{
    return value;
}

VX_INLINE VecI32 vec_float_bits(VecF32 value)
{
    VecI32 bits;

    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

VX_INLINE VecF32 vec_from_bits(VecI32 bits)
{
    VecF32 value;

    memcpy(&value, &bits, sizeof(value));
    return value;
}

VX_INLINE VecF32 vec_select_float(VecI32 mask, VecF32 if_set, VecF32 if_clear)
{
    return mask ? if_set : if_clear;
}

VX_INLINE VecF32 vec_abs_float(VecF32 value)
{
    return fabsf(value);
}

VX_INLINE VecF32 vec_min_float(VecF32 a, VecF32 b)
{
    return a < b ? a : b;
}

VX_INLINE VecF32 vec_max_float(VecF32 a, VecF32 b)
{
    return a > b ? a : b;
}

VX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 c)
{
    return fmaf(a, b, c);
}

VX_INLINE VecF32 vec_sqrt(VecF32 value)
{
    return sqrtf(value);
}

VX_INLINE VecF32 vec_to_float(VecI32 value)
{
    return (float)value;
}

VX_INLINE VecI32 vec_truncate(VecF32 value)
{
    return (int32_t)value;
}

VX_INLINE VecI32 vec_round(VecF32 value)
{
    return (int32_t)rintf(value);
}

#endif /* VMAFX_KERNELS_SIMD_SCALAR_H */
