/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CIEDE2000: the order of work on each backend, and the score from the sum. */

#include "kernels/ciede/ciede.h"

#include <math.h>
#include <string.h>

#include "kernels/feature.h"

static const VxOutput outputs[] = { { "ciede2000", NULL, VX_OUTPUT_UNBOUNDED } };

typedef struct CiedePass {
    VxFetchRow *fetch_row;
    CiedeSum *sum;
} CiedePass;

#define LEAST_STRIP_ROWS 16

static void take_row(CiedeRow *row, VxArena *arena, const VxSetup *setup)
{
    row->width = setup->width;
    row->log2_chroma_w = setup->log2_chroma_w;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < VX_MAX_PLANES; i++)
            row->samples[side][i] = vx_row_take(arena, setup->width, sizeof(uint16_t));
}

/* Chroma is repeated, not interpolated. Past a plane that is rounded down, its edge is repeated. */
static void fetch_pixels(const VxPass *pass, uint16_t *const *dst, const VxPlane *planes, int y)
{
    const CiedePass *ciede = pass->priv;
    const VxSetup *setup = pass->setup;
    const int chroma_y = vx_min(y >> setup->log2_chroma_h, setup->whole_chroma_height - 1);

    ciede->fetch_row(dst[0], &planes[0], y);
    for (int i = 1; i < VX_MAX_PLANES; i++) {
        VxPlane whole = planes[i];

        whole.width = setup->whole_chroma_width;
        ciede->fetch_row(dst[i], &whole, chroma_y);
        dst[i][whole.width] = dst[i][whole.width - 1];
    }
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const VxRange rows = vx_task_rows(task, vx_range(0, pass->setup->height));
    VxArena arena = { task->scratch, 0 };
    CiedeRow row;

    take_row(&row, &arena, pass->setup);
    for (int y = rows.begin; y < rows.end; y++) {
        fetch_pixels(pass, row.samples[0], task->ref, y);
        fetch_pixels(pass, row.samples[1], task->dis, y);
        task->sums[0] += ((const CiedePass *)pass->priv)->sum(&row);
    }
}

static const char *const cuda_kernels[] = { "ciede" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const VxSetup *setup = pass->setup;
    CiedeKernelArgs args = {
        .sums = batch->sums,
        .log2_chroma_w = setup->log2_chroma_w,
        .log2_chroma_h = setup->log2_chroma_h,
        .last_chroma_x = setup->whole_chroma_width - 1,
        .last_chroma_y = setup->whole_chroma_height - 1,
    };
    const VxLaunch launch = {
        .blocks_x = vx_ceil_div(setup->width, CIEDE_THREADS),
        .blocks_y = vx_ceil_div(setup->height, CIEDE_BLOCK_ROWS),
        .threads = CIEDE_THREADS,
        .args = &args,
    };

    memcpy(args.ref, batch->ref, sizeof(args.ref));
    memcpy(args.dis, batch->dis, sizeof(args.dis));
    return batch->launch(batch, &launch);
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    CiedePass *ciede = pass->priv;
    VxArena arena = { 0 };
    CiedeRow row;

    (void)instance;
    if (!setup->whole_chroma_width || !setup->whole_chroma_height)
        return vx_fail(error, "%dx%d is too small to have a chroma sample", setup->width,
                       setup->height);

    ciede->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    ciede->sum = VX_SELECT(setup->cpu_flags, vx_ciede_sum);
    take_row(&row, &arena, setup);

    pass->nb_sums = 1;
    pass->nb_planes = VX_MAX_PLANES;
    pass->whole_chroma = true;
    pass->max_strips = vx_ceil_div(setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = arena.used;
    return vx_need_chroma(setup, error);
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const VxSetup *setup = instance->pass->setup;
    const double sum = (double)vx_history_sums(history, 0)[0] / CIEDE_ONE;

    values[0] = 45 - 20 * log10(sum / ((double)setup->width * setup->height));
}

const VxFeature vx_ciede = {
    .name = "ciede",
    .alias = "ciede2000",
    .min_size = 1,
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(CiedePass),
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "ciede",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
