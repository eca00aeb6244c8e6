/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SpEED's row kernels in plain C. */

#include "kernels/speed/speed.h"

void vx_speed_convert_c(float *dst, const uint16_t *samples, int width)
{
    for (int x = 0; x < width; x++)
        dst[x] = speed_level(samples[x]);
}

void vx_speed_accumulate_c(float *sums, const float *row, float weight, int width)
{
    for (int x = 0; x < width; x++)
        sums[x] += weight * row[x];
}

void vx_speed_prescale_c(float *dst, const float *const *rows, const SpeedSetup *setup,
                         const SpeedTap *taps, int y)
{
    const int count = setup->nb_prescale_taps;
    const SpeedTap *vertical = taps + (setup->width + y) * count;

    for (int x = 0; x < setup->width; x++, taps += count) {
        float sum = 0, weights = 0;

        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                const float weight = taps[j].weight * vertical[i].weight;

                sum += rows[i][taps[j].index] * weight;
                weights += weight;
            }
        }
        dst[x] = setup->normalise_weights ? sum / weights : sum;
    }
}
