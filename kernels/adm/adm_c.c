/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ADM in plain C: the definition. */

#include "kernels/adm/adm.h"

static int32_t filter_column(const AdmWavelet *wavelet, int filter, int x)
{
    int64_t sum = 0;

    for (int k = 0; k < ADM_TAPS; k++) {
        const int64_t value = wavelet->scale ? ((const int32_t *)wavelet->src[k])[x]
                                             : ((const uint16_t *)wavelet->src[k])[x] - 32768;

        sum += adm_tap(filter, k) * value;
    }
    return (int32_t)vx_round_shift(sum, adm_vertical_shift(wavelet->scale));
}

static int32_t filter_row(const AdmWavelet *wavelet, int vertical, int horizontal, int x)
{
    int64_t sum = 0;

    for (int k = 0; k < ADM_TAPS; k++)
        sum += (int64_t)adm_tap(horizontal, k) * wavelet->temp[vertical][2 * x - 1 + k];
    return (int32_t)vx_round_shift(sum, adm_horizontal_shift(wavelet->scale));
}

void vx_adm_transform_c(const AdmWavelet *wavelet)
{
    const VxRange sources = adm_sources(wavelet->columns);

    for (int x = sources.begin; x < sources.end; x++) {
        wavelet->temp[ADM_LOW][x] = filter_column(wavelet, ADM_LOW, x);
        wavelet->temp[ADM_HIGH][x] = filter_column(wavelet, ADM_HIGH, x);
    }
    for (int x = wavelet->columns.begin; x < wavelet->columns.end; x++) {
        wavelet->approximation[x] = filter_row(wavelet, ADM_LOW, ADM_LOW, x);
        if (wavelet->details) {
            wavelet->details->band[ADM_H][x] = filter_row(wavelet, ADM_HIGH, ADM_LOW, x);
            wavelet->details->band[ADM_V][x] = filter_row(wavelet, ADM_LOW, ADM_HIGH, x);
            wavelet->details->band[ADM_D][x] = filter_row(wavelet, ADM_HIGH, ADM_HIGH, x);
        }
    }
}

static void weigh(const AdmWeighted *dst, const AdmBands *ref, const AdmBands *dis, int scale,
                  const AdmMask *mask, VxRange columns)
{
    for (int x = columns.begin; x < columns.end; x++) {
        const bool aligned = adm_aligned(ref->band[ADM_H][x], ref->band[ADM_V][x],
                                         dis->band[ADM_H][x], dis->band[ADM_V][x]);
        int32_t spread = 0, own = 0;

        for (int band = 0; band < ADM_BANDS; band++) {
            const int32_t weight = mask->weights[scale][band], t = dis->band[band][x];
            const int32_t restored = adm_restore(ref->band[band][x], t, aligned, mask->gain_limit);
            const int32_t measured = mask->additive ? t - restored : restored;
            const int32_t masker = adm_masker(scale, band, weight, t - measured);

            dst->signal.band[band][x] = adm_signal(scale, weight, measured);
            spread += adm_neighbour_share(scale, masker);
            own += adm_own_share(scale, masker);
        }
        dst->spread[x] = spread;
        dst->centre[x] = own - spread;
    }
}

void vx_adm_weigh_c(const AdmWeighing *weighing)
{
    for (int i = 0; i < weighing->nb_masks; i++)
        weigh(&weighing->dst[i], &weighing->ref, &weighing->dis, weighing->scale,
              &weighing->masks[i], weighing->columns);
}

void vx_adm_sum_reference_c(uint64_t sums[ADM_BANDS], const AdmBands *ref, const AdmScale *scale)
{
    for (int band = 0; band < ADM_BANDS; band++) {
        sums[band] = 0;
        for (int x = scale->columns.begin; x < scale->columns.end; x++)
            sums[band] += adm_cube(scale->reference_cube, vx_abs(ref->band[band][x]));
    }
}

void vx_adm_sum_masked_c(uint64_t sums[ADM_BANDS], const AdmWeighted *const rows[3],
                         const AdmScale *scale)
{
    sums[ADM_H] = sums[ADM_V] = sums[ADM_D] = 0;
    for (int x = scale->columns.begin; x < scale->columns.end; x++) {
        int32_t threshold = rows[1]->centre[x];

        for (int i = 0; i < 3; i++)
            threshold += rows[i]->spread[x - 1] + rows[i]->spread[x] + rows[i]->spread[x + 1];
        for (int band = 0; band < ADM_BANDS; band++)
            sums[band] +=
                adm_cube(scale->masked_cube[band],
                         adm_excess(scale->index, band, rows[1]->signal.band[band][x], threshold));
    }
}
