/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Reads an input as linear RGB, for features with `reads_colour`. A frame of that would take 12
 * bytes a pixel, so it is no step: the feature's own pass reads it row by row, or on the GPU with
 * light.cuh.
 *
 * Chroma is brought to full size in exact integers, as 2048 times its distance from neutral at 16
 * bits. The second and third components of RGB go the same way, as those of 4:4:4 do.
 */

#ifndef VMAFX_KERNELS_LIGHT_H
#define VMAFX_KERNELS_LIGHT_H

#include "kernels/strip.h"
#include "kernels/video.h"

#define LIGHT_TAPS         4
#define LIGHT_NEUTRAL      32768
#define LIGHT_COLUMN_GAIN  128 /* the sum of the vertical taps */
#define LIGHT_ROW_GAIN     16  /* the sum of the horizontal taps */
#define LIGHT_GAIN         (LIGHT_COLUMN_GAIN * LIGHT_ROW_GAIN)
#define LIGHT_COEFFICIENTS 8

typedef enum LightTransfer { LIGHT_SRGB, LIGHT_BT709, LIGHT_BT1886 } LightTransfer;

/* From a coded value t to light: slope * t up to the knee, and a polynomial above it. */
typedef struct LightCurve {
    float knee, slope;
    bool is_of_root; /* the polynomial is one of sqrt(t), and is multiplied by t^2 */
    float coefficients[LIGHT_COEFFICIENTS]; /* the constant first */
} LightCurve;

/* All that the arithmetic needs to know of an input. */
typedef struct LightSource {
    VxComponents components;
    int log2_chroma_w, log2_chroma_h; /* 0 or 1 */
    int chroma_width, chroma_height;
    int black;   /* of luma, at 16 bits */
    float scale; /* of luma and of RGB, which makes white 1 */
    float red_v, green_u, green_v, blue_u;
    LightCurve curve;
} LightSource;

/* Catmull-Rom, for chroma that lies midway between two rows. An odd row has the taps reversed. */
VX_INLINE int light_column_tap(int y, int index)
{
    const int taps[LIGHT_TAPS] = { -3, 29, 111, -9 };

    return taps[y % 2 ? LIGHT_TAPS - 1 - index : index];
}

/* Returns the chroma row that the first of those taps weighs. */
VX_INLINE int light_first_chroma_row(int y)
{
    return (y + 1) / 2 - 2;
}

/* CPU kernels, on padded rows */

/* Weighs four rows of chroma, each less LIGHT_NEUTRAL. */
typedef void LightMix(int32_t *dst, const uint16_t *const *rows, const int *taps, int width);

/* Makes 2 * width columns. It reads from src[-1] to src[width + 1]. */
typedef void LightWiden(int32_t *dst, const int32_t *src, int width);

typedef struct LightRow {
    uint16_t *luma;
    int32_t *chroma[2];
    int width;
} LightRow;

typedef void LightConvert(float *const *rgb, const LightRow *row, const LightSource *source);

LightMix VX_VERSIONS(vx_light_mix);
LightWiden VX_VERSIONS(vx_light_widen);
LightConvert VX_VERSIONS(vx_light_convert);

#endif /* VMAFX_KERNELS_LIGHT_H */
