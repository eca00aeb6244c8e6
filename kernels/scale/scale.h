/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Resizes one plane, rows first and then columns, with the centres of the two grids aligned. It is
 * a pass without sums, which runs before the others and gives them the plane that they read.
 *
 * Samples enter as 16 bits minus 32768, so that they are signed. Between the two steps they have
 * 15 bits, which leaves room for the overshoot of a sharp edge.
 */

#ifndef VMAFX_KERNELS_SCALE_H
#define VMAFX_KERNELS_SCALE_H

#include "kernels/batch.h"
#include "kernels/cpu.h"

#define SCALE_TAP_BITS 14 /* the taps of an output sum to 1 << this */
#define SCALE_WHITE    16383
#define SCALE_SUM_BITS (15 + SCALE_TAP_BITS) /* of the full range after the second step */

typedef enum ScaleMethod { SCALE_BICUBIC, SCALE_LANCZOS, SCALE_BILINEAR } ScaleMethod;

/* Its table has a row of first inputs, and then one row for each pair of taps, as two words. */
typedef struct ScaleAxis {
    const int32_t *table;
    int stride; /* of those rows: the outputs, filled up to whole vectors with the last one */
    int length, source_length;
    int nb_pairs; /* only a tap of 0 may lie past the source's end */
} ScaleAxis;

VX_INLINE int32_t scale_pair(const ScaleAxis *axis, int output, int pair)
{
    return axis->table[(size_t)(1 + pair) * axis->stride + output];
}

VX_INLINE int scale_weigh(int32_t pair, int first, int second)
{
    return (int16_t)pair * first + (pair >> 16) * second;
}

/* Overshoot beyond white is cut off here, as FFmpeg's scale filter does. */
VX_INLINE int scale_finish_row(int sum)
{
    return vx_min((sum + (1 << 14)) >> 15, SCALE_WHITE);
}

VX_INLINE int scale_rounding(int depth)
{
    return 1 << (SCALE_SUM_BITS - 1 - depth);
}

/* The sample at the top of 16 bits. What lies below its depth is left for readers to mask. */
VX_INLINE unsigned scale_finish_column(int sum, int depth)
{
    const int middle = 1 << (SCALE_SUM_BITS - 1);

    return vx_clamp(sum + scale_rounding(depth) + middle, 0, 2 * middle - 1) >>
           (SCALE_SUM_BITS - 16);
}

/* Fills in an axis without its table, and returns the bytes that the table needs. */
size_t vx_scale_axis_init(ScaleAxis *axis, ScaleMethod method, int source_length, int length);
void vx_scale_axis_fill(ScaleAxis *axis, ScaleMethod method, int32_t *table);

/* CPU kernels. Rows are padded, and so is the plane that they write. */

typedef void ScaleRow(int16_t *dst, const uint16_t *src, const ScaleAxis *axis);
ScaleRow VX_VERSIONS(vx_scale_row);

/* Makes row y from the rows under its taps: bytes if the depth is 8, else words. */
typedef void ScaleColumns(void *dst, const int16_t *const *rows, const ScaleAxis *axis, int y,
                          int width, int depth);
ScaleColumns VX_VERSIONS(vx_scale_columns);

/* CUDA kernels, one for each step */

#define SCALE_THREADS        128
#define SCALE_THREAD_ROWS    8
#define SCALE_THREAD_COLUMNS 4 /* in the second step */

typedef struct ScaleKernelArgs {
    VxBatchPlanes from, to;
    ScaleAxis axis;
    int depth;
} ScaleKernelArgs;

#ifndef __CUDACC__
#include "kernels/feature.h"

extern const VxFeature vx_scale;

/* Sets up a pass of vx_scale, from the size of one plane to that of the other. */
int vx_scale_init(VxPass *pass, ScaleMethod method, const VxPlane *from, const VxPlane *to,
                  VxError *error);
#endif

#endif /* VMAFX_KERNELS_SCALE_H */
