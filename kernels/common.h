/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Small helpers for C and CUDA alike. */

#ifndef VMAFX_KERNELS_COMMON_H
#define VMAFX_KERNELS_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define VX_INLINE static __host__ __device__ __forceinline__
#define VX_UNROLL _Pragma("unroll")
#else
#define VX_INLINE static inline __attribute__((always_inline))
#define VX_UNROLL _Pragma("GCC unroll 16")
#endif

#define VX_PI 3.14159265358979323846

/* To mingw-w64's GCC, plain "printf" means Microsoft's. */
#if defined(__GNUC__) && !defined(__clang__)
#define VX_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#else
#define VX_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#endif

#define VX_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

VX_INLINE int vx_min(int a, int b)
{
    return a < b ? a : b;
}

VX_INLINE int vx_max(int a, int b)
{
    return a > b ? a : b;
}

VX_INLINE int vx_clamp(int value, int low, int high)
{
    return vx_min(vx_max(value, low), high);
}

VX_INLINE int vx_abs(int value)
{
    return value < 0 ? -value : value;
}

VX_INLINE int vx_ceil_div(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

VX_INLINE size_t vx_align(size_t value, size_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

/* value / 2^bits, to nearest with ties upward. */
VX_INLINE int64_t vx_round_shift(int64_t value, int bits)
{
    return (value + (((int64_t)1 << bits) >> 1)) >> bits;
}

VX_INLINE uint64_t vx_round_shift_unsigned(uint64_t value, int bits)
{
    return (value + (((uint64_t)1 << bits) >> 1)) >> bits;
}

/* A range of rows or columns. It includes `begin` and excludes `end`. */
typedef struct VxRange {
    int begin, end;
} VxRange;

VX_INLINE VxRange vx_range(int begin, int end)
{
    const VxRange range = { begin, end };
    return range;
}

VX_INLINE int vx_range_length(VxRange range)
{
    return vx_max(range.end - range.begin, 0);
}

VX_INLINE bool vx_range_has(VxRange range, int index)
{
    return index >= range.begin && index < range.end;
}

VX_INLINE VxRange vx_range_intersect(VxRange a, VxRange b)
{
    return vx_range(vx_max(a.begin, b.begin), vx_min(a.end, b.end));
}

/* Returns the part of the range that lies between 0 and `length`. */
VX_INLINE VxRange vx_range_clip(VxRange range, int length)
{
    return vx_range_intersect(range, vx_range(0, length));
}

/* Widens the range by `margin` at both ends. An empty range stays empty. */
VX_INLINE VxRange vx_range_grow(VxRange range, int margin)
{
    return vx_range_length(range) ? vx_range(range.begin - margin, range.end + margin) : range;
}

/* The smallest range that holds both. */
VX_INLINE VxRange vx_range_hull(VxRange a, VxRange b)
{
    if (!vx_range_length(a) || !vx_range_length(b))
        return vx_range_length(a) ? a : b;
    return vx_range(vx_min(a.begin, b.begin), vx_max(a.end, b.end));
}

/* Part `index` of an axis that is cut into `count` nearly equal parts. */
VX_INLINE VxRange vx_range_part(int length, int count, int index)
{
    return vx_range(length * index / count, length * (index + 1) / count);
}

#endif /* VMAFX_KERNELS_COMMON_H */
