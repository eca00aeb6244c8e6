/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR-HVS: its tables, the order of work on each backend, and scores from sums. */

#include "kernels/psnr_hvs/psnr_hvs.h"

#include <math.h>
#include <string.h>

#include "kernels/feature.h"

enum { OUT_TOTAL = VX_MAX_PLANES };

static const VxOutput outputs[] = {
    { "psnr_hvs_y", NULL, 0 },
    { "psnr_hvs_cb", NULL, 0 },
    { "psnr_hvs_cr", NULL, 0 },
    { "psnr_hvs", NULL, 0 },
};

/* Each plane's table is symmetric. These are its rows from the diagonal on. */
/* clang-format off */
static const float sensitivities[VX_MAX_PLANES][HVS_SIDE * (HVS_SIDE + 1) / 2] = {
    {
        1.61938727f, 2.29015946f, 2.08509755f, 1.48366094f, 1.00227511f, 0.678296983f,
            0.466224909f, 0.326509148f,
        1.94321811f, 2.04793072f, 1.68731105f, 1.23056674f, 0.868920326f, 0.612809896f,
            0.436405808f,
        1.34329021f, 1.09205639f, 0.875748813f, 0.67088294f, 0.501731932f, 0.372504264f,
        0.772819817f, 0.605636358f, 0.483094066f, 0.380429447f, 0.295774043f,
        0.448996246f, 0.35288927f, 0.283006996f, 0.226951346f,
        0.270320743f, 0.215017736f, 0.17408067f,
        0.16886954f, 0.136153936f,
        0.109083846f,
    },
    {
        1.91113102f, 2.460742f, 1.1828419f, 1.14982569f, 1.05017078f, 0.898018837f,
            0.747253895f, 0.615105569f,
        1.58529305f, 1.21363246f, 1.38190031f, 1.33100188f, 1.17428553f, 0.99640435f,
            0.830890417f,
        0.97871244f, 1.02624512f, 1.03145146f, 0.960060358f, 0.849823415f, 0.731221259f,
        0.861317515f, 0.801821113f, 0.751437604f, 0.685398519f, 0.608694732f,
        0.676555455f, 0.605503201f, 0.550020158f, 0.495804548f,
        0.514674425f, 0.454353482f, 0.407050312f,
        0.3892349f, 0.342354f,
        0.295530617f,
    },
    {
        2.03871989f, 2.62502337f, 1.26180947f, 1.1101979f, 1.01397753f, 0.867069364f,
            0.721500456f, 0.593906522f,
        1.69112861f, 1.17180574f, 1.33427429f, 1.28513002f, 1.13381469f, 0.962064147f,
            0.802254498f,
        0.944981933f, 0.990876377f, 0.995903373f, 0.926972747f, 0.820535004f, 0.706020296f,
        0.831632912f, 0.774187088f, 0.725539923f, 0.661776841f, 0.587716639f,
        0.653238535f, 0.584635019f, 0.531064153f, 0.478717059f,
        0.496936649f, 0.438694566f, 0.393021673f,
        0.375820249f, 0.330555052f,
        0.285345405f,
    },
};
/* clang-format on */

typedef struct HvsPass {
    HvsTables tables[VX_MAX_PLANES];
    VxFetchRow *fetch_row;
    HvsMeasure *measure;
} HvsPass;

static void fill_tables(HvsTables *tables, const float *sensitivity)
{
    for (int i = 0; i < HVS_SIDE; i++) {
        for (int j = i; j < HVS_SIDE; j++, sensitivity++) {
            const double root = 0.3885746225901003 * *sensitivity;
            const float masking = (float)(root * root);

            tables->sensitivity[i][j] = tables->sensitivity[j][i] = *sensitivity;
            tables->masking[i][j] = tables->masking[j][i] = j ? masking : 0;
            tables->masked[i][j] = tables->masked[j][i] = j ? 1 / masking : 0;
        }
    }
}

#define LEAST_STRIP_ROWS 56

static void take_rings(VxRing rings[2], VxArena *arena, const VxSetup *setup)
{
    for (int side = 0; side < 2; side++)
        rings[side] = vx_ring_take(arena, setup->width, setup->height, sizeof(uint16_t), HVS_SIDE,
                                   VX_MIRROR_PLAIN);
}

static void measure_plane(const VxPass *pass, const VxTask *task, const VxRing rings[2], int index)
{
    const HvsPass *hvs = pass->priv;
    const VxPlane *planes[2] = { &task->ref[index], &task->dis[index] };
    const VxRange rows = vx_task_rows(task, vx_range(0, hvs_count_blocks(planes[0]->height)));
    HvsRow row = {
        .nb_blocks = hvs_count_blocks(planes[0]->width),
        .shift = 16 - pass->setup->depth,
        .tables = &hvs->tables[index],
    };

    for (int block = rows.begin; block < rows.end; block++) {
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < HVS_SIDE; i++) {
                uint16_t *samples = vx_ring_row(&rings[side], block * HVS_STEP + i);

                if (i || block == rows.begin)
                    hvs->fetch_row(samples, planes[side], block * HVS_STEP + i);
                row.samples[side][i] = samples;
            }
        }
        hvs->measure(&row, task->sums + index * HVS_NB_SUMS);
    }
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    VxArena arena = { task->scratch, 0 };
    VxRing rings[2];

    take_rings(rings, &arena, pass->setup);
    for (int i = 0; i < VX_MAX_PLANES; i++)
        measure_plane(pass, task, rings, i);
}

static int count_blocks(const VxSetup *setup, int plane)
{
    return plane ? hvs_count_blocks(setup->chroma_width) * hvs_count_blocks(setup->chroma_height)
                 : hvs_count_blocks(setup->width) * hvs_count_blocks(setup->height);
}

static const char *const cuda_kernels[] = { "psnr_hvs" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    HvsKernelArgs args = { .sums = batch->sums,
                           .tables = batch->constants,
                           .shift = 16 - pass->setup->depth };
    const VxLaunch launch = {
        .blocks_x = vx_ceil_div(count_blocks(pass->setup, 0), HVS_THREADS),
        .blocks_y = VX_MAX_PLANES,
        .threads = HVS_THREADS,
        .args = &args,
    };

    memcpy(args.ref, batch->ref, sizeof(args.ref));
    memcpy(args.dis, batch->dis, sizeof(args.dis));
    return batch->launch(batch, &launch);
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    HvsPass *hvs = pass->priv;
    VxArena arena = { 0 };
    VxRing rings[2];
    const int ret = vx_need_chroma(setup, error);

    (void)instance;
    if (ret < 0)
        return ret;
    if (setup->depth > HVS_MAX_DEPTH)
        return vx_fail(error, "the inputs have %d bits, but the maximum is %d", setup->depth,
                       HVS_MAX_DEPTH);
    if (!count_blocks(setup, 1))
        return vx_fail(error,
                       "%dx%d is too small; with this chroma subsampling the minimum is %dx%d",
                       setup->width, setup->height, HVS_SIDE << setup->log2_chroma_w,
                       HVS_SIDE << setup->log2_chroma_h);

    for (int i = 0; i < VX_MAX_PLANES; i++)
        fill_tables(&hvs->tables[i], sensitivities[i]);
    hvs->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    hvs->measure = VX_SELECT(setup->cpu_flags, vx_psnr_hvs_measure);
    take_rings(rings, &arena, setup);

    pass->nb_sums = VX_MAX_PLANES * HVS_NB_SUMS;
    pass->nb_planes = VX_MAX_PLANES;
    pass->max_strips = vx_ceil_div(setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = arena.used;
    pass->cuda_constants = hvs->tables;
    pass->cuda_constants_size = sizeof(hvs->tables);
    return 0;
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const VxSetup *setup = instance->pass->setup;
    const uint64_t *sums = vx_history_sums(history, 0);
    const double peak = (1 << setup->depth) - 1;
    double errors[VX_MAX_PLANES];

    for (int i = 0; i < VX_MAX_PLANES; i++, sums += HVS_NB_SUMS) {
        const double total =
            (double)sums[HVS_SUM_HIGH] * HVS_HIGH_UNIT + (double)sums[HVS_SUM_LOW] * HVS_LOW_UNIT;

        errors[i] = total / count_blocks(setup, i) / (HVS_SIDE * HVS_SIDE) / (peak * peak);
        values[i] = -10 * log10(errors[i]);
    }
    values[OUT_TOTAL] = -10 * log10(0.8 * errors[0] + 0.1 * (errors[1] + errors[2]));
}

const VxFeature vx_psnr_hvs = {
    .name = "psnr_hvs",
    .min_size = 1, /* join() checks the size of the chroma planes */
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(HvsPass),
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "psnr_hvs",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
