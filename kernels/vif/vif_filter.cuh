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

/* Takes bytes FIRST to FIRST + N - 1 of four values. */
template <int N, int FIRST = 0>
__device__ __forceinline__ Bytes<N> split(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    Bytes<N> out;

#pragma unroll
    for (int j = 0; j < N; j += 2) {
        const uint32_t select = 0x5140 + 0x1111 * (FIRST + j);
        const uint32_t left = __byte_perm(a, b, select), right = __byte_perm(c, d, select);

        out.plane[j] = __byte_perm(left, right, 0x5410);
        out.plane[j + 1] = __byte_perm(left, right, 0x7632);
    }
    return out;
}

template <int BYTES> __device__ __forceinline__ int sample_position(int t, int i)
{
    return BYTES == 1 ? 4 * t + i : 2 * t + i % 2 + 8 * (i / 2);
}

/* One word of a band: taps for half 0 or 1 of the samples, from the output at `centre`. */
template <int BYTES>
__device__ __forceinline__ uint32_t band_word(const uint8_t *taps, int half, int centre)
{
    uint32_t word = 0;

#pragma unroll
    for (int i = 0; i < 4; i++)
        word |= taps[VIF_TAPS_CENTRE + 16 * half + sample_position<BYTES>(lane_index() % 4, i) -
                     (VIF_MAX_RADIUS + centre)]
                << 8 * i;
    return word;
}

template <int BYTES> struct Window {
    Quad low, high; /* bytes of the taps */

    __device__ __forceinline__ Window(const VifTapBytes &taps)
    {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            low.word[i] = band_word<BYTES>(taps.low, i / 2, lane_index() / 4 + 8 * (i % 2));
            high.word[i] = band_word<BYTES>(taps.high, i / 2, lane_index() / 4 + 8 * (i % 2));
        }
    }

    /* The weighted sums plus a bias. Those of four-byte values are then divided by 65536. */
    template <int N>
    __device__ __forceinline__ Quad filter(const Bytes<N> &first, const Bytes<N> &second,
                                           uint32_t bias) const
    {
        Quad digits[N + 1] = { { bias, bias, bias, bias } }, out;

#pragma unroll
        for (int j = 0; j < N; j++) {
            digits[j] = multiply_add(low, first.plane[j], second.plane[j], digits[j]);
            digits[j + 1] = multiply_add(high, first.plane[j], second.plane[j], {});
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
template <int BYTES> struct Reducer {
    Quad taps;

    __device__ __forceinline__ Reducer(const VifTapBytes &next)
    {
#pragma unroll
        for (int i = 0; i < 4; i++)
            taps.word[i] =
                band_word<BYTES>(i % 2 ? next.high : next.low, i / 2, lane_index() / 4 * 2);
    }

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
__device__ __forceinline__ Bytes<N> regroup(uint2 first, uint2 second)
{
    return BYTES == 1 ? split<N, FIRST>(first.x, second.x, first.y, second.y)
                      : split<N, FIRST>(first.x, first.y, second.x, second.y);
}

/* 32 rows by 16 columns of one signal, as operands: two sets of columns, top and bottom. */
template <int N> struct Patch {
    Bytes<N> part[2][2];
};

/* From shared memory. Also gives each of the lane's samples by itself, for the products. */
template <int BYTES>
__device__ __forceinline__ Patch<BYTES> load_patch(const uint8_t *start, int pitch,
                                                   uint32_t (&samples)[2][2][4])
{
    const int lane = lane_index();
    const int row = BYTES == 1 ? (lane & 17) + 2 * (lane & 6) + (lane & 8) / 4 : lane;
    Quad words[BYTES];
    Patch<BYTES> patch;

#pragma unroll
    for (int set = 0; set < BYTES; set++)
        words[set] = load_transposed(start + row * pitch + 16 * set);
#pragma unroll
    for (int set = 0; set < 2; set++) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const uint32_t *pair = words[set % BYTES].word + 2 * half;

#pragma unroll
            for (int j = 0; j < BYTES; j++)
                patch.part[set][half].plane[j] =
                    __byte_perm(pair[0], pair[1], 0x6420 + 0x1111 * (BYTES == 1 ? set : j));
#pragma unroll
            for (int i = 0; i < 4; i++)
                samples[set][half][i] = __byte_perm(
                    pair[i / 2], 0, BYTES == 1 ? 0x4440 + set + i % 2 * 2 : 0x4410 + i % 2 * 0x22);
        }
    }
    return patch;
}

template <int BYTES>
__device__ __forceinline__ Patch<2 * BYTES> multiply(const uint32_t (&p)[2][2][4],
                                                     const uint32_t (&q)[2][2][4])
{
    Patch<2 * BYTES> patch;

#pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint32_t *a = p[i / 2][i % 2], *b = q[i / 2][i % 2];

        patch.part[i / 2][i % 2] =
            split<2 * BYTES>(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
    }
    return patch;
}

#endif /* VMAFX_KERNELS_VIF_FILTER_CUH */
