/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIM: options, the order of work on each backend, and scores from sums. */

#include "kernels/ssim/ssim_steps.h"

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
    SsimKernels kernels;
} SsimPass;

#define LEAST_STRIP_ROWS 32 /* rows of window positions */

typedef struct Rows {
    SsimBoxes boxes;
    float *ref, *dis;
    SsimWindow window;
} Rows;

static void take_rows(Rows *rows, VxArena *arena, const VxPass *pass)
{
    const int width = ((const SsimPass *)pass->priv)->reduction.width;

    rows->boxes = vx_ssim_take_boxes(arena, pass->setup->width);
    rows->ref = vx_row_take(arena, width, sizeof(float));
    rows->dis = vx_row_take(arena, width, sizeof(float));
    vx_ssim_take_window(&rows->window, arena, width);
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const SsimPass *ssim = pass->priv;
    const VxRange part = vx_task_rows(task, vx_range(0, ssim_positions(ssim->reduction.height)));
    VxArena arena = { task->scratch, 0 };
    Rows rows;

    take_rows(&rows, &arena, pass);
    for (int y = part.begin; y < part.end + SSIM_TAPS - 1; y++) {
        vx_ssim_reduce_row(&ssim->kernels, rows.boxes, rows.ref, task->ref, &ssim->reduction, y);
        vx_ssim_reduce_row(&ssim->kernels, rows.boxes, rows.dis, task->dis, &ssim->reduction, y);
        vx_ssim_add_row(&ssim->kernels, &rows.window, rows.ref, rows.dis, task->sums);
    }
}

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    SsimKernelArgs args = {
        .ref = batch->ref[0],
        .dis = batch->dis[0],
        .sums = batch->sums,
        .reduction = ((const SsimPass *)pass->priv)->reduction,
    };
    VxArena arena = { batch->scratch, 0 };
    int ret;

    vx_ssim_take_reduced(&args, &arena, batch->nb_frames);
    ret = vx_ssim_launch_reduce(batch, &args);
    return ret < 0 ? ret : vx_ssim_launch_compare(batch, &args);
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)setup;
    return vx_outputs(0, values[OPTION_COMPONENTS] ? SSIM_STRUCTURE : SSIM_INDEX);
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    const int automatic = vx_max((vx_min(setup->width, setup->height) + 128) / 256, 1);
    const int factor =
        instance->options[OPTION_SCALE] ? (int)instance->options[OPTION_SCALE] : automatic;
    const SsimReduction reduction = {
        .factor = factor,
        .width = ssim_reduced_length(setup->width, factor),
        .height = ssim_reduced_length(setup->height, factor),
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
    ssim->kernels = vx_ssim_kernels(setup->cpu_flags);
    take_rows(&rows, &cpu, pass);
    vx_ssim_take_reduced(&args, &cuda, 1);

    pass->nb_sums = SSIM_NB_SUMS;
    pass->nb_planes = 1;
    pass->max_strips = vx_ceil_div(ssim_positions(reduction.height), LEAST_STRIP_ROWS);
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = cuda.used;
    return 0;
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const SsimReduction *reduction = &((const SsimPass *)instance->pass->priv)->reduction;

    for (int i = 0; i < SSIM_NB_SUMS; i++)
        values[i] = vx_ssim_mean(vx_history_sums(history, 0)[i], reduction);
    if (instance->options[OPTION_DB])
        values[SSIM_INDEX] = vx_ssim_decibels(values[SSIM_INDEX], instance->pass->setup,
                                              instance->options[OPTION_CLIP_DB]);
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
    .cuda_kernels = vx_ssim_cuda_kernels,
    .nb_cuda_kernels = SSIM_KERNEL_HALVE,
    .finish = finish,
};
