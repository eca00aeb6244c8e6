/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM in plain C: the definition. */

#include "kernels/ssim/ssim.h"

void vx_ssim_accumulate_c(int32_t *columns, const uint16_t *samples, int width)
{
    for (int x = 0; x < width; x++)
        columns[x] += samples[x];
}

void vx_ssim_add_boxes_c(float *dst, int32_t *columns, const SsimReduction *reduction)
{
    for (int x = 0; x < reduction->width; x++) {
        int32_t sum = 0;

        for (int k = 0; k < reduction->factor; k++)
            sum += *columns++;
        dst[x] = (float)sum * reduction->unit;
    }
}

void vx_ssim_filter_c(const SsimMoments *dst, const float *ref, const float *dis, int count)
{
    for (int moment = 0; moment < SSIM_MOMENTS; moment++)
        for (int x = 0; x < count; x++)
            dst->moment[moment][x] = ssim_moment(moment, ref + x, dis + x);
}

void vx_ssim_compare_c(int64_t sums[SSIM_NB_SUMS], const SsimMoments *const rows[SSIM_TAPS],
                       int count)
{
    for (int x = 0; x < count; x++) {
        float moments[SSIM_MOMENTS], column[SSIM_TAPS];

        for (int moment = 0; moment < SSIM_MOMENTS; moment++) {
            for (int k = 0; k < SSIM_TAPS; k++)
                column[k] = rows[k]->moment[moment][x];
            moments[moment] = ssim_window(column);
        }
        ssim_add_position(sums, moments);
    }
}

void vx_ssim_halve_c(float *dst, const float *const rows[SSIM_HALVING_TAPS], float *temp, int count)
{
    for (int x = -SSIM_HALVING_RADIUS; x < 2 * count - 1 + SSIM_HALVING_RADIUS; x++) {
        float column[SSIM_HALVING_TAPS];

        for (int k = 0; k < SSIM_HALVING_TAPS; k++)
            column[k] = rows[k][x];
        temp[x] = ssim_halving(column);
    }
    for (int x = 0; x < count; x++)
        dst[x] = ssim_halving(temp + 2 * x - SSIM_HALVING_RADIUS);
}
