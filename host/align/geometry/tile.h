/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the detail of one tile of the encode with that of its place in the reference. */

#ifndef VMAFX_HOST_ALIGN_GEOMETRY_TILE_H
#define VMAFX_HOST_ALIGN_GEOMETRY_TILE_H

#include "host/align/geometry/patch.h"

#define VX_MAX_TILE_SIZE 32

/* Left, right, top and bottom. */
#define VX_NB_SIDES 4

/*
 * Means of products. Detail is the Laplacian of a patch. A side's slope is how the reference's
 * detail changes if that side of the grid's limits moves by one sample.
 */
typedef struct VxTile {
    int nb_samples;
    double distorted, reference, product; /* of detail with detail */
    double slopes[VX_NB_SIDES][VX_NB_SIDES];
    double with_distorted[VX_NB_SIDES], with_reference[VX_NB_SIDES]; /* of slopes with detail */
    double shared_slopes[2]; /* of the two pictures' derivatives along each axis */
} VxTile;

#define VX_TILE_AREA (VX_MAX_TILE_SIZE * VX_MAX_TILE_SIZE)

typedef struct VxTileBuffers {
    float patch[(VX_MAX_TILE_SIZE + 4) * (VX_MAX_TILE_SIZE + 4)];
    float detail[2][VX_TILE_AREA], derivatives[2][2][VX_TILE_AREA]; /* the encode's first */
    float slopes[VX_NB_SIDES][VX_TILE_AREA];
} VxTileBuffers;

/*
 * The grid lies on the encode. It has a multiple of 4 samples along each axis, plus one on either
 * side. Without slopes, only the products of detail are measured.
 */
VxTile vx_tile_measure(VxScratch *scratch, VxTileBuffers *buffers, const VxImagePair *pair,
                       const VxMapping *mapping, const VxGrid grid[2], bool with_slopes);

#endif /* VMAFX_HOST_ALIGN_GEOMETRY_TILE_H */
