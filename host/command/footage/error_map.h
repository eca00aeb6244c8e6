/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where two pictures differ. */

#ifndef VMAFX_HOST_COMMAND_FOOTAGE_ERROR_MAP_H
#define VMAFX_HOST_COMMAND_FOOTAGE_ERROR_MAP_H

#include "host/align/alignment.h"

typedef struct VxErrorMap {
    int width, height;    /* in blocks */
    uint8_t *pixels;      /* red, green and blue for each block */
    double scale;         /* the error that is white, in 8-bit levels */
    int worst_x, worst_y; /* the middle of the worst region, in the pictures' pixels */
} VxErrorMap;

/*
 * Both pictures are planar 4:4:4 with 8 bits. Returns false without memory, and else the caller
 * frees map->pixels.
 */
bool vx_error_map_make(VxErrorMap *map, const uint8_t *reference, const uint8_t *encode, int width,
                       int height);

#endif /* VMAFX_HOST_COMMAND_FOOTAGE_ERROR_MAP_H */
