/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR in plain C: the definition. */

#include "kernels/psnr/psnr.h"

uint64_t vx_psnr_error_c(const uint16_t *ref, const uint16_t *dis, int width)
{
    uint64_t sum = 0;

    for (int x = 0; x < width; x++) {
        const int64_t error = ref[x] - dis[x];

        sum += error * error;
    }
    return sum;
}
