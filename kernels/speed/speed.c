/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SpEED: options, the order of work on each backend, and scores from sums. */

#include <stdlib.h>

#include "kernels/feature.h"
#include "kernels/speed/speed_entropy.h"
#include "kernels/speed/speed_filters.h"

enum {
    OPTION_KERNEL_SCALE,
    OPTION_MAX_VALUE,
    OPTION_FLOOR,
    OPTION_PRESCALE,
    OPTION_METHOD,
    OPTION_NOISE,
    OPTION_WEIGHTING,
};

static const char *const methods[] = { "nearest", "bilinear", "bicubic", "lanczos4" };

static const VxOption options[] = {
    [OPTION_KERNEL_SCALE] = { "speed_kernelscale", "ks", VX_OPTION_REAL, 1, 0.1, 4 },
    [OPTION_MAX_VALUE] = { "speed_max_val", "mxv", VX_OPTION_REAL, 1000, 0, 1000 },
    [OPTION_FLOOR] = { "speed_nn_floor", "nnf", VX_OPTION_REAL, 0, 0, 1 },
    [OPTION_PRESCALE] = { "speed_prescale", "ps", VX_OPTION_REAL, 1, 0.1, 4 },
    [OPTION_METHOD] = { "speed_prescale_method", "psm", VX_OPTION_CHOICE, 0, 0, SPEED_LANCZOS },
    [OPTION_NOISE] = { "speed_sigma_nn", "snn", VX_OPTION_REAL, 0.29, 0.1, 2 },
    [OPTION_WEIGHTING] = { "speed_weight_var_mode", "wvm", VX_OPTION_INT, 0, 0, 6 },
};

enum { OUT_BOTH = SPEED_CHANNELS };

static const VxOutput outputs[] = {
    { "speed_chroma_u", "Speed_chroma_feature_speed_chroma_u_score", VX_OUTPUT_LOWER_IS_BETTER },
    { "speed_chroma_v", "Speed_chroma_feature_speed_chroma_v_score", VX_OUTPUT_LOWER_IS_BETTER },
    { "speed_chroma_uv", "Speed_chroma_feature_speed_chroma_uv_score", VX_OUTPUT_LOWER_IS_BETTER },
};

/* pass->tables holds the prescaling taps. */
typedef struct SpeedPass {
    SpeedSetup setup;
    double kernel_scale;
    VxFetchRow *fetch_row;
    SpeedConvert *convert;
    SpeedAccumulate *accumulate;
    SpeedPrescale *prescale;
} SpeedPass;

typedef struct SpeedInstance {
    int observer; /* index into the pass's observers */
} SpeedInstance;

/* CPU: a strip is a channel. */

typedef struct Rows {
    uint16_t *samples;
    float *levels[SPEED_MAX_PRESCALE_TAPS], *prescaled, *columns;
} Rows;

static void take_rows(Rows *rows, VxArena *arena, const VxPass *pass)
{
    const SpeedSetup *setup = &((const SpeedPass *)pass->priv)->setup;

    rows->samples = vx_row_take(arena, pass->setup->chroma_width, sizeof(uint16_t));
    for (int i = 0; i < SPEED_MAX_PRESCALE_TAPS; i++)
        rows->levels[i] = vx_row_take(arena, pass->setup->chroma_width, sizeof(float));
    rows->prescaled = vx_row_take(arena, setup->width, sizeof(float));
    rows->columns = vx_row_take(arena, setup->width, sizeof(float));
}

static const float *prescaled_row(const VxPass *pass, const Rows *rows, const VxPlane *plane, int y)
{
    const SpeedPass *speed = pass->priv;
    const SpeedTap *taps = pass->tables;
    const int count = speed->setup.nb_prescale_taps;

    for (int i = 0; i < vx_max(count, 1); i++) {
        speed->fetch_row(rows->samples, plane,
                         count ? taps[(speed->setup.width + y) * count + i].index : y);
        speed->convert(rows->levels[i], rows->samples, plane->width);
    }
    if (!count)
        return rows->levels[0];
    speed->prescale(rows->prescaled, (const float *const *)rows->levels, &speed->setup, taps, y);
    return rows->prescaled;
}

static void shrink(const VxPass *pass, const Rows *rows, float *dst, const VxPlane *plane)
{
    const SpeedPass *speed = pass->priv;
    const SpeedSetup *setup = &speed->setup;
    const SpeedFilter *filter = &setup->low_pass;

    for (int row = 0; row < setup->height / SPEED_SHRINK; row++) {
        memset(rows->columns, 0, (setup->width + VX_ROW_PADDING) * sizeof(float));
        for (int k = 0; k <= 2 * filter->radius; k++)
            speed->accumulate(
                rows->columns,
                prescaled_row(pass, rows, plane, speed_source(setup, row, k, setup->height)),
                filter->taps[k], setup->width);
        vx_row_mirror(rows->columns, setup->width, sizeof(float), filter->radius, SPEED_MIRROR);
        for (int x = 0; x < setup->width / SPEED_SHRINK; x++)
            *dst++ = speed_filter(filter, rows->columns + SPEED_SHRINK * x - filter->radius);
    }
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const SpeedSetup *setup = &((const SpeedPass *)pass->priv)->setup;
    const VxRange channels = vx_task_rows(task, vx_range(0, SPEED_CHANNELS));
    VxArena arena = { task->scratch, 0 };
    const SpeedWork work = speed_take_work(&arena, setup);
    SpeedModel model;
    Rows rows;

    take_rows(&rows, &arena, pass);
    for (int i = channels.begin; i < channels.end; i++) {
        shrink(pass, &rows, work.shrunk[0], &task->ref[1 + i]);
        shrink(pass, &rows, work.shrunk[1], &task->dis[1 + i]);
        speed_score_channel(task->sums + i * SPEED_MAX_OBSERVERS, &work, &model, setup);
    }
}

static const char *const cuda_kernels[] = { "speed_shrink", "speed_score" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const SpeedKernelArgs args = {
        .planes = { { batch->ref[1], batch->dis[1] }, { batch->ref[2], batch->dis[2] } },
        .sums = batch->sums,
        .setup = ((const SpeedPass *)pass->priv)->setup,
        .taps = batch->constants,
        .scratch = batch->scratch,
        .work_size = pass->cuda_scratch / SPEED_CHANNELS,
    };
    const SpeedShape shape = speed_shape(&args.setup);
    const int parts = vx_ceil_div(shape.width, speed_block_samples(&args.setup));
    const int ret = batch->launch(
        batch, &(VxLaunch){ 0, 2 * SPEED_CHANNELS * parts, shape.height, SPEED_THREADS, &args });

    return ret < 0
               ? ret
               : batch->launch(batch, &(VxLaunch){ 1, SPEED_CHANNELS, 1, SPEED_THREADS, &args });
}

static int check(const double *values, VxError *error)
{
    if (vx_speed_has_kernel_scale(values[OPTION_KERNEL_SCALE]))
        return 0;
    return vx_fail(
        error,
        "speed_kernelscale must be one of 0.4444, 0.5, 0.6667, 0.7111, 0.7407, 1, 1.0667, 1.1111, "
        "1.1667, 1.25, 1.3333, 1.4167, 1.4746, 1.5, 1.54, 1.6, 1.6667, 2, 2.4, 3 and 3.7113");
}

static int prescaled_length(int length, double factor)
{
    return fabs(factor - 1) <= 0.001 ? length : (int)floor(length * factor + 0.5);
}

static int check_size(const VxSetup *setup, double factor, VxError *error)
{
    int least = 1;

    while (prescaled_length(least, factor) < SPEED_SHRINK * SPEED_BLOCK)
        least++;
    if (vx_min(setup->chroma_width, setup->chroma_height) >= least)
        return 0;
    return vx_fail(error,
                   "%dx%d is too small; with this chroma subsampling and speed_prescale=%g the "
                   "minimum is %dx%d",
                   setup->width, setup->height, factor, least << setup->log2_chroma_w,
                   least << setup->log2_chroma_h);
}

/* Fills in everything except the filters and the observers. */
static SpeedSetup describe_prescaling(const VxSetup *setup, const double *values)
{
    const SpeedMethod method = (SpeedMethod)values[OPTION_METHOD];
    SpeedSetup speed = {
        .width = prescaled_length(setup->chroma_width, values[OPTION_PRESCALE]),
        .height = prescaled_length(setup->chroma_height, values[OPTION_PRESCALE]),
        .normalise_weights = method == SPEED_LANCZOS,
    };

    if (speed.width != setup->chroma_width || speed.height != setup->chroma_height)
        speed.nb_prescale_taps = vx_speed_count_taps(method);
    return speed;
}

static int init_pass(VxPass *pass, const double *values, VxError *error)
{
    const VxSetup *setup = pass->setup;
    const SpeedMethod method = (SpeedMethod)values[OPTION_METHOD];
    SpeedPass *speed = pass->priv;
    VxArena arena = { 0 };
    SpeedTap *taps;
    Rows rows;

    speed->setup = describe_prescaling(setup, values);
    speed->kernel_scale = values[OPTION_KERNEL_SCALE];
    vx_speed_make_filters(&speed->setup, speed->kernel_scale);
    speed->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    speed->convert = VX_SELECT(setup->cpu_flags, vx_speed_convert);
    speed->accumulate = VX_SELECT(setup->cpu_flags, vx_speed_accumulate);
    speed->prescale = VX_SELECT(setup->cpu_flags, vx_speed_prescale);

    pass->nb_sums = SPEED_CHANNELS * SPEED_MAX_OBSERVERS;
    pass->nb_planes = VX_MAX_PLANES;
    pass->max_strips = SPEED_CHANNELS;
    speed_take_work(&arena, &speed->setup);
    pass->cuda_scratch = SPEED_CHANNELS * arena.used;
    take_rows(&rows, &arena, pass);
    pass->cpu_scratch = arena.used;
    if (!speed->setup.nb_prescale_taps)
        return 0;

    pass->cuda_constants_size =
        sizeof(*taps) * speed->setup.nb_prescale_taps * (speed->setup.width + speed->setup.height);
    if (!(pass->cuda_constants = pass->tables = taps = malloc(pass->cuda_constants_size)))
        return vx_fail_memory(error);
    vx_speed_make_taps(taps, method, setup->chroma_width, speed->setup.width);
    vx_speed_make_taps(taps + speed->setup.width * speed->setup.nb_prescale_taps, method,
                       setup->chroma_height, speed->setup.height);
    return 0;
}

static bool has_same_planes(const VxPass *pass, const double *values)
{
    const SpeedPass *speed = pass->priv;
    const SpeedSetup wanted = describe_prescaling(pass->setup, values);

    return wanted.width == speed->setup.width && wanted.height == speed->setup.height &&
           wanted.nb_prescale_taps == speed->setup.nb_prescale_taps &&
           values[OPTION_KERNEL_SCALE] == speed->kernel_scale;
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const double *values = instance->options;
    const float noise = (float)values[OPTION_NOISE];
    const double least_variance = (1 + (float)values[OPTION_FLOOR]) * noise;
    SpeedSetup *setup = &((SpeedPass *)pass->priv)->setup;
    int ret;

    if ((ret = vx_need_chroma(pass->setup, error)) < 0 ||
        (ret = check_size(pass->setup, values[OPTION_PRESCALE], error)) < 0 ||
        (!pass->nb_instances && (ret = init_pass(pass, values, error)) < 0))
        return ret;
    if (!has_same_planes(pass, values) || setup->nb_observers == SPEED_MAX_OBSERVERS)
        return VX_PASS_UNSUITED;

    ((SpeedInstance *)instance->priv)->observer = setup->nb_observers;
    setup->observers[setup->nb_observers++] = (SpeedObserver){
        .noise = noise,
        .least_entropy =
            (float)(SPEED_DIMENSIONS * (speed_log2(least_variance) + SPEED_LOG2_2_PI_E)),
        .weighting = (int)values[OPTION_WEIGHTING],
    };
    return 0;
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const uint64_t *sums =
        vx_history_sums(history, 0) + ((const SpeedInstance *)instance->priv)->observer;
    float scores[SPEED_CHANNELS];
    int nb_valid = 0;

    for (int i = 0; i < SPEED_CHANNELS; i++, sums += SPEED_MAX_OBSERVERS) {
        const uint32_t bits = (uint32_t)*sums;

        memcpy(&scores[i], &bits, sizeof(bits));
        values[i] = scores[i];
        nb_valid += *sums != SPEED_VOID;
    }
    values[OUT_BOTH] = (scores[0] + scores[1]) / (float)vx_max(nb_valid, 1);
    for (int i = 0; i < VX_COUNT(outputs); i++)
        if (values[i] > instance->options[OPTION_MAX_VALUE])
            values[i] = instance->options[OPTION_MAX_VALUE];
}

const VxFeature vx_speed = {
    .name = "speed_chroma",
    .min_size = 1, /* join() checks the size of the chroma planes */
    .needs_true_size = true,
    .options = options,
    .nb_options = VX_COUNT(options),
    .choices = methods,
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(SpeedPass),
    .instance_size = sizeof(SpeedInstance),
    .check = check,
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "speed",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
