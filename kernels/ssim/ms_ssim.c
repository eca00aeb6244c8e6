/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* MS-SSIM: SSIM's comparison at five resolutions, from the full size down. */

#include "kernels/ssim/ssim_steps.h"

#define LEVELS 5

enum { OPTION_COMPONENTS, OPTION_DB, OPTION_CLIP_DB };

static const VxOption options[] = {
    [OPTION_COMPONENTS] = { "enable_lcs", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
    [OPTION_DB] = { "enable_db", NULL, VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_CLIP_DB] = { "clip_db", NULL, VX_OPTION_BOOL, 0, 0, 1 },
};

enum {
    OUT_SCORE,
    OUT_LUMINANCE,
    OUT_CONTRAST = OUT_LUMINANCE + LEVELS,
    OUT_STRUCTURE = OUT_CONTRAST + LEVELS
};

static const VxOutput outputs[] = {
    { "float_ms_ssim", NULL, 0 },          { "float_ms_ssim_l_scale0", NULL, 0 },
    { "float_ms_ssim_l_scale1", NULL, 0 }, { "float_ms_ssim_l_scale2", NULL, 0 },
    { "float_ms_ssim_l_scale3", NULL, 0 }, { "float_ms_ssim_l_scale4", NULL, 0 },
    { "float_ms_ssim_c_scale0", NULL, 0 }, { "float_ms_ssim_c_scale1", NULL, 0 },
    { "float_ms_ssim_c_scale2", NULL, 0 }, { "float_ms_ssim_c_scale3", NULL, 0 },
    { "float_ms_ssim_c_scale4", NULL, 0 }, { "float_ms_ssim_s_scale0", NULL, 0 },
    { "float_ms_ssim_s_scale1", NULL, 0 }, { "float_ms_ssim_s_scale2", NULL, 0 },
    { "float_ms_ssim_s_scale3", NULL, 0 }, { "float_ms_ssim_s_scale4", NULL, 0 },
};

typedef struct MsSsimPass {
    SsimReduction sizes[LEVELS]; /* the first is the one that turns samples into floats */
    SsimKernels kernels;
} MsSsimPass;

/* CPU: a level's rows are made as the next level calls for them, and compared on the way. */

#define LEAST_STRIP_ROWS 128
#define RING_ROWS        16

typedef struct Level {
    VxRing rings[2];
    SsimWindow window;
    VxRange unmade, compared;
} Level;

typedef struct Pyramid {
    const MsSsimPass *ssim;
    const VxTask *task;
    Level levels[LEVELS];
    SsimBoxes boxes;
    float *temp;
} Pyramid;

static void take_pyramid(Pyramid *pyramid, VxArena *arena)
{
    const SsimReduction *sizes = pyramid->ssim->sizes;

    for (int i = 0; i < LEVELS; i++) {
        for (int side = 0; side < 2; side++)
            pyramid->levels[i].rings[side] = vx_ring_take(arena, sizes[i].width, sizes[i].height,
                                                          sizeof(float), RING_ROWS, SSIM_MIRROR);
        vx_ssim_take_window(&pyramid->levels[i].window, arena, sizes[i].width);
    }
    pyramid->boxes = vx_ssim_take_boxes(arena, sizes[0].width);
    pyramid->temp = vx_row_take(arena, sizes[0].width, sizeof(float));
}

static void plan_strip(Pyramid *pyramid)
{
    VxRange sources = { 0, 0 };

    for (int i = LEVELS - 1; i >= 0; i--) {
        const int height = pyramid->ssim->sizes[i].height;
        Level *level = &pyramid->levels[i];

        level->compared = vx_task_rows(pyramid->task, vx_range(0, ssim_positions(height)));
        if (vx_range_length(level->compared))
            level->compared.end += SSIM_TAPS - 1;
        level->unmade = vx_range_clip(vx_range_hull(level->compared, sources), height);
        sources = vx_range_grow(vx_range(2 * level->unmade.begin, 2 * level->unmade.end - 1),
                                SSIM_HALVING_RADIUS);
    }
}

static const float *make_row(const Pyramid *pyramid, int index, int side, int y)
{
    const MsSsimPass *ssim = pyramid->ssim;
    const SsimReduction *size = &ssim->sizes[index];
    float *dst = vx_ring_row(&pyramid->levels[index].rings[side], y);
    const float *sources[SSIM_HALVING_TAPS];

    if (index) {
        for (int k = 0; k < SSIM_HALVING_TAPS; k++)
            sources[k] = vx_ring_row(&pyramid->levels[index - 1].rings[side],
                                     2 * y - SSIM_HALVING_RADIUS + k);
        ssim->kernels.halve(dst, sources, pyramid->temp, size->width);
        vx_ssim_clear_padding(dst, size->width);
    } else {
        vx_ssim_reduce_row(&ssim->kernels, pyramid->boxes, dst,
                           side ? pyramid->task->dis : pyramid->task->ref, size, y);
    }
    vx_row_mirror(dst, size->width, sizeof(*dst), SSIM_HALVING_RADIUS, SSIM_MIRROR);
    return dst;
}

static void make_rows(Pyramid *pyramid, int index, int end)
{
    Level *level = &pyramid->levels[index];

    while (level->unmade.begin < vx_min(end, level->unmade.end)) {
        const int y = level->unmade.begin++;
        const float *ref, *dis;

        if (index)
            make_rows(pyramid, index - 1, 2 * y + SSIM_HALVING_RADIUS + 1);
        ref = make_row(pyramid, index, 0, y);
        dis = make_row(pyramid, index, 1, y);
        if (vx_range_has(level->compared, y))
            vx_ssim_add_row(&pyramid->ssim->kernels, &level->window, ref, dis,
                            pyramid->task->sums + index * SSIM_NB_SUMS);
    }
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    VxArena arena = { task->scratch, 0 };
    Pyramid pyramid = { .ssim = pass->priv, .task = task };

    take_pyramid(&pyramid, &arena);
    plan_strip(&pyramid);
    for (int index = LEVELS - 1; index >= 0; index--)
        make_rows(&pyramid, index, pass->setup->height);
}

/* CUDA: two launches per level. */

static int launch_halve(const VxBatch *batch, const SsimKernelArgs *args)
{
    const VxLaunch launch = {
        .kernel = SSIM_KERNEL_HALVE,
        .blocks_x = 2 * vx_ceil_div(args->reduction.width, SSIM_TILE),
        .blocks_y = vx_ceil_div(args->reduction.height, SSIM_HALVE_ROWS),
        .threads = SSIM_THREADS,
        .args = args,
    };

    return batch->launch(batch, &launch);
}

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    SsimKernelArgs args = { .ref = batch->ref[0], .dis = batch->dis[0], .sums = batch->sums };
    VxArena arena = { batch->scratch, 0 };
    int ret;

    for (int level = 0; level < LEVELS; level++) {
        args.reduction = ((const MsSsimPass *)pass->priv)->sizes[level];
        vx_ssim_take_reduced(&args, &arena, batch->nb_frames);
        if ((ret = (level ? launch_halve : vx_ssim_launch_reduce)(batch, &args)) < 0 ||
            (ret = vx_ssim_launch_compare(batch, &args)) < 0)
            return ret;
        args.ref = args.reduced_ref;
        args.dis = args.reduced_dis;
        for (int i = 0; i < batch->nb_frames; i++)
            args.sums.frame[i] += SSIM_NB_SUMS;
    }
    return 0;
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)setup;
    return vx_outputs(0, values[OPTION_COMPONENTS] ? VX_COUNT(outputs) - 1 : OUT_SCORE);
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    MsSsimPass *ssim = pass->priv;
    SsimKernelArgs args = { .reduction = { 1, setup->width, setup->height, 1.0f / 256 } };
    VxArena cpu = { 0 }, cuda = { 0 };
    Pyramid pyramid = { .ssim = ssim };

    (void)instance, (void)error;
    for (int level = 0; level < LEVELS; level++) {
        ssim->sizes[level] = args.reduction;
        vx_ssim_take_reduced(&args, &cuda, 1);
        args.reduction.width = ssim_reduced_length(args.reduction.width, 2);
        args.reduction.height = ssim_reduced_length(args.reduction.height, 2);
    }
    ssim->kernels = vx_ssim_kernels(setup->cpu_flags);
    take_pyramid(&pyramid, &cpu);

    pass->nb_sums = LEVELS * SSIM_NB_SUMS;
    pass->nb_planes = 1;
    pass->max_strips = vx_ceil_div(setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = cuda.used;
    return 0;
}

/* Contrast and structure are averaged apart, as in libvmaf. A negative structure gives NaN. */
static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    static const float exponents[LEVELS] = { 0.0448f, 0.2856f, 0.3001f, 0.2363f, 0.1333f };
    const MsSsimPass *ssim = instance->pass->priv;
    const uint64_t *sums = vx_history_sums(history, 0);
    double score = 1;

    for (int i = 0; i < LEVELS; i++, sums += SSIM_NB_SUMS) {
        const double l = values[OUT_LUMINANCE + i] =
            vx_ssim_mean(sums[SSIM_LUMINANCE], &ssim->sizes[i]);
        const double c = values[OUT_CONTRAST + i] =
            vx_ssim_mean(sums[SSIM_CONTRAST], &ssim->sizes[i]);
        const double s = values[OUT_STRUCTURE + i] =
            vx_ssim_mean(sums[SSIM_STRUCTURE], &ssim->sizes[i]);

        score *= pow(l, i == LEVELS - 1 ? exponents[i] : 0) * pow(c, exponents[i]) *
                 pow(s, exponents[i]);
    }
    if (instance->options[OPTION_DB])
        score = vx_ssim_decibels(score, instance->pass->setup, instance->options[OPTION_CLIP_DB]);
    values[OUT_SCORE] = score;
}

const VxFeature vx_ms_ssim = {
    .name = "float_ms_ssim",
    .alias = "ms_ssim",
    .min_size = SSIM_TAPS << (LEVELS - 1),
    .needs_true_size = true,
    .options = options,
    .nb_options = VX_COUNT(options),
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(MsSsimPass),
    .available = available,
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "ssim",
    .cuda_kernels = vx_ssim_cuda_kernels,
    .nb_cuda_kernels = SSIM_NB_CUDA_KERNELS,
    .finish = finish,
};
