/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Instructions that CUDA C++ has no name for. */

#ifndef VMAFX_KERNELS_CUDA_PTX_CUH
#define VMAFX_KERNELS_CUDA_PTX_CUH

#include <stdint.h>

/* The result is accurate to one unit in the last place. */
__device__ __forceinline__ float fast_reciprocal(float value)
{
    float result;

    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

/* The result is accurate to about 20 bits. */
__device__ __forceinline__ double rough_reciprocal(double value)
{
    double result;

    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(value));
    return result;
}

/* Adds rows * pitch in one instruction. The compiler would use a 64-bit multiplication. */
__device__ __forceinline__ const uint8_t *offset_rows(const uint8_t *start, int rows, int pitch)
{
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(start) : "r"(rows), "r"(pitch));
    __builtin_assume(__isGlobal(start));
    return start;
}

/* A conditional addition. The compiler would select the term first, in another instruction. */
__device__ __forceinline__ void add_if(uint32_t &sum, bool condition, uint32_t term)
{
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, %2; }"
        : "+r"(sum)
        : "r"((uint32_t)condition), "r"(term));
}

/* sum + two signed 16-bit taps times bytes 0 and 1, or 2 and 3, of unsigned samples. */
__device__ __forceinline__ int32_t dot_two(int first_tap, int second_tap, uint32_t samples,
                                           int half, int32_t sum)
{
    const uint32_t taps = (first_tap & 0xffff) | (uint32_t)second_tap << 16;

    if (half)
        asm("dp2a.hi.s32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(taps), "r"(samples), "r"(sum));
    else
        asm("dp2a.lo.s32.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(taps), "r"(samples), "r"(sum));
    return sum;
}

/*
 * A lane's share of a matrix. With g = lane / 4 and t = lane % 4:
 *   16 x 32 bytes   word i holds row g + 8 * (i % 2), the four columns from 4t + 16 * (i / 2)
 *   32 x 8 bytes    word i holds column g, the four rows from 4t + 16i
 *   16 x 8 sums     word i is row g + 8 * (i / 2), column 2t + i % 2
 */
struct alignas(16) Quad {
    uint32_t word[4];
};

/* sums + left * right, on the tensor cores, for unsigned bytes. */
__device__ __forceinline__ Quad multiply_add(const Quad &left, uint32_t right0, uint32_t right1,
                                             Quad sums)
{
#if __CUDA_ARCH__ >= 800
    Quad out;

    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"
                 : "=r"(out.word[0]), "=r"(out.word[1]), "=r"(out.word[2]), "=r"(out.word[3])
                 : "r"(left.word[0]), "r"(left.word[1]), "r"(left.word[2]), "r"(left.word[3]),
                   "r"(right0), "r"(right1), "r"(sums.word[0]), "r"(sums.word[1]),
                   "r"(sums.word[2]), "r"(sums.word[3]));
    return out;
#else /* Turing multiplies a quarter at a time. */
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm volatile(
            "mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums.word[i % 2 * 2]), "+r"(sums.word[i % 2 * 2 + 1])
            : "r"(left.word[i]), "r"(i < 2 ? right0 : right1));
    return sums;
#endif
}

/* __byte_perm(), but the compiler will not reuse an equal result from an earlier turn of a loop. */
__device__ __forceinline__ uint32_t permute_afresh(uint32_t a, uint32_t b, uint32_t select)
{
    asm volatile("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(select));
    return a;
}

/*
 * Each lane names one row of eight 16-bit values in shared memory. Word i of the result holds
 * column g of the rows that lanes 8i + 2t and 8i + 2t + 1 named.
 */
__device__ __forceinline__ Quad load_transposed(const void *row)
{
    Quad out;

    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(out.word[0]), "=r"(out.word[1]), "=r"(out.word[2]), "=r"(out.word[3])
                 : "r"((uint32_t)__cvta_generic_to_shared(row))
                 : "memory");
    return out;
}

#endif /* VMAFX_KERNELS_CUDA_PTX_CUH */
