/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Resizes one plane, rows first and then columns, with the centres of the two grids aligned. It is
 * a pass without sums, which runs before the others and gives them the plane that they read.
 *
 * Users have baselines made with FFmpeg's scale filter on x86, and VMAF moves by up to 0.1 with
 * the way a scaler rounds. So the number formats are that filter's: taps of 14 bits, samples of 15
 * bits and a sign, taps of 12 bits, and for 8-bit video products that are cut to eighths of a
 * level.
 */

#ifndef VMAFX_KERNELS_SCALE_H
#define VMAFX_KERNELS_SCALE_H

#include "kernels/batch.h"
#include "kernels/cpu.h"

/* The taps of one output sample add up to 1 << SCALE_ROW_BITS or 1 << SCALE_COLUMN_BITS. */
#define SCALE_ROW_BITS    14
#define SCALE_COLUMN_BITS 12

#define SCALE_SUM_BITS (15 + SCALE_COLUMN_BITS) /* bits of a sum after the second step */

typedef enum ScaleMethod { SCALE_BICUBIC, SCALE_LANCZOS, SCALE_BILINEAR } ScaleMethod;

/*
 * One axis of the scaler. The table's first row holds each output's first input sample. Each
 * further row holds a pair of 16-bit taps for each output.
 */
typedef struct ScaleAxis {
    const int32_t *table;
    int stride; /* Entries in a table row. The last output is repeated to fill whole vectors. */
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

VX_INLINE int scale_finish_row(int sum)
{
    return vx_min(sum >> 15, INT16_MAX);
}

/*
 * Returns the rounding term of the second step. At 8 bits it also makes up for the bits that each
 * product loses.
 */
VX_INLINE int scale_rounding(int depth, int nb_pairs)
{
    return depth == 8 ? (3 + nb_pairs) << 16 : 1 << (SCALE_SUM_BITS - 1 - depth);
}

VX_INLINE int scale_weigh_column(int32_t pair, int first, int second, int depth)
{
    const int keep = depth == 8 ? ~0xffff : ~0;

    return ((int16_t)pair * first & keep) + ((pair >> 16) * second & keep);
}

/* Returns the sample scaled to 16 bits. Readers mask the bits below its depth. */
VX_INLINE unsigned scale_finish_column(int sum)
{
    return vx_clamp(sum >> (SCALE_SUM_BITS - 16), 0, UINT16_MAX);
}

/* Fills in an axis without its table, and returns the bytes that the table needs. */
size_t vx_scale_axis_init(ScaleAxis *axis, ScaleMethod method, int source_length, int length);
void vx_scale_axis_fill(ScaleAxis *axis, ScaleMethod method, int bits, int32_t *table);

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
