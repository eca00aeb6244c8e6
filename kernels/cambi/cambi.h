/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * CAMBI measures banding in one picture.
 *
 * Luma is brought to 10-bit levels, and flat areas are masked in. At each of five scales, a flat
 * pixel counts the flat pixels of its own level in a window, and those a few levels away. Its
 * strength is high if both are many and the step is visible. The strongest pixels are averaged.
 */

#ifndef VMAFX_KERNELS_CAMBI_H
#define VMAFX_KERNELS_CAMBI_H

#include <string.h>

#include "kernels/batch.h"
#include "kernels/strip.h"

#define CAMBI_SCALES      5
#define CAMBI_LEVELS      1025 /* rounding can give 1024 */
#define CAMBI_MAX_STEP    32
#define CAMBI_MAX_KEYS    (CAMBI_LEVELS + 2 * CAMBI_MAX_STEP)
#define CAMBI_MAX_WINDOW  69 /* libvmaf stops at 65, just short of 4096x2160 */
#define CAMBI_FLAT_RADIUS 3
#define CAMBI_FLAT_TAPS   (2 * CAMBI_FLAT_RADIUS + 1)
#define CAMBI_FLAT        0x8000  /* a pixel is its level, plus this if it is masked in */
#define CAMBI_ONE         0x1p24f /* 1.0 in the sums; a strength is 0, or 1/2 to 2^14 */

enum { CAMBI_DISTORTED, CAMBI_REFERENCE };

typedef struct CambiScale {
    int width, height;
    int nb_pooled; /* how many of the strongest pixels are averaged */
} CambiScale;

/* How one of the two pictures is analysed. */
typedef struct CambiGeometry {
    int width, height; /* after resizing */
    int radius;
    int flat_threshold;
    int first_index; /* where its picked columns and rows begin; see cambi_picked() */
    CambiScale scales[CAMBI_SCALES];
} CambiGeometry;

typedef struct CambiSetup {
    bool halves, removes_dither;
    int max_step;
    int lowest, nb_keys; /* the levels that a visible step reads; a key counts from the lowest */
} CambiSetup;

typedef struct CambiTables {
    float reciprocals[CAMBI_MAX_WINDOW * CAMBI_MAX_WINDOW + 1];
    uint32_t steps[CAMBI_MAX_KEYS + 1]; /* by key: bit d - 1 is set if a step of d is visible */
    /*
     * The struct is followed in memory by the columns, and then the rows, that resizing picks from
     * each picture.
     */
} CambiTables;

VX_INLINE const uint16_t *cambi_picked(const CambiTables *tables, const CambiGeometry *geometry)
{
    return (const uint16_t *)(tables + 1) + geometry->first_index;
}

VX_INLINE int cambi_level(int sample)
{
    return (sample + 32) >> 6;
}

/*
 * The mode filter gives the level that occurs twice, or else the lowest. The result keeps the
 * middle pixel's CAMBI_FLAT flag.
 */
VX_INLINE int cambi_mode(int before, int middle, int after)
{
    const int a = before & ~CAMBI_FLAT, b = middle & ~CAMBI_FLAT, c = after & ~CAMBI_FLAT;
    int level;

    if (a == b || a == c)
        level = a;
    else if (b == c)
        level = b;
    else
        level = vx_min(a, vx_min(b, c));
    return level | (middle & CAMBI_FLAT);
}

/* Returns a pixel's key, or nb_keys for a pixel that is not counted. */
VX_INLINE int cambi_key(const CambiSetup *setup, int pixel)
{
    return vx_min((uint16_t)(pixel - CAMBI_FLAT - setup->lowest), setup->nb_keys);
}

VX_INLINE int cambi_step_weight(int step)
{
    return step < 4 ? step : 4 + (step > 5) + (step > 7) + (step > 11) + (step > 15) + (step > 22);
}

/*
 * Returns a pixel's banding strength. `own` counts the window's pixels of the same level, and
 * `other` those of the more frequent of the two levels that are `step` away.
 */
VX_INLINE float cambi_strength(const CambiTables *tables, int step, int own, int other)
{
    return (float)(cambi_step_weight(step) * own * other) * tables->reciprocals[own + other];
}

VX_INLINE uint64_t cambi_fixed(float strength)
{
    return (uint64_t)(int64_t)(strength * CAMBI_ONE);
}

/* The strongest pixels are found digit by digit, since a float's bits sort as its value does. */
#define CAMBI_DIGIT_BITS 9
#define CAMBI_DIGITS     (1 << CAMBI_DIGIT_BITS)
#define CAMBI_LEAST_BITS (125 << 23) /* those of 1/4, which has rank 0 */
#define CAMBI_RANK_BITS  (3 * CAMBI_DIGIT_BITS)

VX_INLINE int cambi_rank(float strength)
{
    int32_t bits;

    memcpy(&bits, &strength, sizeof(bits));
    return vx_max(bits - CAMBI_LEAST_BITS, 0);
}

/*
 * Returns the digit of the wanted-th largest value, and subtracts the number of values with higher
 * digits from `wanted`.
 */
VX_INLINE int cambi_boundary_digit(const int counts[CAMBI_DIGITS], int *wanted)
{
    int digit = CAMBI_DIGITS - 1;

    for (; counts[digit] < *wanted; digit--)
        *wanted -= counts[digit];
    return digit;
}

/* CPU kernels, on padded rows */

/* A horizontal run of pixels with the same key. */
typedef struct CambiRun {
    uint16_t begin, end, key;
} CambiRun;

/* For each key and column, the pixels in that column's window. */
typedef struct CambiCounts {
    uint16_t *data;
    ptrdiff_t pitch; /* in counts */
    int width, radius;
} CambiCounts;

/*
 * Converts samples to levels. With a row `below`, each level is the mean of 2 x 2 samples. Both
 * rows have borders.
 */
typedef void CambiConvert(uint16_t *dst, const uint16_t *samples, const uint16_t *below, int width);

/* Writes 1 where a level equals its neighbours to the right and below, and 0 elsewhere. */
typedef void CambiCompare(uint16_t *dst, const uint16_t *levels, const uint16_t *below, int width);

/*
 * Sets CAMBI_FLAT where the surrounding flags in `equal` add up to more than `threshold`. The
 * borders of those rows are 0.
 */
typedef void CambiMask(uint16_t *dst, const uint16_t *levels,
                       const uint16_t *const equal[CAMBI_FLAT_TAPS], int threshold, int width);

/* Keeps `count` even columns. */
typedef void CambiHalve(uint16_t *dst, const uint16_t *src, int count);

typedef void CambiMode(uint16_t *dst, const uint16_t *before, const uint16_t *middle,
                       const uint16_t *after, int width);

/* Lists the runs that count, and returns their number. The row's padding is changed. */
typedef int CambiFindRuns(CambiRun *runs, uint16_t *pixels, int width, const CambiSetup *setup);

/* Adds a row's runs to the windows that they lie in, or with a sign of -1 takes them out. */
typedef void CambiCount(const CambiCounts *counts, const CambiRun *runs, int nb_runs, int sign);

/* Appends the runs' strengths, with or without those that are 0, and returns the list's new end. */
typedef float *CambiRate(float *list, const CambiCounts *counts, const CambiRun *runs, int nb_runs,
                         const CambiTables *tables);

CambiConvert VX_VERSIONS(vx_cambi_convert);
CambiCompare VX_VERSIONS(vx_cambi_compare);
CambiMask VX_VERSIONS(vx_cambi_mask);
CambiHalve VX_VERSIONS(vx_cambi_halve);
CambiMode VX_VERSIONS(vx_cambi_mode);
CambiFindRuns VX_VERSIONS(vx_cambi_find_runs);
CambiCount VX_VERSIONS(vx_cambi_count);
CambiRate VX_VERSIONS(vx_cambi_rate);

/* CUDA kernels: one masks, one filters a scale, one rates tiles of all scales, and one pools */

#define CAMBI_THREADS      256
#define CAMBI_POOL_THREADS 1024
#define CAMBI_TILE         32
#define CAMBI_MASK_COLUMNS (VX_WARP - CAMBI_FLAT_TAPS - 1) /* of a warp */
#define CAMBI_MASK_ROWS    40
#define CAMBI_FILTER_ROWS  8 /* of a thread */

/* Places are in bytes from the start of a frame's scratch memory. Planes have no padding. */
typedef struct CambiKernelArgs {
    VxBatchPlanes picture;
    VxBatchSums sums;
    CambiSetup setup;
    CambiGeometry geometry;
    const CambiTables *tables;
    uint8_t *scratch;
    size_t frame_size, lengths, masked, filtered[CAMBI_SCALES], lists[CAMBI_SCALES];
    int first_tiles[CAMBI_SCALES + 1];
    int scale; /* to filter */
} CambiKernelArgs;

#endif /* VMAFX_KERNELS_CAMBI_H */
