/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR: options, the order of work on each backend, and scores from sums. */

#include "kernels/psnr/psnr.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "kernels/feature.h"

enum { OPTION_CHROMA, OPTION_MSE, OPTION_APSNR, OPTION_REDUCED_PEAK, OPTION_MIN_SSE };

static const VxOption options[] = {
    [OPTION_CHROMA] = { "enable_chroma", NULL, VX_OPTION_EXTRA, 1, 0, 1 },
    [OPTION_MSE] = { "enable_mse", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
    [OPTION_APSNR] = { "enable_apsnr", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
    [OPTION_REDUCED_PEAK] = { "reduced_hbd_peak", NULL, VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_MIN_SSE] = { "min_sse", NULL, VX_OPTION_REAL, 0, 0, DBL_MAX },
};

enum { OUT_PSNR, OUT_MSE, OUT_APSNR, OUTPUTS_PER_PLANE };

static const VxOutput outputs[] = {
    { "psnr_y", NULL, 0 },
    { "mse_y", NULL, VX_OUTPUT_LOWER_IS_BETTER },
    { "apsnr_y", NULL, VX_OUTPUT_AGGREGATE },
    { "psnr_cb", NULL, 0 },
    { "mse_cb", NULL, VX_OUTPUT_LOWER_IS_BETTER },
    { "apsnr_cb", NULL, VX_OUTPUT_AGGREGATE },
    { "psnr_cr", NULL, 0 },
    { "mse_cr", NULL, VX_OUTPUT_LOWER_IS_BETTER },
    { "apsnr_cr", NULL, VX_OUTPUT_AGGREGATE },
};

typedef struct PsnrPass {
    VxFetchRow *fetch_row;
    PsnrError *error;
} PsnrPass;

#define LEAST_STRIP_ROWS 128

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const PsnrPass *psnr = pass->priv;
    VxArena arena = { task->scratch, 0 };
    uint16_t *ref = vx_row_take(&arena, pass->setup->width, sizeof(*ref));
    uint16_t *dis = vx_row_take(&arena, pass->setup->width, sizeof(*dis));

    for (int i = 0; i < pass->nb_planes; i++) {
        const VxRange rows = vx_task_rows(task, vx_range(0, task->ref[i].height));

        for (int y = rows.begin; y < rows.end; y++) {
            psnr->fetch_row(ref, &task->ref[i], y);
            psnr->fetch_row(dis, &task->dis[i], y);
            task->sums[i] += psnr->error(ref, dis, task->ref[i].width);
        }
    }
}

static const char *const cuda_kernels[] = { "psnr_8bit", "psnr_16bit" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    PsnrKernelArgs args = { .sums = batch->sums };
    const VxLaunch launch = {
        .kernel = !vx_batch_is_8bit(batch->ref, batch->dis),
        .blocks_x = pass->nb_planes,
        .blocks_y = vx_ceil_div(pass->setup->height, PSNR_BLOCK_ROWS),
        .threads = PSNR_THREADS,
        .args = &args,
    };

    memcpy(args.ref, batch->ref, sizeof(args.ref));
    memcpy(args.dis, batch->dis, sizeof(args.dis));
    return batch->launch(batch, &launch);
}

static int count_planes(const double *values, const VxSetup *setup)
{
    return values[OPTION_CHROMA] && setup->nb_in_colour ? VX_MAX_PLANES : 1;
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    const uint32_t of_plane = 1u << OUT_PSNR | (unsigned)values[OPTION_MSE] << OUT_MSE |
                              (unsigned)values[OPTION_APSNR] << OUT_APSNR;
    uint32_t mask = 0;

    for (int i = 0; i < count_planes(values, setup); i++)
        mask |= of_plane << i * OUTPUTS_PER_PLANE;
    return mask;
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    const int nb_planes = count_planes(instance->options, setup);
    PsnrPass *psnr = pass->priv;
    VxArena arena = { 0 };

    if (nb_planes > 1 && setup->nb_in_colour < 2)
        return vx_fail(error, "one input is grey; measure luma alone with enable_chroma=false");
    if (nb_planes > 1 && (!setup->chroma_width || !setup->chroma_height))
        return vx_fail(error, "%dx%d is too small to have a whole chroma sample", setup->width,
                       setup->height);

    psnr->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    psnr->error = VX_SELECT(setup->cpu_flags, vx_psnr_error);
    vx_row_take(&arena, setup->width, sizeof(uint16_t));

    pass->nb_sums = pass->nb_planes = vx_max(pass->nb_planes, nb_planes);
    pass->every_frame |= instance->options[OPTION_APSNR] != 0;
    pass->max_strips = vx_ceil_div(setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = 2 * arena.used;
    return 0;
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const VxSetup *setup = instance->pass->setup;
    const double min_sse = instance->options[OPTION_MIN_SSE];
    const double peak = instance->options[OPTION_REDUCED_PEAK] ? 255 << (setup->depth - 8)
                                                               : (1 << setup->depth) - 1;

    for (int i = 0; i < count_planes(instance->options, setup); i++, values += OUTPUTS_PER_PLANE) {
        const uint64_t error = vx_history_sums(history, 0)[i] >> 2 * (16 - setup->depth);
        const double samples = i ? (double)setup->chroma_width * setup->chroma_height
                                 : (double)setup->width * setup->height;
        const double ceiling =
            min_sse ? ceil(10 * log10(peak * peak / (min_sse / samples))) : 6 * setup->depth + 12;

        values[OUT_MSE] = (double)error / samples;
        values[OUT_PSNR] = fmin(10 * log10(peak * peak / fmax(values[OUT_MSE], 1e-16)), ceiling);
        instance->shares[i] = (VxTotal){ .kind = VX_TOTAL_OF_SQUARES,
                                         .low = error,
                                         .nb_frames = 1,
                                         .peak = peak,
                                         .samples = samples };
    }
}

const VxFeature vx_psnr = {
    .name = "psnr",
    .min_size = 1,
    .options = options,
    .nb_options = VX_COUNT(options),
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(PsnrPass),
    .available = available,
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "psnr",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
