/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM: options, the order of work on each backend, and scores from sums. */

#include "kernels/ssim/ssim.h"

#include <string.h>

#include "kernels/feature.h"

enum { OPTION_COMPONENTS, OPTION_DB, OPTION_CLIP_DB, OPTION_SCALE };

static const VxOption options[] = {
    [OPTION_COMPONENTS] = { "enable_lcs", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
    [OPTION_DB] = { "enable_db", NULL, VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_CLIP_DB] = { "clip_db", NULL, VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_SCALE] = { "scale", NULL, VX_OPTION_INT, 0, 0, 10 },
};

static const VxOutput outputs[SSIM_NB_SUMS] = {
    [SSIM_INDEX] = { "float_ssim", NULL, 0 },
    [SSIM_LUMINANCE] = { "float_ssim_l", NULL, 0 },
    [SSIM_CONTRAST] = { "float_ssim_c", NULL, 0 },
    [SSIM_STRUCTURE] = { "float_ssim_s", NULL, 0 },
};

typedef struct SsimPass {
    SsimReduction reduction;
    VxFetchRow *fetch_row;
    SsimAccumulate *accumulate;
    SsimAddBoxes *add_boxes;
    SsimFilter *filter;
    SsimCompare *compare;
} SsimPass;

/* The window is used only where it fits. */
static int positions(int length)
{
    return length - (SSIM_TAPS - 1);
}

#define LEAST_STRIP_ROWS 32 /* of positions */

typedef struct Rows {
    uint16_t *samples;
    int32_t *columns;
    float *ref, *dis;
    SsimMoments filtered[SSIM_TAPS]; /* a ring */
} Rows;

static void take_rows(Rows *rows, VxArena *arena, const VxPass *pass)
{
    const SsimReduction *reduction = &((const SsimPass *)pass->priv)->reduction;

    rows->samples = vx_row_take(arena, pass->setup->width, sizeof(uint16_t));
    /* The largest factor, 128, reaches as far as the padding, and vectors run further. */
    rows->columns = vx_row_take(arena, pass->setup->width + VX_ROW_PADDING, sizeof(int32_t));
    rows->ref = vx_row_take(arena, reduction->width, sizeof(float));
    rows->dis = vx_row_take(arena, reduction->width, sizeof(float));
    for (int k = 0; k < SSIM_TAPS; k++)
        for (int moment = 0; moment < SSIM_MOMENTS; moment++)
            rows->filtered[k].moment[moment] = vx_row_take(arena, reduction->width, sizeof(float));
}

static void reduce_row(const SsimPass *ssim, const Rows *rows, float *dst, const VxPlane *plane,
                       int y)
{
    const SsimReduction reduction = ssim->reduction;
    int32_t *box = rows->columns + ssim_box_start(&reduction, 0);

    memset(rows->columns, 0, plane->width * sizeof(*rows->columns));
    for (int k = 0; k < reduction.factor; k++) {
        ssim->fetch_row(rows->samples, plane,
                        vx_mirror(ssim_box_start(&reduction, y) + k, plane->height, SSIM_MIRROR));
        ssim->accumulate(rows->columns, rows->samples, plane->width);
    }
    vx_row_mirror(rows->columns, plane->width, sizeof(*rows->columns),
                  vx_ceil_div(reduction.factor, 2), SSIM_MIRROR);
    ssim->add_boxes(dst, box, &reduction);
    /* Vectors run past the end, where leftovers could be slow denormal numbers. */
    memset(dst + reduction.width, 0, VX_ROW_PADDING * sizeof(*dst));
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const SsimPass *ssim = pass->priv;
    const int count = positions(ssim->reduction.width);
    const VxRange part = vx_task_rows(task, vx_range(0, positions(ssim->reduction.height)));
    VxArena arena = { task->scratch, 0 };
    const SsimMoments *window[SSIM_TAPS];
    Rows rows;

    take_rows(&rows, &arena, pass);
    for (int y = part.begin; y < part.end + SSIM_TAPS - 1; y++) {
        reduce_row(ssim, &rows, rows.ref, task->ref, y);
        reduce_row(ssim, &rows, rows.dis, task->dis, y);
        ssim->filter(&rows.filtered[y % SSIM_TAPS], rows.ref, rows.dis, count);
        if (y < part.begin + SSIM_TAPS - 1)
            continue;
        for (int k = 0; k < SSIM_TAPS; k++)
            window[k] = &rows.filtered[(y + 1 + k) % SSIM_TAPS];
        ssim->compare((int64_t *)task->sums, window, count);
    }
}

enum { KERNEL_REDUCE_8BIT, KERNEL_REDUCE_16BIT, KERNEL_COMPARE };

static const char *const cuda_kernels[] = { "ssim_reduce_8bit", "ssim_reduce_16bit",
                                            "ssim_compare" };

static void take_reduced(SsimKernelArgs *args, VxArena *arena, int nb_frames)
{
    const int width = args->reduction.width, height = args->reduction.height;

    vx_batch_take_planes(&args->reduced_ref, arena, nb_frames, width, height, sizeof(float));
    vx_batch_take_planes(&args->reduced_dis, arena, nb_frames, width, height, sizeof(float));
}

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const SsimReduction *reduction = &((const SsimPass *)pass->priv)->reduction;
    SsimKernelArgs args = {
        .ref = batch->ref[0],
        .dis = batch->dis[0],
        .sums = batch->sums,
        .reduction = *reduction,
    };
    const VxLaunch reduce = {
        .kernel = vx_batch_is_8bit(&args.ref, &args.dis) ? KERNEL_REDUCE_8BIT : KERNEL_REDUCE_16BIT,
        .blocks_x = 2 * vx_ceil_div(reduction->width, ssim_block_boxes(reduction)),
        .blocks_y = reduction->height,
        .threads = SSIM_REDUCE_THREADS,
        .args = &args,
    };
    const VxLaunch compare = {
        .kernel = KERNEL_COMPARE,
        .blocks_x = vx_ceil_div(positions(reduction->width), SSIM_TILE),
        .blocks_y = vx_ceil_div(positions(reduction->height), SSIM_TILE),
        .threads = SSIM_THREADS,
        .args = &args,
    };
    VxArena arena = { batch->scratch, 0 };
    int ret;

    take_reduced(&args, &arena, batch->nb_frames);
    ret = batch->launch(batch, &reduce);
    return ret < 0 ? ret : batch->launch(batch, &compare);
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)setup;
    return vx_outputs(0, values[OPTION_COMPONENTS] ? SSIM_STRUCTURE : SSIM_INDEX);
}

/* An odd side gains a sample whatever the factor, as in libvmaf. */
static int reduced_length(int length, int factor)
{
    return factor == 1 ? length : length / factor + length % 2;
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    const int automatic = vx_max((vx_min(setup->width, setup->height) + 128) / 256, 1);
    const int factor =
        instance->options[OPTION_SCALE] ? (int)instance->options[OPTION_SCALE] : automatic;
    const SsimReduction reduction = {
        .factor = factor,
        .width = reduced_length(setup->width, factor),
        .height = reduced_length(setup->height, factor),
        .unit = 1 / (float)(factor * factor) / 256,
    };
    SsimPass *ssim = pass->priv;
    SsimKernelArgs args = { .reduction = reduction };
    VxArena cpu = { 0 }, cuda = { 0 };
    Rows rows;

    if (pass->nb_instances)
        return ssim->reduction.factor == factor ? 0 : VX_PASS_UNSUITED;
    if (vx_min(reduction.width, reduction.height) < SSIM_TAPS)
        return vx_fail(error, "scale=%d leaves %dx%d samples, too small for the %dx%d window",
                       factor, reduction.width, reduction.height, SSIM_TAPS, SSIM_TAPS);

    ssim->reduction = reduction;
    ssim->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    ssim->accumulate = VX_SELECT(setup->cpu_flags, vx_ssim_accumulate);
    ssim->add_boxes = VX_SELECT(setup->cpu_flags, vx_ssim_add_boxes);
    ssim->filter = VX_SELECT(setup->cpu_flags, vx_ssim_filter);
    ssim->compare = VX_SELECT(setup->cpu_flags, vx_ssim_compare);
    take_rows(&rows, &cpu, pass);
    take_reduced(&args, &cuda, 1);

    pass->nb_sums = SSIM_NB_SUMS;
    pass->nb_planes = 1;
    pass->max_strips = vx_ceil_div(positions(reduction.height), LEAST_STRIP_ROWS);
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = cuda.used;
    return 0;
}

static double decibels(const VxInstance *instance, double score)
{
    const VxSetup *setup = instance->pass->setup;
    const double peak = (1 << setup->depth) - 1, pixels = (double)setup->width * setup->height;
    const double top = instance->options[OPTION_CLIP_DB]
                           ? ceil(10 * log10(peak * peak / (0.5 / pixels)))
                           : INFINITY;

    return score >= 1 ? top : fmin(-10 * log10(1 - score), top);
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const SsimReduction *reduction = &((const SsimPass *)instance->pass->priv)->reduction;
    const double count = (double)positions(reduction->width) * positions(reduction->height);

    for (int i = 0; i < SSIM_NB_SUMS; i++)
        values[i] = (float)((double)(int64_t)vx_history_sums(history, 0)[i] / SSIM_ONE / count);
    if (instance->options[OPTION_DB])
        values[SSIM_INDEX] = decibels(instance, values[SSIM_INDEX]);
}

const VxFeature vx_ssim = {
    .name = "float_ssim",
    .alias = "ssim",
    .min_size = SSIM_TAPS,
    .options = options,
    .nb_options = VX_COUNT(options),
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(SsimPass),
    .available = available,
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "ssim",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
