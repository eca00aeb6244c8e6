/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI's row kernels in plain C: the definition. */

#include <math.h>

#include "kernels/cambi/cambi.h"

void vx_cambi_convert_c(uint16_t *dst, const uint16_t *samples, const uint16_t *below, int width)
{
    for (int x = 0; x < width; x++)
        dst[x] = below ? (cambi_level(samples[x]) + cambi_level(samples[x + 1]) +
                          cambi_level(below[x]) + cambi_level(below[x + 1])) >>
                             2
                       : cambi_level(samples[x]);
}

void vx_cambi_compare_c(uint16_t *dst, const uint16_t *levels, const uint16_t *below, int width)
{
    for (int x = 0; x < width; x++)
        dst[x] = levels[x] == levels[x + 1] && levels[x] == below[x];
}

void vx_cambi_mask_c(uint16_t *dst, const uint16_t *levels,
                     const uint16_t *const equal[CAMBI_FLAT_TAPS], int threshold, int width)
{
    for (int x = 0; x < width; x++) {
        int count = 0;

        for (int k = 0; k < CAMBI_FLAT_TAPS; k++)
            for (int i = -CAMBI_FLAT_RADIUS; i <= CAMBI_FLAT_RADIUS; i++)
                count += equal[k][x + i];
        dst[x] = levels[x] | (count > threshold ? CAMBI_FLAT : 0);
    }
}

void vx_cambi_halve_c(uint16_t *dst, const uint16_t *src, int count)
{
    for (int x = 0; x < count; x++)
        dst[x] = src[2 * x];
}

void vx_cambi_mode_c(uint16_t *dst, const uint16_t *before, const uint16_t *middle,
                     const uint16_t *after, int width)
{
    for (int x = 0; x < width; x++)
        dst[x] = cambi_mode(before[x], middle[x], after[x]);
}

int vx_cambi_find_runs_c(CambiRun *runs, uint16_t *pixels, int width, const CambiSetup *setup)
{
    int count = 0;

    for (int begin = 0, end = 0; begin < width; begin = end) {
        const int key = cambi_key(setup, pixels[begin]);

        while (end < width && cambi_key(setup, pixels[end]) == key)
            end++;
        if (key < setup->nb_keys)
            runs[count++] = (CambiRun){ begin, end, key };
    }
    return count;
}

void vx_cambi_count_c(const CambiCounts *counts, const CambiRun *runs, int nb_runs, int sign)
{
    for (const CambiRun *run = runs; run < runs + nb_runs; run++) {
        const VxRange own = { run->begin, run->end };
        const VxRange reach = vx_range_clip(vx_range_grow(own, counts->radius), counts->width);

        for (int x = reach.begin; x < reach.end; x++)
            counts->data[run->key * counts->pitch + x] +=
                sign * vx_range_length(vx_range_intersect(
                           own, vx_range_grow(vx_range(x, x + 1), counts->radius)));
    }
}

float *vx_cambi_rate_c(float *list, const CambiCounts *counts, const CambiRun *runs, int nb_runs,
                       const CambiTables *tables)
{
    for (const CambiRun *run = runs; run < runs + nb_runs; run++) {
        for (int x = run->begin; x < run->end; x++, list++) {
            const uint16_t *own = counts->data + run->key * counts->pitch + x;

            *list = 0;
            for (uint32_t steps = tables->steps[run->key], step = 1; steps; steps >>= 1, step++) {
                const ptrdiff_t away = step * counts->pitch;

                if (steps & 1)
                    *list = fmaxf(
                        *list, cambi_strength(tables, step, *own, vx_max(own[away], own[-away])));
            }
        }
    }
    return list;
}
