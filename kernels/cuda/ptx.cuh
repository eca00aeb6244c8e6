/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Instructions that CUDA C++ has no name for. */

#ifndef VMAFX_KERNELS_CUDA_PTX_CUH
#define VMAFX_KERNELS_CUDA_PTX_CUH

#include <stdint.h>

/* Within one unit in the last place. */
__device__ __forceinline__ float fast_reciprocal(float value)
{
    float result;

    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

/*
 * A lane's share of a matrix. With g = lane / 4 and t = lane % 4:
 *   16 x 32 bytes   word i holds row g + 8 * (i % 2), the four columns from 4t + 16 * (i / 2)
 *   32 x 8 bytes    word i holds column g, the four rows from 4t + 16i
 *   16 x 8 sums     word i is row g + 8 * (i / 2), column 2t + i % 2
 */
struct Quad {
    uint32_t word[4];
};

/* sums + left * right, on the tensor cores, for unsigned bytes. */
__device__ __forceinline__ Quad multiply_add(const Quad &left, uint32_t right0, uint32_t right1,
                                             Quad sums)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sums.word[0]), "+r"(sums.word[1]), "+r"(sums.word[2]), "+r"(sums.word[3])
        : "r"(left.word[0]), "r"(left.word[1]), "r"(left.word[2]), "r"(left.word[3]), "r"(right0),
          "r"(right1));
#else /* Turing multiplies a quarter at a time. */
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums.word[i % 2 * 2]), "+r"(sums.word[i % 2 * 2 + 1])
            : "r"(left.word[i]), "r"(i < 2 ? right0 : right1));
#endif
    return sums;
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
