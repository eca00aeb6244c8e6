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

template <typename Sum>
__device__ __forceinline__ int32_t filter(int which, int shift, int32_t a, int32_t b, int32_t c,
                                          int32_t d)
{
    const Sum sum = ((Sum)1 << shift >> 1) + (Sum)adm_tap(which, 0) * a +
                    (Sum)adm_tap(which, 1) * b + (Sum)adm_tap(which, 2) * c +
                    (Sum)adm_tap(which, 3) * d;

    return (int32_t)(sum >> shift);
}

template <int BYTES> using Source = Reader<BYTES, 2 * COLUMNS>;

/* One picture's transform, a row at a time. Source rows are read one step ahead. */
template <int SCALE, int BYTES, bool EASY> struct Wavelet {
    using VerticalSum = std::conditional_t<(SCALE < 2), int32_t, int64_t>;
    using HorizontalSum = std::conditional_t<(SCALE < 1), int32_t, int64_t>;

    const Source<BYTES> &reader;
    Samples<BYTES, 2 * COLUMNS> rows[ADM_TAPS];

    __device__ __forceinline__ Wavelet(const Source<BYTES> &reader, int y) : reader(reader)
    {
#pragma unroll
        for (int k = 0; k < ADM_TAPS; k++)
            rows[k] = reader.template read<EASY>(2 * y - 1 + k);
    }

    /* Filters 8-bit samples, two taps at a time. The sum is 1/256 of that of 16-bit samples. */
    __device__ __forceinline__ int32_t filter_bytes(int which, int i) const
    {
        int32_t sum = 128;

#pragma unroll
        for (int k = 0; k < ADM_TAPS; k++)
            sum -= 128 * adm_tap(which, k);
#pragma unroll
        for (int k = 0; k < ADM_TAPS; k += 2)
            sum =
                dot_two((adm_tap(which, k) & 0xffff) | (uint32_t)adm_tap(which, k + 1) << 16,
                        __byte_perm(rows[k].word[0], rows[k + 1].word[0], i < 2 ? 0x5140 : 0x7362),
                        i % 2, sum);
        return sum >> 8;
    }

    __device__ __forceinline__ int32_t filter_column(int which, int i) const
    {
        const auto at = [&](int k) { return BYTES == 4 ? rows[k][i] : rows[k][i] - 32768; };

        if constexpr (BYTES == 1)
            return filter_bytes(which, i);
        return filter<VerticalSum>(which, adm_vertical_shift(SCALE), at(0), at(1), at(2), at(3));
    }

    __device__ __forceinline__ void step(Coefficients (&out)[COLUMNS], int y, int shift)
    {
        int32_t vertical[2][2 * COLUMNS + 2];

#pragma unroll
        for (int which = ADM_LOW; which <= ADM_HIGH; which++) {
            int32_t *own = vertical[which] + 1;

#pragma unroll
            for (int i = 0; i < 2 * COLUMNS; i++)
                own[i] = filter_column(which, i);
            own[-1] = from_left(own[2 * COLUMNS - 1]);
            own[2 * COLUMNS] = from_right(own[0]);
        }
        rows[0] = rows[2];
        rows[1] = rows[3];
        rows[2] = reader.template read<EASY>(2 * y + 3);
        rows[3] = reader.template read<EASY>(2 * y + 4);

#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            const auto band = [&](int down, int along) {
                const int32_t *in = vertical[down] + 2 * i;

                return filter<HorizontalSum>(along, shift, in[0], in[1], in[2], in[3]);
            };

            out[i] = { band(ADM_LOW, ADM_LOW),
                       { band(ADM_HIGH, ADM_LOW), band(ADM_LOW, ADM_HIGH),
                         band(ADM_HIGH, ADM_HIGH) } };
        }
    }
};

/* Rows are padded, so an odd width may be overrun by one. */
template <int SCALE>
__device__ __forceinline__ void store_approximation(const VxPlane &plane, int x, int y,
                                                    const Coefficients (&in)[COLUMNS])
{
    if constexpr (SCALE == 0)
        plane_row<uint32_t>(plane, y)[x / 2] =
            __byte_perm(in[0].approximation, in[1].approximation, 0x5410) ^ 0x80008000;
    else
        plane_row<int2>(plane, y)[x / 2] = make_int2(in[0].approximation, in[1].approximation);
}

#endif /* VMAFX_KERNELS_ADM_WAVELET_CUH */
