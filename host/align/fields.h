/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Tells from the samples whether an encode was deinterlaced.
 *
 * Where something moves between two fields, the rows of a frame alternate between two pictures: it
 * is combed. An encode that has kept the fields shows their mean there, also if it is blurred or
 * scaled. One that was deinterlaced, or rid of its telecine, shows only one of the two.
 */

#ifndef VMAFX_HOST_ALIGN_FIELDS_H
#define VMAFX_HOST_ALIGN_FIELDS_H

#include "kernels/plane.h"

typedef enum VxFields {
    VX_FIELDS_NOT_COMBED,   /* the reference frame is progressive, or nothing moves in it */
    VX_FIELDS_KEPT,         /* the encode has both fields */
    VX_FIELDS_DEINTERLACED, /* it has one */
    VX_FIELDS_UNCLEAR,
} VxFields;

/* Takes luma planes that show the same region, at any two sizes. */
VxFields vx_fields_compare(const VxPlane *distorted, const VxPlane *reference);

bool vx_fields_are_combed(const VxPlane *plane);

/* Draws the top (0) or bottom (1) field at the frame's size, in one byte for each pixel. */
VxPlane vx_fields_extract(uint8_t *samples, const VxPlane *frame, int field);

#endif /* VMAFX_HOST_ALIGN_FIELDS_H */
