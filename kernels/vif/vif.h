/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Visual information fidelity.
 *
 * At each of four pyramid levels, Gaussian windows give the local variance of the reference (a),
 * that of the distorted picture (t) and their covariance (c), with 16 fractional bits of an 8-bit
 * sample. The score is a ratio of two sums of logarithms of these.
 */

#ifndef VMAFX_KERNELS_VIF_H
#define VMAFX_KERNELS_VIF_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define VIF_LEVELS     4
#define VIF_MAX_RADIUS 8
#define VIF_MAX_LIMITS 2         /* gain limits that one pass serves: VMAF's and NEG's */
#define VIF_NOISE      (1 << 17) /* the eye's noise variance, 2 */
#define VIF_EPSILON    (65536 * 1e-10)
#define VIF_LOG_ONE    2048 /* logarithms have 11 fractional bits */
#define VIF_LOG_NOISE  (17 * VIF_LOG_ONE)

/* The sums of one level. A pixel is textured if a >= VIF_NOISE, else flat. */
enum {
    VIF_SUM_TEXTURED,      /* the number of textured pixels */
    VIF_SUM_FLAT_VARIANCE, /* t, over the flat pixels */
    VIF_SUM_REFERENCE,     /* log2(1 + a / noise), over the textured ones */
    VIF_SUM_INFORMATION,   /* log2(1 + signal / noise), likewise; one for each gain limit */
    VIF_NB_SUMS = VIF_SUM_INFORMATION + VIF_MAX_LIMITS,
};

typedef struct VifLimits {
    int count;
    double gain[VIF_MAX_LIMITS];
} VifLimits;

VX_INLINE int vif_radius(int level)
{
    return VIF_MAX_RADIUS >> level;
}

/*
 * Returns a tap of the level's window, whose taps add up to 65536. The same window makes the level
 * from the one before.
 */
VX_INLINE int vif_tap(int level, int offset)
{
    const uint16_t from_centre[VIF_LEVELS][VIF_MAX_RADIUS + 1] = {
        { 7784, 7455, 6547, 5274, 3896, 2640, 1640, 935, 489 },
        { 14692, 12590, 7925, 3663, 1244 },
        { 26386, 16004, 3571 },
        { 43728, 10904 },
    };

    return vx_abs(offset) <= vif_radius(level) ? from_centre[level][vx_abs(offset)] : 0;
}

/*
 * Takes a second moment with 16 fractional bits and two means with 24. The result is below 2^30 +
 * 2^17.
 */
VX_INLINE int32_t vif_covariance(uint32_t moment, uint32_t mean_p, uint32_t mean_q)
{
    return (int32_t)(moment - (uint32_t)vx_round_shift_unsigned((uint64_t)mean_p * mean_q, 32));
}

/*
 * The distorted picture as a gain times the reference plus noise, for a textured pixel with c > 0
 * and t > 0. The sum of the two parts stays below 2^31.
 */
typedef struct VifChannel {
    int32_t signal, noise;
} VifChannel;

VX_INLINE VifChannel vif_channel(int32_t a, int32_t c, int32_t t, double gain_limit)
{
    const double gain = c / (a + VIF_EPSILON), limited = gain < gain_limit ? gain : gain_limit;
    const VifChannel channel = {
        (int32_t)(limited * limited * a),
        vx_max((int32_t)(t - gain * c), 0) + VIF_NOISE,
    };

    return channel;
}

/*
 * A logarithm looks at the 16 leading bits of its argument, through vx_vif_log_table(). Vector code
 * gets the same values from a polynomial p, highest power first. With the leading bits as m in
 * [1, 2) and x = m - VIF_LOG_ORIGIN, the value is VIF_LOG_AT_ORIGIN + x p(x), rounded. The
 * coefficients are tuned to Horner's rule with fused multiply-adds in binary32, so every digit
 * matters.
 */
#define VIF_LOG_ORIGIN    1.4999979f
#define VIF_LOG_AT_ORIGIN 1198
#define VIF_LOG_POLYNOMIAL                                                                         \
    -17.978283f, 29.799849f, -42.560604f, 76.91279f, -145.93835f, 291.87262f, -656.5896f, 1969.7617f
#define VIF_LOG_ENTRIES 32768

/* Entry j is log2(1 + j / VIF_LOG_ENTRIES). */
void vx_vif_log_table(uint16_t table[VIF_LOG_ENTRIES]);

/* CPU kernels */

#define VIF_BAND_ROWS   16
#define VIF_WINDOW_ROWS (VIF_BAND_ROWS + 2 * VIF_MAX_RADIUS)

/* A band's scratch memory holds a tile, and two values for each pixel of the reference. */
#define VIF_TILE_BYTES   49152
#define VIF_COLUMN_BYTES (VIF_BAND_ROWS * 2 * sizeof(int32_t))

/* A few rows of one level, of the reference and of each rung. */
typedef struct VifBand {
    int level;
    int width, nb_rows, nb_rungs;
    bool is_8bit; /* the low byte of every sample is 0 */
    /*
     * The rows have borders, and start one radius above the band. All of them can be read, whatever
     * nb_rows is.
     */
    const uint16_t *ref[VIF_WINDOW_ROWS], *dis[VX_MAX_RUNGS][VIF_WINDOW_ROWS];
    uint64_t *sums[VX_MAX_RUNGS]; /* the level's, which are added to */
    const VifLimits *limits;
    const uint16_t *log_table;
    void *temp; /* VIF_TILE_BYTES, and VIF_COLUMN_BYTES for each column of a padded row */
} VifBand;

typedef void VifMeasure(const VifBand *band);

/*
 * Makes a row of `level` from the rows under its window, which are as wide as temp. is_8bit is as
 * for a band of those rows.
 */
typedef void VifReduce(uint16_t *dst, const uint16_t *const *rows, int width, int level,
                       bool is_8bit, uint16_t *temp);

VifMeasure VX_VERSIONS(vx_vif_measure);
VifReduce VX_VERSIONS(vx_vif_reduce);

#endif /* VMAFX_KERNELS_VIF_H */
