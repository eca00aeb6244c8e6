/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ADM's wavelet transform, by a warp that has two columns of the bands in each lane. */

#ifndef VMAFX_KERNELS_ADM_WAVELET_CUH
#define VMAFX_KERNELS_ADM_WAVELET_CUH

#include <type_traits>

#include "kernels/adm/adm.h"
#include "kernels/cuda/reader.cuh"

constexpr int COLUMNS = 2;

/* Everywhere, SCALE is 0, 1, or 2 for both later ones, which differ only in one shift. */

struct Coefficients {
    int32_t approximation, band[ADM_BANDS];
};

using Row = Coefficients[COLUMNS];

template <typename Sum>
__device__ __forceinline__ Sum add_taps(Sum sum, int which, int k, int32_t first, int32_t second)
{
    return sum + (Sum)adm_tap(which, k) * first + (Sum)adm_tap(which, k + 1) * second;
}

template <int BYTES> using Source = Reader<BYTES, 2 * COLUMNS>;

/*
 * One picture's transform, a row at a time. Each pair of source rows ends the vertical sums of one
 * row and starts those of the next. It is read one step ahead.
 */
template <int SCALE, int BYTES, bool EASY> struct Wavelet {
    using VerticalSum = std::conditional_t<(SCALE < 2), int32_t, int64_t>;
    using HorizontalSum = std::conditional_t<(SCALE < 1), int32_t, int64_t>;

    /* The sums of 8-bit samples are 1/256 of those of 16-bit samples. */
    static constexpr int SPARE_BITS = BYTES == 1 ? 8 : 0;

    Cursor<BYTES, 2 * COLUMNS, EASY, (SCALE > 0)> cursor;
    Samples<BYTES, 2 * COLUMNS> rows[2];
    VerticalSum started[2][2 * COLUMNS];

    __device__ __forceinline__ Wavelet(const Source<BYTES> &reader, int y)
        : cursor(reader, 2 * y - 1), rows{ cursor.next(), cursor.next() }
    {
        start_sums();
    }

    __device__ __forceinline__ VerticalSum add_rows(VerticalSum sum, int which, int k, int i) const
    {
        if constexpr (BYTES == 1)
            return dot_two(adm_tap(which, k), adm_tap(which, k + 1),
                           __byte_perm(rows[0].word[0], rows[1].word[0], i < 2 ? 0x5140 : 0x7362),
                           i % 2, sum);
        return add_taps(sum, which, k, rows[0][i], rows[1][i]);
    }

    /* A sum starts from its rounding term, less the middle of unsigned samples. */
    __device__ __forceinline__ void start_sums()
    {
#pragma unroll
        for (int which = ADM_LOW; which <= ADM_HIGH; which++) {
            int32_t bias = 1 << adm_vertical_shift(SCALE) >> 1;

#pragma unroll
            for (int k = 0; k < ADM_TAPS; k++)
                bias -= BYTES == 4 ? 0 : 32768 * adm_tap(which, k);
#pragma unroll
            for (int i = 0; i < 2 * COLUMNS; i++)
                started[which][i] = add_rows(bias >> SPARE_BITS, which, 0, i);
        }
        rows[0] = cursor.next();
        rows[1] = cursor.next();
    }

    __device__ __forceinline__ void step(Row &out, int shift, HorizontalSum bias)
    {
        int32_t vertical[2][2 * COLUMNS + 2];

#pragma unroll
        for (int which = ADM_LOW; which <= ADM_HIGH; which++) {
            int32_t *own = vertical[which] + 1;

#pragma unroll
            for (int i = 0; i < 2 * COLUMNS; i++)
                own[i] = (int32_t)(add_rows(started[which][i], which, 2, i) >>
                                   (adm_vertical_shift(SCALE) - SPARE_BITS));
            own[-1] = from_left(own[2 * COLUMNS - 1]);
            own[2 * COLUMNS] = from_right(own[0]);
        }
        start_sums();

#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            const auto band = [&](int down, int along) {
                const int32_t *in = vertical[down] + 2 * i;
                const HorizontalSum sum = add_taps(bias, along, 0, in[0], in[1]);

                return (int32_t)(add_taps(sum, along, 2, in[2], in[3]) >> shift);
            };

            out[i] = { band(ADM_LOW, ADM_LOW),
                       { band(ADM_HIGH, ADM_LOW), band(ADM_LOW, ADM_HIGH),
                         band(ADM_HIGH, ADM_HIGH) } };
        }
    }
};

/* Writes the next scale's source, row after row. Those are padded, so an odd width may overrun. */
template <int SCALE> struct Approximation {
    using Pair = std::conditional_t<SCALE == 0, uint32_t, int2>;

    const ptrdiff_t pitch;
    Pair *pair;

    __device__ __forceinline__ Approximation(const VxPlane &plane, int x, int y)
        : pitch(plane.pitch), pair(plane_row<Pair>(plane, y) + x / 2)
    {
    }

    static __device__ __forceinline__ Pair pack(int32_t left, int32_t right)
    {
        if constexpr (SCALE == 0)
            return __byte_perm(left, right, 0x5410) ^ 0x80008000;
        else
            return make_int2(left, right);
    }

    __device__ __forceinline__ void add_row(const Row &in, bool is_kept)
    {
        if (is_kept)
            *pair = pack(in[0].approximation, in[1].approximation);
        pair = (Pair *)((uint8_t *)pair + pitch);
    }
};

#endif /* VMAFX_KERNELS_ADM_WAVELET_CUH */
