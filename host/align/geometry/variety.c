/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/align/geometry/variety.h"

#include <math.h>

#define AREA (VX_SIGNATURE_SIZE * VX_SIGNATURE_SIZE)

/* Frames this near have a correlation of 0.99. */
#define MIN_DISTANCE 0.02

void vx_signature_make(VxSignature *signature, VxScratch *scratch, const VxImage *image)
{
    const VxGrid grid[2] = { vx_grid_cover((VxSpan){ 0, image->width }, VX_SIGNATURE_SIZE),
                             vx_grid_cover((VxSpan){ 0, image->height }, VX_SIGNATURE_SIZE) };
    float *samples = signature->samples, mean = 0, length;

    vx_patch_sample(scratch, image, 0, grid, samples);
    for (int i = 0; i < AREA; i++)
        mean += samples[i] / AREA;
    for (int i = 0; i < AREA; i++)
        samples[i] -= mean;
    length = (float)sqrt(vx_patch_dot(samples, samples, AREA) + 1);
    for (int i = 0; i < AREA; i++)
        samples[i] /= length;
    signature->distance = INFINITY;
}

int vx_variety_next(VxSignature *signatures, int count, int picked)
{
    int farthest = 0;

    for (int i = 0; i < count; i++) {
        float differences[AREA];

        for (int j = 0; j < AREA; j++)
            differences[j] = signatures[i].samples[j] - signatures[picked].samples[j];
        signatures[i].distance =
            fmin(signatures[i].distance, vx_patch_dot(differences, differences, AREA));
        if (signatures[i].distance > signatures[farthest].distance)
            farthest = i;
    }
    return signatures[farthest].distance > MIN_DISTANCE ? farthest : -1;
}
