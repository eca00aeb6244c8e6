/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * XPSNR, as doc/math/xpsnr.md defines it. Each block of the picture has five sums, of samples at 16
 * bits: the reference's spatial and temporal activity, and the squared error of each plane.
 * Activity is measured on cells, which are single samples, or 2x2 samples in a large picture.
 */

#ifndef VMAFX_KERNELS_XPSNR_H
#define VMAFX_KERNELS_XPSNR_H

#include "kernels/batch.h"
#include "kernels/strip.h"

#define XPSNR_MAX_CELL 2

/* The sums come in runs, each with one for every block in raster order. */
enum { XPSNR_SPATIAL, XPSNR_TEMPORAL, XPSNR_ERRORS };

/* How the blocks tile one plane. */
typedef struct XpsnrGrid {
    int width, height; /* of the plane, with the sample past an odd edge */
    int block_width, block_height;
    int columns, rows; /* of blocks; the same in all planes */
} XpsnrGrid;

/* A tap of the spatial filter, which covers a cell and the eight cells around it. */
VX_INLINE int xpsnr_tap(int cell, int row, int column)
{
    const int of_samples[2][2] = { { -1, -2 }, { -2, 12 } };
    const int of_squares[3][3] = { { 0, -1, -1 }, { -1, -2, -3 }, { -1, -3, 12 } };
    const int y = vx_min(row, 3 * cell - 1 - row), x = vx_min(column, 3 * cell - 1 - column);

    return cell == 1 ? of_samples[y][x] : of_squares[y][x];
}

/* The weight of the frame `age` frames back, in a difference of the first or second order. */
VX_INLINE int xpsnr_frame_tap(int order, int age)
{
    return age == 1 ? -order : 1;
}

/*
 * CPU kernels. They add to a sum for each column of cells, in a padded row. Those have room for a
 * whole block: a cell adds less than 2^22, and a block has fewer than 2^10 rows of cells.
 */

#define XPSNR_SLAB_ROWS 16

/* Up to that many padded rows of some planes, with one pitch. */
typedef struct XpsnrSlab {
    const uint16_t *ref[1 + VX_MAX_LAG]; /* by age */
    const uint16_t *dis;
    ptrdiff_t pitch;   /* samples */
    int width, height; /* cells */
    int cell, order, depth;
} XpsnrSlab;

/* Adds the magnitudes of the spatial filter, which also reads the cells around the slab. */
typedef void XpsnrSpatial(uint32_t *sums, const XpsnrSlab *slab);

typedef void XpsnrTemporal(uint32_t *sums, const XpsnrSlab *slab);

/* Adds the low and the high 16 bits of each squared error. The cells are single samples. */
typedef void XpsnrError(uint32_t *lows, uint32_t *highs, const XpsnrSlab *slab);

/* Rows of planar 8-bit samples, where they lie. The rows and columns around them can be read. */
typedef struct XpsnrBytes {
    const uint8_t *ref[1 + VX_MAX_LAG], *dis;
    ptrdiff_t ref_pitch[1 + VX_MAX_LAG], dis_pitch;
    int width, height;
    int order; /* 0 for the errors alone */
} XpsnrBytes;

/* Does the work of the other three for cells of single samples. It has no version in plain C. */
typedef void XpsnrShortcut(uint32_t *spatial, uint32_t *temporal, uint32_t *highs,
                           const XpsnrBytes *slab);

XpsnrShortcut VX_VERSIONS(vx_xpsnr_shortcut);
#define vx_xpsnr_shortcut_c NULL

XpsnrSpatial VX_VERSIONS(vx_xpsnr_spatial);
XpsnrTemporal VX_VERSIONS(vx_xpsnr_temporal);
XpsnrError VX_VERSIONS(vx_xpsnr_error);

/* CUDA kernels: a thread goes down one column of cells or samples, through one row of blocks. */

#define XPSNR_THREADS 128

typedef struct XpsnrActivityArgs {
    VxBatchPlanes frames[1 + VX_MAX_LAG]; /* by age; those before the clip have no data */
    VxBatchSums sums;
    XpsnrGrid grid;
    int order;
} XpsnrActivityArgs;

/* blockIdx.y counts the rows of blocks, plane after plane. */
typedef struct XpsnrErrorArgs {
    VxBatchPlanes ref[VX_MAX_PLANES], dis[VX_MAX_PLANES];
    VxBatchSums sums;
    XpsnrGrid grids[VX_MAX_PLANES];
} XpsnrErrorArgs;

#endif /* VMAFX_KERNELS_XPSNR_H */
