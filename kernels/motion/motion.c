/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion: options, the order of work on each backend, and scores from sums. */

#include "kernels/motion/motion.h"

#include <math.h>

#include "kernels/feature.h"

enum {
    OPTION_BLEND_FACTOR,
    OPTION_BLEND_OFFSET,
    OPTION_FIVE_FRAMES,
    OPTION_FORCE_ZERO,
    OPTION_WEIGHT,
    OPTION_MAX_VALUE,
    OPTION_MOVING_AVERAGE,
    OPTION_DEBUG,
};

static const VxOption options[] = {
    [OPTION_BLEND_FACTOR] = { "motion_blend_factor", "mbf", VX_OPTION_REAL, 1, 0, 1 },
    [OPTION_BLEND_OFFSET] = { "motion_blend_offset", "mbo", VX_OPTION_REAL, 40, 0, 1000 },
    [OPTION_FIVE_FRAMES] = { "motion_five_frame_window", "mffw", VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_FORCE_ZERO] = { "motion_force_zero", "force_0", VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_WEIGHT] = { "motion_fps_weight", "mfw", VX_OPTION_REAL, 1, 0, 5 },
    [OPTION_MAX_VALUE] = { "motion_max_val", "mmxv", VX_OPTION_REAL, 10000, 0, 10000 },
    [OPTION_MOVING_AVERAGE] = { "motion_moving_average", "mma", VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_DEBUG] = { "debug", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
};

enum { OUT_SAD, OUT_MOTION2, OUT_MOTION3, OUT_MOTION };

static const VxOutput outputs[] = {
    { "VMAF_integer_feature_motion_sad_score", NULL, VX_OUTPUT_TEMPORAL },
    { "integer_motion2", "VMAF_integer_feature_motion2_score",
      VX_OUTPUT_LATE | VX_OUTPUT_TEMPORAL },
    { "integer_motion3", "VMAF_integer_feature_motion3_score",
      VX_OUTPUT_LATE | VX_OUTPUT_TEMPORAL },
    { "integer_motion", "VMAF_integer_feature_motion_score", VX_OUTPUT_TEMPORAL },
};

typedef struct MotionPass {
    VxFetchRow *fetch_row;
    MotionSubtract *subtract;
    MotionSum *sum;
} MotionPass;

#define LEAST_STRIP_ROWS 64

typedef struct Rows {
    uint16_t *older, *newer;
    MotionRow differences[MOTION_TAPS]; /* a ring */
    MotionRow temp;
} Rows;

static void take_limbs(MotionRow *row, VxArena *arena, int width)
{
    row->high = vx_row_take(arena, width, sizeof(int16_t));
    row->low = vx_row_take(arena, width, sizeof(int16_t));
}

static void take_rows(Rows *rows, VxArena *arena, int width)
{
    rows->older = vx_row_take(arena, width, sizeof(uint16_t));
    rows->newer = vx_row_take(arena, width, sizeof(uint16_t));
    for (int k = 0; k < MOTION_TAPS; k++)
        take_limbs(&rows->differences[k], arena, width);
    take_limbs(&rows->temp, arena, width);
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const MotionPass *motion = pass->priv;
    const int width = pass->setup->width, height = pass->setup->height;
    const VxRange read = vx_range_grow(vx_task_rows(task, vx_range(0, height)), MOTION_RADIUS);
    const bool all_even = pass->setup->depth < 16;
    VxArena arena = { task->scratch, 0 };
    MotionRow window[MOTION_TAPS];
    Rows rows;

    take_rows(&rows, &arena, width);
    for (int i = 0; i < vx_range_length(read); i++) {
        const int y = vx_mirror(read.begin + i, height, VX_MIRROR_PLAIN);

        motion->fetch_row(rows.older, task->earlier[pass->lag - 1], y);
        motion->fetch_row(rows.newer, task->ref, y);
        vx_row_mirror(rows.older, width, sizeof(uint16_t), MOTION_RADIUS, VX_MIRROR_PLAIN);
        vx_row_mirror(rows.newer, width, sizeof(uint16_t), MOTION_RADIUS, VX_MIRROR_PLAIN);
        motion->subtract(rows.differences[i % MOTION_TAPS], rows.older, rows.newer, width,
                         all_even);
        if (i < MOTION_TAPS - 1)
            continue;
        for (int k = 0; k < MOTION_TAPS; k++)
            window[k] = rows.differences[(i + 1 + k) % MOTION_TAPS];
        task->sums[0] += motion->sum(window, rows.temp, width, all_even);
    }
}

static const char *const cuda_kernels[] = { "motion_8bit", "motion_16bit" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const MotionKernelArgs args = { batch->earlier[pass->lag - 1], batch->ref[0], batch->sums };
    const VxLaunch launch = {
        .kernel = !vx_batch_is_8bit(&args.older, &args.newer),
        .blocks_x = vx_ceil_div(pass->setup->width, MOTION_WARP_COLUMNS),
        .blocks_y = vx_ceil_div(pass->setup->height, MOTION_WARP_ROWS * (MOTION_THREADS / VX_WARP)),
        .threads = MOTION_THREADS,
        .args = &args,
    };

    return batch->launch(batch, &launch);
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)setup;
    return vx_outputs(0, values[OPTION_DEBUG] ? OUT_MOTION : OUT_MOTION3);
}

/* Returns how many frames back the difference is taken, or 0 if motion is forced to zero. */
static int choose_lag(const double *values)
{
    if (values[OPTION_FORCE_ZERO])
        return 0;
    return values[OPTION_FIVE_FRAMES] ? 2 : 1;
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    const int lag = choose_lag(instance->options);
    MotionPass *motion = pass->priv;
    VxArena arena = { 0 };
    Rows rows;

    (void)error;
    if (pass->nb_instances)
        return pass->lag == lag ? 0 : VX_PASS_UNSUITED;

    motion->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    motion->subtract = VX_SELECT(setup->cpu_flags, vx_motion_subtract);
    motion->sum = VX_SELECT(setup->cpu_flags, vx_motion_sum);
    take_rows(&rows, &arena, setup->width);

    pass->nb_sums = lag > 0;
    pass->nb_planes = 1;
    pass->lag = pass->first_frame = lag;
    pass->reference_only = pass->every_frame = true;
    pass->max_strips = vx_ceil_div(setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = arena.used;
    return 0;
}

/* The next three functions score the frame `offset` frames from the one being finished. */

static double frame_score(const VxInstance *instance, const VxHistory *history, int offset)
{
    const VxPass *pass = instance->pass;
    const uint64_t *sums = vx_history_sums(history, offset);
    const double pixels = (double)pass->setup->width * pass->setup->height;

    if (!pass->lag || !sums || history->frame + offset < pass->lag)
        return 0;
    return fmin((double)sums[0] / 256 / pixels * instance->options[OPTION_WEIGHT],
                instance->options[OPTION_MAX_VALUE]);
}

/* The smaller of the differences to an earlier and a later frame, where both exist. */
static double smaller_score(const VxInstance *instance, const VxHistory *history, int offset)
{
    const int lag = instance->pass->lag;
    const int64_t frame = history->frame + offset;

    if (!lag || frame < lag)
        return 0;
    if (!vx_history_sums(history, offset + 1))
        return frame_score(instance, history, offset);
    if (lag == 2 && frame == 2)
        return frame_score(instance, history, offset + 1);
    return fmin(frame_score(instance, history, offset + 1 - lag),
                frame_score(instance, history, offset + 1));
}

/* A frame that has no earlier frame to compare with takes the clip's first difference. */
static double blended_score(const VxInstance *instance, const VxHistory *history, int offset)
{
    const double *values = instance->options, factor = values[OPTION_BLEND_FACTOR];
    const int lag = instance->pass->lag;
    const double score = history->frame + offset < lag
                             ? frame_score(instance, history, (int)(lag - history->frame))
                             : smaller_score(instance, history, offset);

    return fmin(score * factor + (1 - factor) * fmin(values[OPTION_BLEND_OFFSET], score),
                values[OPTION_MAX_VALUE]);
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    values[OUT_SAD] = values[OUT_MOTION] = frame_score(instance, history, 0);
    values[OUT_MOTION2] = smaller_score(instance, history, 0);
    values[OUT_MOTION3] = blended_score(instance, history, 0);
    if (instance->options[OPTION_MOVING_AVERAGE] && history->frame >= instance->pass->lag)
        values[OUT_MOTION3] = (values[OUT_MOTION3] + blended_score(instance, history, -1)) / 2;
}

const VxFeature vx_motion = {
    .name = "motion",
    .min_size = 3,
    .options = options,
    .nb_options = VX_COUNT(options),
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(MotionPass),
    .available = available,
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "motion",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
