/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the inputs' samples stand for, and how fast they follow each other. */

#ifndef VMAFX_KERNELS_VIDEO_H
#define VMAFX_KERNELS_VIDEO_H

#include "kernels/common.h"

#define VX_NB_SIDES 2 /* side 0 is the reference, and side 1 the distorted input */

/* H.273 code points. */
enum { VX_MATRIX_BT709 = 1, VX_MATRIX_BT601 = 6, VX_MATRIX_BT2020 = 9 };
enum { VX_TRANSFER_PQ = 16, VX_TRANSFER_HLG = 18 };

VX_INLINE bool vx_transfer_is_hdr(int transfer)
{
    return transfer == VX_TRANSFER_PQ || transfer == VX_TRANSFER_HLG;
}

typedef struct VxMatrix {
    const char *tag;  /* FFmpeg's name for the code point */
    const char *name; /* of the standard, which two code points may share */
    double red, blue; /* their shares in luma */
} VxMatrix;

/* Returns NULL for a code point that is unknown, or that is not a plain Y'CbCr matrix. */
const VxMatrix *vx_matrix(int code);

typedef enum VxComponents { VX_YUV, VX_GREY, VX_RGB } VxComponents;

/* One input, as a feature with `reads_colour` sees it. */
typedef struct VxColour {
    VxComponents components;
    int log2_chroma_w, log2_chroma_h;
    int chroma_width, chroma_height; /* of planes 1 and 2, with the sample past an odd edge */
    bool is_full;
    int depth;            /* in a full range, the largest sample of this depth is white */
    int matrix, transfer; /* code points; the matrix is 0 if it is not known */
    const char *pix_fmt, *matrix_tag; /* for messages */
} VxColour;

typedef struct VxVideo {
    double frame_rate; /* of the pairs, as labelled, or 0 */
    VxColour colours[VX_NB_SIDES];
} VxVideo;

#endif /* VMAFX_KERNELS_VIDEO_H */
