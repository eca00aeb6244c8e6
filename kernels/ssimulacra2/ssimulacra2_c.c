/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIMULACRA2 in plain C. */

#include "kernels/simd/scalar.h"
#include "kernels/ssimulacra2/ssimulacra2_pixel.h"

void vx_ssimu_halve_c(float *dst, const float *upper, const float *lower, int width)
{
    for (int x = 0; x < width; x++, upper += 2, lower += 2)
        dst[x] = ssimu_mean(upper[0], lower[0], upper[1], lower[1]);
}

void vx_ssimu_xyb_c(float *const *xyb, float *const *rgb, int width)
{
    for (int x = 0; x < width; x++) {
        float pixel[SSIMU_CHANNELS];

        ssimu_xyb(pixel, (const float[]){ rgb[0][x], rgb[1][x], rgb[2][x] }, xyb[2]);
        for (int i = 0; i < SSIMU_CHANNELS; i++)
            if (xyb[i])
                xyb[i][x] = pixel[i];
    }
}

/* The vertical blurs of the latest columns, by row and moment. */
typedef float Columns[SSIMU_GROUP][SSIMU_MOMENTS][SSIMU_TAPS];

static void shift_in(Columns columns, const SsimuGroups *groups, int x)
{
    for (int moment = 0; moment < SSIMU_MOMENTS; moment++) {
        float window[SSIMU_WINDOW];

        for (int i = 0; i < SSIMU_WINDOW; i++)
            window[i] = ssimu_moment(moment, groups->rows[0][i][x], groups->rows[1][i][x]);
        for (int row = 0; row < SSIMU_GROUP; row++) {
            float *latest = columns[row][moment];

            memmove(latest, latest + 1, (SSIMU_TAPS - 1) * sizeof(*latest));
            latest[SSIMU_TAPS - 1] = ssimu_blur(window + row);
        }
    }
}

void vx_ssimu_compare_c(uint64_t *sums, const SsimuGroups *groups)
{
    Columns columns = { 0 };

    for (int x = 0; x < SSIMU_RADIUS; x++)
        shift_in(columns, groups, x);
    for (int x = 0; x < groups->width; x++) {
        float totals[SSIMU_NORMS] = { 0 };
        int32_t terms[SSIMU_BAND_SUMS];

        shift_in(columns, groups, x + SSIMU_RADIUS);
        for (int row = 0; row < groups->height; row++) {
            float blurred[SSIMU_MOMENTS];

            for (int moment = 0; moment < SSIMU_MOMENTS; moment++)
                blurred[moment] = ssimu_blur(columns[row][moment]);
            ssimu_add_pixel(totals, groups->rows[0][SSIMU_RADIUS + row][x],
                            groups->rows[1][SSIMU_RADIUS + row][x], blurred);
        }
        ssimu_terms(terms, totals, groups->norms);
        for (int i = 0; i < SSIMU_BAND_SUMS; i++)
            sums[i] += terms[i];
    }
}
