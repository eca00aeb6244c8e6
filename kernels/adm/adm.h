/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * ADM, the detail loss metric.
 *
 * Both pictures go through four scales of a wavelet transform. Each distorted coefficient t splits
 * into a part r that restores the reference's coefficient o and an additive part t - r. Both are
 * weighted by the eye's contrast sensitivity (CSF), one masks the other, and what stays visible is
 * pooled with a cube norm. Scale 0 has 16-bit coefficients and fixed-point formats of its own.
 */

#ifndef VMAFX_KERNELS_ADM_H
#define VMAFX_KERNELS_ADM_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define ADM_SCALES    4
#define ADM_TAPS      4
#define ADM_MAX_MASKS 8 /* in one pass; enough for all built-in models at once */
#define ADM_MIRROR    VX_MIRROR_REPEAT_HIGH

enum { ADM_H, ADM_V, ADM_D, ADM_BANDS };
enum { ADM_LOW, ADM_HIGH };

/* The sums of one scale, by band: the reference's cubes, then each mask's. */
#define ADM_NB_SUMS (ADM_BANDS * (1 + ADM_MAX_MASKS))

/* How magnitudes are cubed and added. Each row's sum is rounded before the rows are added. */
typedef struct AdmCube {
    uint64_t square_bias, term_bias;
    uint32_t term_fraction; /* a mask of the bits that term_shift drops */
    uint8_t square_shift, term_shift, row_shift;
} AdmCube;

typedef struct AdmScale {
    int index;
    int width, height;     /* of a band */
    VxRange columns, rows; /* the part that is pooled */
    AdmCube reference_cube, masked_cube[ADM_BANDS];
} AdmScale;

/* One masked norm. */
typedef struct AdmMask {
    double gain_limit;
    uint32_t whole_gain; /* the gain limit if it is a whole number, else 0 */
    uint32_t gain_cap;   /* from this magnitude on, the product exceeds every coefficient */
    int32_t weights[ADM_SCALES][ADM_BANDS];
    bool additive; /* the additive part is the signal and r the masker, not the reverse */
} AdmMask;

/* Wavelet: Daubechies-2 with 15 fractional bits. Output i reads inputs 2i - 1 to 2i + 2. */

VX_INLINE int adm_tap(int filter, int k)
{
    const int16_t taps[2][ADM_TAPS] = { { 15826, 27411, 7345, -4240 },
                                        { -4240, -7345, 27411, -15826 } };

    return taps[filter][k];
}

VX_INLINE int adm_vertical_shift(int scale)
{
    return scale == 1 ? 0 : 16;
}

VX_INLINE int adm_horizontal_shift(int scale)
{
    return scale % 2 ? 15 : 16;
}

VX_INLINE VxRange adm_sources(VxRange outputs)
{
    return vx_range_grow(vx_range(2 * outputs.begin, 2 * outputs.end), 1);
}

/* Decoupling */

/* Whether (o_h, o_v) and (t_h, t_v) point the same way, within one degree. */
VX_INLINE bool adm_aligned(int64_t o_h, int64_t o_v, int64_t t_h, int64_t t_v)
{
    const double cos_squared = 16772106 * 0x1p-24;
    const double dot = (float)(o_h * t_h + o_v * t_v);
    const double o_norm = (float)(o_h * o_h + o_v * o_v), t_norm = (float)(t_h * t_h + t_v * t_v);

    return dot >= 0 && dot * dot >= cos_squared * o_norm * t_norm;
}

/*
 * A binary32 estimate of |cross product| / dot product decides adm_aligned(), unless it lies
 * between these two bounds.
 */
#define ADM_SURELY_ALIGNED 0.01744f
#define ADM_MAYBE_ALIGNED  0.01747f

/*
 * Returns the restored part r. Up to rounding, that is t clamped between 0 and o, or between 0 and
 * o times the gain limit where the coefficients are aligned.
 */
VX_INLINE int32_t adm_restore(int32_t o, int32_t t, bool aligned, double gain_limit)
{
    int excess_bits = 0;
    int64_t reciprocal, ratio, restored;
    double amplified;

    if (!o)
        return 0;
    while (vx_abs(o) >> excess_bits >= 32768)
        excess_bits++;
    reciprocal = (1 << 30) / vx_round_shift(vx_abs(o), excess_bits);
    ratio = vx_round_shift((o < 0 ? -reciprocal : reciprocal) * t, 15 + excess_bits);
    if (ratio <= 0)
        return 0;
    restored = vx_round_shift((ratio < 32768 ? ratio : 32768) * o, 15);
    if (!aligned)
        return (int32_t)restored;
    amplified = (double)restored * gain_limit;
    return (o > 0 ? amplified < t : amplified > t) ? (int32_t)amplified : t;
}

/* At scale 0, adm_restore()'s rounding changes nothing while |o| is at most this. */
#define ADM_EXACT_RATIO 16384

/* Masking */

/* The weighted magnitude of the part that is measured. */
VX_INLINE int32_t adm_signal(int scale, int32_t weight, int32_t value)
{
    return vx_abs(scale ? (int32_t)vx_round_shift((int64_t)weight * value, 28) : weight * value);
}

/* The weighted magnitude of the part that masks. The odd bias of band D is libvmaf's. */
VX_INLINE int32_t adm_masker(int scale, int band, int32_t weight, int32_t value)
{
    if (scale)
        return adm_signal(scale, weight, value);
    return vx_abs(band == ADM_D ? (weight * value + 65535) >> 17 : (weight * value + 16384) >> 15);
}

/*
 * A masker adds 1/30 of itself to its neighbours' thresholds and 1/15 to its own. As in libvmaf,
 * the later scales subtract their rounding term, and scale 0 wraps on full-range noise.
 */
#define ADM_THIRTIETH_Q17 4369
#define ADM_THIRTIETH_Q32 143165577
#define ADM_FIFTEENTH_Q32 286331153

VX_INLINE int32_t adm_neighbour_share(int scale, int32_t masker)
{
    return scale ? (int32_t)(((int64_t)ADM_THIRTIETH_Q32 * masker + INT32_MIN) >> 32)
                 : (ADM_THIRTIETH_Q17 * masker + 2048) >> 12;
}

VX_INLINE int32_t adm_own_share(int scale, int32_t masker)
{
    return scale ? (int32_t)(((int64_t)ADM_FIFTEENTH_Q32 * masker + INT32_MIN) >> 32)
                 : (int16_t)((2 * ADM_THIRTIETH_Q17 * masker + 2048) >> 12);
}

/* Brings a threshold to the signal's format. */
VX_INLINE int adm_threshold_shift(int scale, int band)
{
    return scale ? 0 : band == ADM_D ? 12 : 10;
}

VX_INLINE int32_t adm_excess(int scale, int band, int32_t signal, int32_t threshold)
{
    return vx_max(signal - threshold * (1 << adm_threshold_shift(scale, band)), 0);
}

VX_INLINE uint32_t adm_square(AdmCube cube, uint32_t value)
{
    return (uint32_t)(((uint64_t)value * value + cube.square_bias) >> (cube.square_shift & 31));
}

VX_INLINE uint64_t adm_cube(AdmCube cube, uint32_t value)
{
    return ((uint64_t)adm_square(cube, value) * value + cube.term_bias) >> cube.term_shift;
}

/* CPU kernels: each does some columns of one padded row */

typedef struct AdmBands {
    int32_t *band[ADM_BANDS];
} AdmBands;

typedef struct AdmWavelet {
    int scale;
    const void *src[ADM_TAPS]; /* with borders: uint16_t at scale 0, later int32_t */
    int32_t *approximation;
    const AdmBands *details; /* NULL if they are not needed */
    VxRange columns;
    int32_t *temp[2]; /* rows of the source's width, padded twice */
} AdmWavelet;

/* A threshold is the sum of `spread` over 3 x 3 positions, plus `centre`. */
typedef struct AdmWeighted {
    AdmBands signal;
    int32_t *spread, *centre;
} AdmWeighted;

typedef struct AdmWeighing {
    AdmWeighted dst[ADM_MAX_MASKS];
    AdmBands ref, dis;
    int scale;
    VxRange columns;
    const AdmMask *masks;
    int nb_masks;
} AdmWeighing;

typedef void AdmTransform(const AdmWavelet *wavelet);
typedef void AdmWeigh(const AdmWeighing *weighing);

/* The next two kernels give the sums of the pooled columns, before the row's rounding. */
typedef void AdmSumReference(uint64_t sums[ADM_BANDS], const AdmBands *ref, const AdmScale *scale);
typedef void AdmSumMasked(uint64_t sums[ADM_BANDS], const AdmWeighted *const rows[3],
                          const AdmScale *scale);

AdmTransform VX_VERSIONS(vx_adm_transform);
AdmWeigh VX_VERSIONS(vx_adm_weigh);
AdmSumReference VX_VERSIONS(vx_adm_sum_reference);
AdmSumMasked VX_VERSIONS(vx_adm_sum_masked);

/* CUDA kernels: one per scale leaves sums of parts of rows, and a last one pools those */

#define ADM_KERNEL_MASKS 2 /* as many as fit in registers; more masks take more launches */
#define ADM_KERNEL_SUMS  (ADM_BANDS * (1 + ADM_KERNEL_MASKS))
#define ADM_WARP_COLUMNS 60
#define ADM_THREADS      128

/* Indexed by frame, sum, warp column and pooled row. */
typedef struct AdmPartials {
    uint64_t *data;
    int warp_columns, rows;
} AdmPartials;

VX_INLINE uint64_t *adm_partials(const AdmPartials *partials, int frame, int sum, int warp_column)
{
    return partials->data +
           (size_t)((frame * ADM_KERNEL_SUMS + sum) * partials->warp_columns + warp_column) *
               partials->rows;
}

typedef struct AdmKernelArgs {
    VxBatchPlanes ref, dis;
    VxBatchPlanes next_ref, next_dis; /* after scale 0, 16 bits plus 32768; then 32 bits */
    AdmScale scale;
    VxRange columns, rows; /* the area to transform; its first column is even */
    int warp_rows;
    int64_t horizontal_bias; /* for rounding; as a literal, it would cost extra instructions */
    AdmMask masks[ADM_KERNEL_MASKS];
    AdmPartials partials;
} AdmKernelArgs;

typedef struct AdmPoolArgs {
    AdmScale scales[ADM_SCALES];
    AdmPartials partials[ADM_SCALES];
    VxBatchSums sums;
    int first_mask;
} AdmPoolArgs;

#endif /* VMAFX_KERNELS_ADM_H */
