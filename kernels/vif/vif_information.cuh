/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns the pixels' statistics into VIF's sums. */

#ifndef VMAFX_KERNELS_VIF_INFORMATION_CUH
#define VMAFX_KERNELS_VIF_INFORMATION_CUH

#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/vif/vif_cuda.h"

/* The logarithm plus VIF_LOG_OFFSET. The table is in shared memory. */
__device__ __forceinline__ uint32_t logarithm(const VifLogSteps &steps, int32_t value)
{
    return vif_log_from_steps(&steps, __float_as_uint(__int2float_rz(value)));
}

/*
 * vif_channel() without its division. In real numbers, the unlimited signal and the part of t that
 * the gain explains are both c^2 / a. Epsilon and rounding move them by less than 1.4e-5 gain^2 +
 * 2^-18, so unless c^2 / a is that close to a whole number, its floor settles both.
 */
struct Quotient {
    int32_t floor;
    bool sure;
};

#if __CUDA_ARCH__ == 900
/*
 * Hopper is as fast at binary64 as at integers. Epsilon lowers both parts by more than 2^-48 of
 * their size, so a gain that is about 2^-49 too small still gives an upper bound.
 */
__device__ __forceinline__ Quotient explained_variance(int32_t a, int32_t c, double safe_gain)
{
    constexpr double ROUNDER = 0x1p52; /* adding it leaves the whole part in the low word */
    const double inverse = rough_reciprocal(a), rough = c * inverse;
    const double error = fma(-(double)a, inverse, 1 - 0x1p-49);
    const double gain = fma(rough, fma(error, error, error), rough);
    const double least = fma(gain, fma(gain, -0x1p-16, (double)c), -0x1p-21);
    const int32_t most = __double2loint(__fma_rd(gain, c, ROUNDER));

    return { most, most == __double2loint(__dadd_rd(least, ROUNDER)) && gain < safe_gain };
}
#else
/* Most GPUs are slow at binary64, so the exact remainder corrects an estimate in binary32. */
__device__ __forceinline__ Quotient explained_variance(int32_t a, int32_t c, float safe_gain)
{
    constexpr float ROUNDER = 0x1.8p13f; /* adding it leaves 1024ths in the low bits */
    const float inverse = fast_reciprocal((float)a), gain = (float)c * inverse;
    const float estimate = gain * (float)c;
    const int32_t first = __float2int_rz(estimate);
    const int64_t rest = (int64_t)c * c - (int64_t)first * a; /* below 2^41 */
    const int32_t excess = __float_as_int(fmaf(-(float)(int32_t)(rest >> 10), inverse, ROUNDER)) -
                           __float_as_int(ROUNDER);
    const int32_t remainder = (int32_t)((uint32_t)rest + (uint32_t)excess * a); /* about +-a / 2 */
    const bool far = fabsf((float)remainder) > fmaf(estimate, 1.4e-5f, (float)a * 0x1p-18f);

    return { first - excess + (remainder >> 31), far && gain < safe_gain };
}
#endif

static __device__ __noinline__ VifChannel channel_exactly(int32_t a, int32_t c, int32_t t,
                                                          double limit)
{
    if (c == a) /* as wherever the pictures are the same: the gain is just below 1 */
        return { a - 1, max(t - a, 0) + VIF_NOISE };
    return vif_channel(a, c, t, limit);
}

/* A warp's 3072 pixels fit 32-bit sums of logarithms. */
template <int LIMITS> struct Totals {
    uint32_t textured, reference, information[LIMITS];
    uint64_t flat_variance;
};

/* The statistics of a lane's four pixels. Those outside the picture have a = t = 0. */
struct Statistics {
    int32_t a[4], c[4], t[4];
};

/*
 * Pixels that add nothing take the same path as the others, with substitute values. A flat pixel
 * gets the lowest textured variance, and an uncorrelated one gets a covariance for which c^2 / a is
 * safely below 1.
 */
constexpr int32_t NO_COVARIANCE = 256;
constexpr uint32_t FLAT_LOGARITHM = VIF_LOG_OFFSET + VIF_LOG_NOISE + VIF_LOG_ONE;

template <int LIMITS>
__device__ __forceinline__ void add_textured(Totals<LIMITS> &totals, const Statistics &in,
                                             const VifLogSteps &steps, const VifKernelArgs &args)
{
    int32_t a[4], c[4], noise[4], signal[4][LIMITS];
    bool sure = true;

#pragma unroll
    for (int i = 0; i < 4; i++) {
        add_if(totals.textured, in.a[i] >= VIF_NOISE, 1);
        a[i] = max(in.a[i], VIF_NOISE);
        c[i] = in.a[i] >= VIF_NOISE && min(in.c[i], in.t[i]) > 0 ? in.c[i] : NO_COVARIANCE;

        const Quotient explained = explained_variance(a[i], c[i], args.safe_gain);

        sure &= explained.sure;
        noise[i] = max(in.t[i] - explained.floor + (VIF_NOISE - 1), VIF_NOISE);
#pragma unroll
        for (int j = 0; j < LIMITS; j++)
            signal[i][j] = min((uint32_t)explained.floor, a[i] + args.headroom[j]);
    }
    if (!sure) {
#pragma unroll
        for (int k = 0; k < 4 * LIMITS; k++) {
            const int i = k / LIMITS, j = k % LIMITS;
            const VifChannel exact = channel_exactly(a[i], c[i], in.t[i], args.limits.gain[j]);

            signal[i][j] = exact.signal;
            noise[i] = exact.noise;
        }
    }

    uint32_t floors = 0;

#pragma unroll
    for (int i = 0; i < 4; i++) {
        totals.reference += logarithm(steps, a[i] + VIF_NOISE);
        floors += logarithm(steps, noise[i]);
#pragma unroll
        for (int j = 0; j < LIMITS; j++)
            totals.information[j] += logarithm(steps, signal[i][j] + noise[i]);
    }
    totals.reference -= 4 * FLAT_LOGARITHM;
#pragma unroll
    for (int j = 0; j < LIMITS; j++)
        totals.information[j] -= floors;
}

template <int LIMITS>
__device__ __forceinline__ void add_pixels(Totals<LIMITS> &totals, const Statistics &in,
                                           const VifLogSteps &steps, const VifKernelArgs &args)
{
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
        uint32_t flat = 0; /* two variances fit */

#pragma unroll
        for (int k = i; k < i + 2; k++)
            add_if(flat, in.a[k] < VIF_NOISE, max(in.t[k], 0));
        totals.flat_variance += flat;
    }
    if (__any_sync(ALL_LANES, max(max(in.a[0], in.a[1]), max(in.a[2], in.a[3])) >= VIF_NOISE))
        add_textured(totals, in, steps, args);
}

template <int LIMITS>
__device__ __forceinline__ void add_totals(uint64_t *sums, const Totals<LIMITS> &totals)
{
    add_to_total(sums + VIF_SUM_TEXTURED, totals.textured);
    add_to_total(sums + VIF_SUM_FLAT_VARIANCE, totals.flat_variance);
    add_to_total(sums + VIF_SUM_REFERENCE, totals.reference + totals.textured * VIF_LOG_ONE);
#pragma unroll
    for (int j = 0; j < LIMITS; j++)
        add_to_total(sums + VIF_SUM_INFORMATION + j, totals.information[j]);
}

#endif /* VMAFX_KERNELS_VIF_INFORMATION_CUH */
