/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of a distorted coefficient that restores the reference's. */

#ifndef VMAFX_KERNELS_ADM_RESTORE_CUH
#define VMAFX_KERNELS_ADM_RESTORE_CUH

#include "kernels/adm/adm_wavelet.cuh"

/* The exact functions need binary64. They serve the rare cases that the shortcuts cannot decide. */

__device__ __noinline__ bool aligned_exactly(int32_t o_h, int32_t o_v, int32_t t_h, int32_t t_v)
{
    return adm_aligned(o_h, o_v, t_h, t_v);
}

__device__ __noinline__ int32_t restore_exactly(int32_t o, int32_t t, bool aligned, double limit)
{
    return adm_restore(o, t, aligned, limit);
}

__device__ __forceinline__ bool find_aligned(const Coefficients &o, const Coefficients &t)
{
    const float o_h = o.band[ADM_H], o_v = o.band[ADM_V], t_h = t.band[ADM_H], t_v = t.band[ADM_V];
    const float cross = fabsf(fmaf(o_h, t_v, -o_v * t_h)), dot = fmaf(o_h, t_h, o_v * t_v);
    const bool surely = cross <= ADM_SURELY_ALIGNED * dot;

    if (surely != (cross <= ADM_MAYBE_ALIGNED * dot))
        return aligned_exactly(o.band[ADM_H], o.band[ADM_V], t.band[ADM_H], t.band[ADM_V]);
    return surely;
}

/* floor(2^30 / divisor) for 1 to 32768: an estimate, and what its remainder adds. */
__device__ __forceinline__ uint32_t reciprocal(uint32_t divisor)
{
    const float inverse = fast_reciprocal((float)divisor);
    const uint32_t estimate = __float2int_rz(inverse * 0x1p30f);
    const float remainder = (int32_t)((1u << 30) - estimate * divisor);

    return estimate + __float2int_rd((remainder + 0.5f) * inverse);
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
        const uint32_t leading = ((2 * size >> excess_bits) + 1) / 2;
        /* Values beyond 2|o| can be cut off, since the ratio is clamped anyway. */
        const uint32_t scaled = min(along, 2 * size) << (16 - excess_bits);
        const int32_t ratio = min(
            (uint32_t)vx_round_shift_unsigned((uint64_t)reciprocal(leading) * scaled, 31), 32768u);

        unamplified = (int32_t)vx_round_shift((int64_t)ratio * o, 15);
    }

    __device__ __forceinline__ int32_t restore(bool aligned, const AdmMask &mask) const
    {
        if constexpr (SCALE == 0) { /* up to ADM_EXACT_RATIO */
            const int32_t limit = o * (aligned ? (int32_t)mask.whole_gain : 1);

            return min(max(t, min(limit, 0)), max(limit, 0));
        }

        const int32_t amplified =
            min(min((uint32_t)abs(unamplified), mask.gain_cap) * mask.whole_gain, along);

        return !aligned ? unamplified : o < 0 ? -amplified : amplified;
    }
};

template <int SCALE, int MASKS>
__device__ __forceinline__ void restore_bands(int32_t (&restored)[MASKS][ADM_BANDS],
                                              const Coefficients &o, const Coefficients &t,
                                              const AdmMask *masks)
{
    const int largest = max(max(abs(o.band[ADM_H]), abs(o.band[ADM_V])), abs(o.band[ADM_D]));
    const bool aligned = find_aligned(o, t);

    if (!masks[0].whole_gain || !masks[MASKS - 1].whole_gain ||
        (SCALE == 0 && largest > ADM_EXACT_RATIO)) {
#pragma unroll
        for (int k = 0; k < MASKS * ADM_BANDS; k++)
            restored[k % MASKS][k / MASKS] = restore_exactly(o.band[k / MASKS], t.band[k / MASKS],
                                                             aligned, masks[k % MASKS].gain_limit);
        return;
    }
#pragma unroll
    for (int band = 0; band < ADM_BANDS; band++) {
        const Restorer<SCALE> restorer(o.band[band], t.band[band]);

#pragma unroll
        for (int mask = 0; mask < MASKS; mask++)
            restored[mask][band] = restorer.restore(aligned, masks[mask]);
    }
}

#endif /* VMAFX_KERNELS_ADM_RESTORE_CUH */
