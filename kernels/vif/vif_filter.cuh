/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * VIF's windows on the integer tensor cores.
 *
 * A filter of up to 17 taps turns 32 samples into 16, which is a product with a banded matrix.
 * Taps and samples are cut into bytes, so every product is exact. The vertical pass leaves its
 * results in the very lanes where the horizontal pass wants them.
 *
 * A lane (g, t) holds four of 16 samples along the filter's axis, of line g across it. Which four
 * follows from how the picture leaves shared memory, and so from the BYTES of a sample; the band's
 * columns are in the same order.
 */

#ifndef VMAFX_KERNELS_VIF_FILTER_CUH
#define VMAFX_KERNELS_VIF_FILTER_CUH

#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/vif/vif.h"

/* Four values of N bytes. Word j holds byte j of each. */
template <int N> struct Bytes {
    uint32_t plane[N];
};

/*
 * Four values halfway to Bytes. Words j and j + 1 hold bytes j and j + 1, of the first two values
 * and of the last two.
 */
template <int N> struct Pairs {
    uint32_t word[N];

    __device__ __forceinline__ Bytes<N> bytes() const
    {
        Bytes<N> out;

#pragma unroll
        for (int j = 0; j < N; j++)
            out.plane[j] = permute_afresh(word[j & ~1], word[j | 1], j % 2 ? 0x7632 : 0x5410);
        return out;
    }
};

/* Takes bytes FIRST to FIRST + N - 1 of four values. */
template <int N, int FIRST = 0>
__device__ __forceinline__ Pairs<N> split(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    Pairs<N> out;

#pragma unroll
    for (int j = 0; j < N; j += 2) {
        out.word[j] = __byte_perm(a, b, 0x5140 + 0x1111 * (FIRST + j));
        out.word[j + 1] = __byte_perm(c, d, 0x5140 + 0x1111 * (FIRST + j));
    }
    return out;
}

struct Window {
    Quad low, high; /* bytes of the taps */
    Quad halves;

    /*
     * The weighted sums, plus half of 256^ROUND unless that is 0. Those of four-byte values are
     * then divided by 65536.
     */
    template <int ROUND, int N>
    __device__ __forceinline__ Quad filter(const Bytes<N> &first, const Bytes<N> &second) const
    {
        Quad digits[N + 1] = { ROUND == 1 ? halves : Quad{} }, out;

#pragma unroll
        for (int j = 0; j < N; j++) {
            digits[j] = multiply_add(low, first.plane[j], second.plane[j], digits[j]);
            digits[j + 1] = multiply_add(high, first.plane[j], second.plane[j],
                                         ROUND == j + 2 ? halves : Quad{});
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            out.word[i] = digits[0].word[i] + 256 * digits[1].word[i];
            if constexpr (N == 2)
                out.word[i] += 65536 * digits[2].word[i];
            if constexpr (N == 4)
                out.word[i] = (out.word[i] >> 16) + digits[2].word[i] +
                              256 * (digits[3].word[i] + 256 * digits[4].word[i]);
        }
        return out;
    }
};

/* The next level's filter, at every other position: half a band, so both tap bytes fit in one. */
struct Reducer {
    Quad taps;

    /* The weighted sums plus half of 256^N. */
    template <int N>
    __device__ __forceinline__ uint2 filter(const Bytes<N> &first, const Bytes<N> &second) const
    {
        constexpr uint32_t HALF = 1 << (8 * N - 1);
        uint2 out = { HALF, HALF };

#pragma unroll
        for (int j = 0; j < N; j++) {
            const Quad digits = multiply_add(taps, first.plane[j], second.plane[j], {});

            out.x += (digits.word[0] + 256 * digits.word[2]) << 8 * j;
            out.y += (digits.word[1] + 256 * digits.word[3]) << 8 * j;
        }
        return out;
    }
};

/* The results of a vertical pass for one row, as the horizontal pass wants them. */
template <int BYTES, int N, int FIRST>
__device__ __forceinline__ Pairs<N> regroup(uint2 first, uint2 second)
{
    return BYTES == 1 ? split<N, FIRST>(first.x, second.x, first.y, second.y)
                      : split<N, FIRST>(first.x, first.y, second.x, second.y);
}

/* 32 rows by 16 columns of one signal, as operands: two sets of columns, top and bottom. */
template <int N> struct Patch {
    Bytes<N> part[2][2];
};

/* The lane's samples of a patch, two to a word if BYTES is 2, else two of each set. */
template <int BYTES> struct LaneSamples {
    Quad words[BYTES];

    /* Each lane names one of the patch's rows, and gets samples of others. */
    static __device__ __forceinline__ int row_of_lane()
    {
        const int lane = lane_index();

        return BYTES == 1 ? (lane & 17) + 2 * (lane & 6) + (lane & 8) / 4 : lane;
    }

    __device__ __forceinline__ LaneSamples(const uint8_t *row)
    {
#pragma unroll
        for (int set = 0; set < BYTES; set++)
            words[set] = load_transposed(row + 16 * set);
    }

    __device__ __forceinline__ Bytes<BYTES> bytes(int set, int half) const
    {
        const uint32_t *pair = words[set % BYTES].word + 2 * half;
        Bytes<BYTES> out;

#pragma unroll
        for (int j = 0; j < BYTES; j++)
            out.plane[j] = __byte_perm(pair[0], pair[1], 0x6420 + 0x1111 * (BYTES == 1 ? set : j));
        return out;
    }

    /* Odd 8-bit samples come times 256, so that their products land in the upper half of a word. */
    __device__ __forceinline__ uint32_t factor(int set, int half, int i) const
    {
        const uint32_t word = words[set % BYTES].word[2 * half + i / 2];

        if constexpr (BYTES == 1)
            return __byte_perm(word, 0, i % 2 ? 0x4424 + 0x10 * set : 0x4440 + set);
        return i % 2 ? word >> 16 : word & 0xffff;
    }
};

template <int BYTES> __device__ __forceinline__ Patch<BYTES> as_patch(const LaneSamples<BYTES> &in)
{
    return { { { in.bytes(0, 0), in.bytes(0, 1) }, { in.bytes(1, 0), in.bytes(1, 1) } } };
}

template <int BYTES>
__device__ __forceinline__ Patch<2 * BYTES> multiply(const LaneSamples<BYTES> &p,
                                                     const LaneSamples<BYTES> &q)
{
    Patch<2 * BYTES> patch;

#pragma unroll
    for (int k = 0; k < 4; k++) {
        const auto at = [&](int i) {
            return p.factor(k / 2, k % 2, i) * q.factor(k / 2, k % 2, i);
        };

        if constexpr (BYTES == 1)
            patch.part[k / 2][k % 2] = { __byte_perm(at(0) + at(1), at(2) + at(3), 0x6420),
                                         __byte_perm(at(0) + at(1), at(2) + at(3), 0x7531) };
        else
            patch.part[k / 2][k % 2] = split<4>(at(0), at(1), at(2), at(3)).bytes();
    }
    return patch;
}

#endif /* VMAFX_KERNELS_VIF_FILTER_CUH */
