/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIMULACRA2: its scales and weights, and the score from the sums. */

#include <math.h>

#include "kernels/light/light_source.h"
#include "kernels/ssimulacra2/ssimulacra2_pass.h"

#define MIN_SIZE         8
#define LEAST_STRIP_ROWS 256 /* a strip also reads up to 64 rows beyond each of its ends */

static const VxOption options[] = { LIGHT_OPTIONS };

static const VxOutput outputs[] = { { "ssimulacra2", NULL, VX_OUTPUT_SIGNED } };

/*
 * With n scales, channel c at scale i has row c * n + i, so a picture with fewer than six takes
 * weights that were fitted for other bands, as in libjxl. The 27 weights below 0.003 are left out,
 * which halves the work and raises a real picture's score by less than 0.001.
 */
/* clang-format off */
static const double weights[SSIMU_CHANNELS * SSIMU_MAX_SCALES][SSIMU_NORMS] = {
    /* Means: structure, added, lost; and then 4-norms. */
    [1]  = { 0, 0, 0,                  1.1041726426657346 },
    [2]  = { 0, 0, 0,                  1.8422455520539298, 11.441172603757666 },
    [3]  = { 0, 0, 0,                  1.8787594979546387, 10.94906990605142 },
    [4]  = { 0, 0.9677937080626833, 0, 0,                  0.9981766977854967 },
    [6]  = { 0, 0, 0,                  7.466890328078848,  0, 17.445833984131262 },
    [7]  = { 0, 0, 0,                  6.683678146179332,  0, 1.027889937768264 },
    [8]  = { 225.20515300849274, 0, 0, 19.213238186143016 },
    [9]  = { 176.39317598450694, 0, 0, 24.43300999870476,  0.28520802612117757 },
    [10] = { 0, 0, 0,                  34.77906344483772,  44.835625328877896 },
    [15] = { 0, 0, 0,                  8.826982764996862,  23.19243343998926 },
    [16] = { 95.1080498811086, 0.9863978034400682, 0.9834382792465353,
                                       0,                  171.2667255897307, 0.9807858872435379 },
};
/* clang-format on */

static int count_scales(const VxSetup *setup)
{
    int count = 1;

    for (int side = vx_min(setup->width, setup->height);
         side >= MIN_SIZE && count < SSIMU_MAX_SCALES; side = vx_ceil_div(side, 2))
        count++;
    return count;
}

static void choose_scales(SsimuPass *ssimu, const VxSetup *setup)
{
    const int count = count_scales(setup);

    for (int i = 0; i < count; i++) {
        SsimuScale *scale = &ssimu->scales[i];

        scale->width = vx_ceil_div(setup->width, 1 << i);
        scale->height = vx_ceil_div(setup->height, 1 << i);
        for (int channel = 0; channel < SSIMU_CHANNELS; channel++) {
            const double *row = ssimu->weights[i][channel] = weights[channel * count + i];

            for (int norm = 0; norm < SSIMU_NORMS; norm++)
                scale->norms[channel] |= (unsigned)(row[norm] != 0) << norm;
            if (scale->norms[channel])
                ssimu->nb_scales = i + 1;
        }
    }
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    SsimuPass *ssimu = pass->priv;
    int ret;

    if (pass->nb_instances)
        return VX_PASS_UNSUITED;
    if ((ret = vx_light_describe(ssimu->sources, pass, instance, error)) < 0)
        return ret;
    choose_scales(ssimu, pass->setup);

    pass->nb_sums = ssimu->nb_scales * SSIMU_SCALE_SUMS;
    pass->nb_planes = VX_MAX_PLANES;
    pass->whole_chroma = true;
    pass->max_strips = vx_ceil_div(pass->setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = vx_ssimu_cpu_scratch(pass);
    pass->cuda_scratch = vx_ssimu_cuda_scratch(pass);
    return 0;
}

static double weigh_band(const uint64_t *sums, const double *band_weights, double pixels)
{
    double total = 0;

    for (int map = 0; map < SSIMU_MAPS; map++, sums += SSIMU_MAP_SUMS) {
        double powers = 0;

        for (int part = SSIMU_POWER_PARTS; part; part--)
            powers = powers / SSIMU_PART_RATIO + (double)sums[part];
        total += band_weights[map] * ((double)sums[0] / SSIMU_MEAN_ONE / pixels);
        total += band_weights[SSIMU_MAPS + map] * sqrt(sqrt(powers / SSIMU_POWER_ONE / pixels));
    }
    return total;
}

static double score_of(double weighted_errors)
{
    const double a = 0.9562382616834844 * weighted_errors;
    const double p =
        2.326765642916932 * a - 0.020884521182843837 * a * a + 6.248496625763138e-05 * a * a * a;

    return p > 0 ? 100 - 10 * pow(p, 0.6276336467831387) : 100;
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const SsimuPass *ssimu = instance->pass->priv;
    const uint64_t *sums = vx_history_sums(history, 0);
    double total = 0;

    for (int i = 0; i < ssimu->nb_scales; i++) {
        const double pixels = (double)ssimu->scales[i].width * ssimu->scales[i].height;

        for (int channel = 0; channel < SSIMU_CHANNELS; channel++, sums += SSIMU_BAND_SUMS)
            total += weigh_band(sums, ssimu->weights[i][channel], pixels);
    }
    values[0] = score_of(total);
}

static const char *const cuda_kernels[] = {
    [SSIMU_KERNEL_INPUT] = "ssimulacra2_input",
    [SSIMU_KERNEL_SCALE] = "ssimulacra2_scale",
    [SSIMU_KERNEL_COMPARE] = "ssimulacra2_compare",
};

const VxFeature vx_ssimulacra2 = {
    .name = "ssimulacra2",
    .min_size = MIN_SIZE,
    .reads_colour = true,
    .options = options,
    .nb_options = VX_COUNT(options),
    .choices = vx_light_choices,
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(SsimuPass),
    .join = join,
    .run_cpu = vx_ssimu_run_cpu,
    .run_cuda = vx_ssimu_run_cuda,
    .cuda_module = "ssimulacra2",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
