/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of a distorted coefficient that restores the reference's. */

#ifndef VMAFX_KERNELS_ADM_RESTORE_CUH
#define VMAFX_KERNELS_ADM_RESTORE_CUH

#include "kernels/adm/adm_wavelet.cuh"

/* The exact functions need binary64. They serve the rare cases that the shortcuts cannot decide. */

static __device__ __noinline__ bool aligned_exactly(int32_t o_h, int32_t o_v, int32_t t_h,
                                                    int32_t t_v)
{
    return adm_aligned(o_h, o_v, t_h, t_v);
}

static __device__ __noinline__ int32_t restore_exactly(int32_t o, int32_t t, bool aligned,
                                                       double limit)
{
    return adm_restore(o, t, aligned, limit);
}

__device__ __forceinline__ void find_aligned(bool (&aligned)[COLUMNS], const Row &o, const Row &t)
{
    bool sure = true;

#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        const float o_h = o[i].band[ADM_H], o_v = o[i].band[ADM_V];
        const float t_h = t[i].band[ADM_H], t_v = t[i].band[ADM_V];
        const float cross = fabsf(fmaf(o_h, t_v, -o_v * t_h)), dot = fmaf(o_h, t_h, o_v * t_v);

        aligned[i] = cross <= ADM_SURELY_ALIGNED * dot;
        sure &= aligned[i] == (cross <= ADM_MAYBE_ALIGNED * dot);
    }
    if (sure)
        return;
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        aligned[i] =
            aligned_exactly(o[i].band[ADM_H], o[i].band[ADM_V], t[i].band[ADM_H], t[i].band[ADM_V]);
}

/*
 * floor(2^31 / divisor) for even numbers from 2 to 65536: an estimate, and what its remainder adds.
 * The extra 1 keeps the second quotient away from whole numbers.
 */
__device__ __forceinline__ uint32_t reciprocal(uint32_t divisor)
{
    constexpr float ROUNDER = 0x1.8p23f; /* adding it leaves the whole part in the low bits */
    const float inverse = fast_reciprocal((float)divisor);
    const uint32_t estimate = __float2int_rz(inverse * 0x1p31f);
    const float remainder = (int32_t)((1u << 31) + 1 - estimate * divisor);

    return estimate + __float_as_uint(__fmaf_rd(remainder, inverse, ROUNDER)) -
           __float_as_uint(ROUNDER);
}

/* adm_restore() for whole gain limits, which share most of the work. */
template <int SCALE> struct Restorer {
    int32_t o, t;
    uint32_t along; /* t times the sign of o, and at least 0 */
    int32_t unamplified;

    __device__ __forceinline__ Restorer(int32_t o, int32_t t)
        : o(o), t(t), along(max(o < 0 ? -t : t, 0))
    {
        const uint32_t size = abs(o);
        const int excess_bits = max(17 - __clz(size), 0);
        const uint32_t twice_leading = ((2 * size >> excess_bits) + 1) & ~1u;
        /* Values beyond 2|o| can be cut off, since the ratio is clamped anyway. */
        const uint32_t scaled = min(along, 2 * size) << (16 - excess_bits);
        const int32_t ratio =
            min((uint32_t)vx_round_shift_unsigned((uint64_t)reciprocal(twice_leading) * scaled, 31),
                32768u);

        unamplified = (int32_t)vx_round_shift((int64_t)ratio * o, 15);
    }

    __device__ __forceinline__ int32_t restore(bool aligned, const AdmMask &mask) const
    {
        if constexpr (SCALE == 0) { /* up to ADM_EXACT_RATIO */
            const int32_t limit = o * (aligned ? (int32_t)mask.whole_gain : 1);

            return min(max(t, limit), max(min(t, limit), 0));
        }

        const int32_t amplified =
            min(min((uint32_t)abs(unamplified), mask.gain_cap) * mask.whole_gain, along);

        return !aligned ? unamplified : o < 0 ? -amplified : amplified;
    }
};

template <int SCALE, int MASKS>
__device__ __forceinline__ void restore_row(int32_t (&restored)[MASKS][COLUMNS][ADM_BANDS],
                                            const Row &o, const Row &t, const AdmMask *masks)
{
    bool aligned[COLUMNS];
    int largest = 0;

    find_aligned(aligned, o, t);
#pragma unroll
    for (int k = 0; k < COLUMNS * ADM_BANDS; k++) {
        const int i = k / ADM_BANDS, band = k % ADM_BANDS;
        const Restorer<SCALE> restorer(o[i].band[band], t[i].band[band]);

        largest = max(largest, abs(o[i].band[band]));
#pragma unroll
        for (int mask = 0; mask < MASKS; mask++)
            restored[mask][i][band] = restorer.restore(aligned[i], masks[mask]);
    }
    if (masks[0].whole_gain && masks[MASKS - 1].whole_gain && (SCALE || largest <= ADM_EXACT_RATIO))
        return;
#pragma unroll
    for (int k = 0; k < MASKS * COLUMNS * ADM_BANDS; k++) {
        const int mask = k % MASKS, i = k / MASKS % COLUMNS, band = k / MASKS / COLUMNS;

        restored[mask][i][band] =
            restore_exactly(o[i].band[band], t[i].band[band], aligned[i], masks[mask].gain_limit);
    }
}

#endif /* VMAFX_KERNELS_ADM_RESTORE_CUH */
