/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives a CPU task the rows of one picture in linear RGB. */

#ifndef VMAFX_KERNELS_LIGHT_READER_H
#define VMAFX_KERNELS_LIGHT_READER_H

#include "kernels/feature.h"
#include "kernels/light/light.h"

typedef struct LightReader {
    const LightSource *source;
    VxFetchRow *fetch_row;
    LightMix *mix;
    LightWiden *widen;
    LightConvert *convert;

    LightRow row;
    VxRing chroma[2];
    int32_t *narrow;
    int next_chroma_row; /* the rings have the rows before this one */
} LightReader;

LightReader vx_light_reader_take(VxArena *arena, const VxSetup *setup, const LightSource *source);

/* Writes row y to three padded rows. Each call must ask for a later row than the one before. */
void vx_light_read_row(LightReader *reader, float *const *rgb, const VxPlane *planes, int y);

#endif /* VMAFX_KERNELS_LIGHT_READER_H */
