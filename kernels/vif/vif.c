/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* VIF: options, the order of work on each backend, and scores from sums. */

#include "kernels/vif/vif.h"

#include <math.h>
#include <pthread.h>

#include "kernels/feature.h"
#include "kernels/vif/vif_cuda.h"

enum { OPTION_GAIN_LIMIT, OPTION_SKIP_SCALE0, OPTION_DEBUG };

static const VxOption options[] = {
    [OPTION_GAIN_LIMIT] = { "vif_enhn_gain_limit", "egl", VX_OPTION_REAL, 100, 1, 100 },
    [OPTION_SKIP_SCALE0] = { "vif_skip_scale0", "ssclz", VX_OPTION_BOOL, 0, 0, 1 },
    [OPTION_DEBUG] = { "debug", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
};

enum { OUT_SCALES, OUT_TOTAL = VIF_LEVELS, OUT_NUM, OUT_DEN, OUT_SCALE_PARTS };

static const VxOutput outputs[] = {
    { "integer_vif_scale0", "VMAF_integer_feature_vif_scale0_score", 0 },
    { "integer_vif_scale1", "VMAF_integer_feature_vif_scale1_score", 0 },
    { "integer_vif_scale2", "VMAF_integer_feature_vif_scale2_score", 0 },
    { "integer_vif_scale3", "VMAF_integer_feature_vif_scale3_score", 0 },
    { "integer_vif", NULL, 0 },
    { "integer_vif_num", NULL, 0 },
    { "integer_vif_den", NULL, 0 },
    { "integer_vif_num_scale0", NULL, 0 },
    { "integer_vif_den_scale0", NULL, 0 },
    { "integer_vif_num_scale1", NULL, 0 },
    { "integer_vif_den_scale1", NULL, 0 },
    { "integer_vif_num_scale2", NULL, 0 },
    { "integer_vif_den_scale2", NULL, 0 },
    { "integer_vif_num_scale3", NULL, 0 },
    { "integer_vif_den_scale3", NULL, 0 },
};

typedef struct VifPass {
    VifLimits limits;
    VxFetchRow *fetch_row;
    VifMeasure *measure;
    VifReduce *reduce;
} VifPass;

/* These take longer to make than a small picture takes to score, so all passes share them. */
static uint16_t log_table[VIF_LOG_ENTRIES];
static VifConstants cuda_constants;

typedef struct VifInstance {
    int limit; /* index into the pass's gain limits */
} VifInstance;

/* CPU: a level's rows are made as the next level calls for them, and measured band by band. */

#define LEAST_STRIP_ROWS 32

typedef struct Level {
    VxRing rings[1 + VX_MAX_RUNGS]; /* the reference's, and then each rung's */
    VxRange unmade, unmeasured;
} Level;

typedef struct Pyramid {
    const VxPass *pass;
    const VxTask *task;
    Level levels[VIF_LEVELS];
    uint16_t *row;
    void *temp;
} Pyramid;

static void take_pyramid(Pyramid *pyramid, VxArena *arena, const VxSetup *setup)
{
    for (int i = 0; i < VIF_LEVELS; i++)
        for (int side = 0; side <= VX_MAX_RUNGS; side++)
            pyramid->levels[i].rings[side] =
                vx_ring_take(arena, setup->width >> i, setup->height >> i, sizeof(uint16_t),
                             VIF_WINDOW_ROWS, VX_MIRROR_PLAIN);
    pyramid->row = vx_row_take(arena, setup->width, sizeof(uint16_t));
    pyramid->temp =
        vx_arena_take(arena, VIF_TILE_BYTES + VIF_COLUMN_BYTES * (setup->width + VX_ROW_PADDING));
}

/* A level needs rows for its own windows, and to make the next level. */
static void plan_strip(Pyramid *pyramid)
{
    VxRange sources = { 0, 0 };

    for (int i = VIF_LEVELS - 1; i >= 0; i--) {
        const int radius = vif_radius(i), height = pyramid->pass->setup->height >> i;
        Level *level = &pyramid->levels[i];

        level->unmeasured = vx_task_rows(pyramid->task, vx_range(0, height));
        level->unmade =
            vx_range_clip(vx_range_hull(vx_range_grow(level->unmeasured, radius), sources), height);
        sources =
            vx_range_grow(vx_range(2 * level->unmade.begin, 2 * level->unmade.end - 1), radius);
    }
}

static bool is_8bit(const Pyramid *pyramid, int index)
{
    return index == 0 && pyramid->pass->setup->depth == 8;
}

/* Measures the next band if its windows are complete. */
static bool measure_band(Pyramid *pyramid, int index)
{
    const VxSetup *setup = pyramid->pass->setup;
    const VifPass *vif = pyramid->pass->priv;
    Level *level = &pyramid->levels[index];
    const int first = level->unmeasured.begin, radius = vif_radius(index);
    const int nb_rows = vx_min(vx_range_length(level->unmeasured), VIF_BAND_ROWS);
    const VxTask *task = pyramid->task;
    VifBand band;

    if (!nb_rows || level->unmade.begin < vx_min(first + nb_rows + radius, level->unmade.end))
        return false;
    band = (VifBand){
        .level = index,
        .width = setup->width >> index,
        .nb_rows = nb_rows,
        .nb_rungs = task->nb_rungs,
        .is_8bit = is_8bit(pyramid, index),
        .limits = &vif->limits,
        .log_table = log_table,
        .temp = pyramid->temp,
    };
    for (int side = 0; side <= task->nb_rungs; side++)
        for (int k = 0; k < VIF_WINDOW_ROWS; k++)
            (side ? band.dis[side - 1] : band.ref)[k] =
                vx_ring_row(&level->rings[side], first - radius + k);
    for (int rung = 0; rung < task->nb_rungs; rung++)
        band.sums[rung] = task->rungs[rung].sums + (ptrdiff_t)index * VIF_NB_SUMS;
    vif->measure(&band);
    level->unmeasured.begin += nb_rows;
    return true;
}

static void make_row(const Pyramid *pyramid, int index, int side, int y)
{
    const VifPass *vif = pyramid->pass->priv;
    const int width = pyramid->pass->setup->width, radius = vif_radius(index);
    uint16_t *dst = vx_ring_row(&pyramid->levels[index].rings[side], y);
    const uint16_t *window[VIF_MAX_RADIUS + 1];

    if (index) {
        for (int k = 0; k <= 2 * radius; k++)
            window[k] = vx_ring_row(&pyramid->levels[index - 1].rings[side], 2 * y - radius + k);
        vif->reduce(dst, window, width >> (index - 1), index, is_8bit(pyramid, index - 1),
                    pyramid->row);
    } else {
        vif->fetch_row(dst, vx_task_picture(pyramid->task, side), y);
    }
    vx_row_mirror(dst, width >> index, sizeof(*dst), radius, VX_MIRROR_PLAIN);
}

static void make_rows(Pyramid *pyramid, int index, int end)
{
    VxRange *unmade = &pyramid->levels[index].unmade;

    while (unmade->begin < vx_min(end, unmade->end)) {
        const int y = unmade->begin++;

        if (index)
            make_rows(pyramid, index - 1, 2 * y + vif_radius(index) + 1);
        for (int side = 0; side <= pyramid->task->nb_rungs; side++)
            make_row(pyramid, index, side, y);
        while (measure_band(pyramid, index))
            continue;
    }
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    VxArena arena = { task->scratch, 0 };
    Pyramid pyramid = { .pass = pass, .task = task };

    take_pyramid(&pyramid, &arena, pass->setup);
    plan_strip(&pyramid);
    for (int index = VIF_LEVELS - 1; index >= 0; index--)
        make_rows(&pyramid, index, pass->setup->height);
}

/* CUDA: one launch per level. */

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    return vx_vif_cuda_launch(pass->setup, &((const VifPass *)pass->priv)->limits, batch);
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)setup;
    return vx_outputs(0, values[OPTION_DEBUG] ? VX_COUNT(outputs) - 1 : VIF_LEVELS - 1);
}

static void make_tables(void)
{
    vx_vif_log_table(log_table);
    vx_vif_cuda_constants(&cuda_constants, log_table);
}

static void init_pass(VxPass *pass)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const VxSetup *setup = pass->setup;
    VifPass *vif = pass->priv;
    VxArena cpu = { 0 };
    Pyramid pyramid;

    vif->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    vif->measure = VX_SELECT(setup->cpu_flags, vx_vif_measure);
    vif->reduce = VX_SELECT(setup->cpu_flags, vx_vif_reduce);
    pthread_once(&once, make_tables);

    take_pyramid(&pyramid, &cpu, setup);

    pass->nb_sums = VIF_LEVELS * VIF_NB_SUMS;
    pass->nb_planes = 1;
    pass->takes_rungs = true;
    pass->max_strips = vx_ceil_div(setup->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = vx_vif_cuda_scratch(setup);
    pass->cuda_constants = &cuda_constants;
    pass->cuda_constants_size = sizeof(cuda_constants);
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    VifLimits *limits = &((VifPass *)pass->priv)->limits;
    const double gain = instance->options[OPTION_GAIN_LIMIT];
    int index = 0;

    (void)error;
    while (index < limits->count && limits->gain[index] != gain)
        index++;
    if (index == VIF_MAX_LIMITS)
        return VX_PASS_UNSUITED;
    if (!pass->nb_instances)
        init_pass(pass);
    limits->gain[index] = gain;
    limits->count = vx_max(limits->count, index + 1);
    ((VifInstance *)instance->priv)->limit = index;
    return 0;
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const VxSetup *setup = instance->pass->setup;
    const int limit = ((const VifInstance *)instance->priv)->limit;
    const uint64_t *sums = vx_history_sums(history, 0);

    values[OUT_NUM] = values[OUT_DEN] = 0;
    for (int level = 0; level < VIF_LEVELS; level++, sums += VIF_NB_SUMS) {
        const uint64_t pixels = (uint64_t)(setup->width >> level) * (setup->height >> level);
        const double flat = (double)(pixels - sums[VIF_SUM_TEXTURED]);
        const double flat_loss = (double)sums[VIF_SUM_FLAT_VARIANCE] / 16384 / 65025;
        const double information = (double)sums[VIF_SUM_INFORMATION + limit] / VIF_LOG_ONE;
        const float num = (float)(information + (flat - flat_loss));
        const float den = (float)((double)sums[VIF_SUM_REFERENCE] / VIF_LOG_ONE + flat);
        const bool skipped = level == 0 && instance->options[OPTION_SKIP_SCALE0];

        values[OUT_SCALES + level] = skipped ? 0 : num / den;
        values[OUT_SCALE_PARTS + 2 * level] = skipped ? 0 : num;
        values[OUT_SCALE_PARTS + 2 * level + 1] = skipped ? -1 : den;
        values[OUT_NUM] += skipped ? 0 : num;
        values[OUT_DEN] += skipped ? 0 : den;
    }
    values[OUT_TOTAL] = values[OUT_NUM] / values[OUT_DEN];
}

const VxFeature vx_vif = {
    .name = "vif",
    .min_size = 16,
    .options = options,
    .nb_options = VX_COUNT(options),
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(VifPass),
    .instance_size = sizeof(VifInstance),
    .available = available,
    .join = join,
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "vif",
    .cuda_kernels = vx_vif_cuda_kernels,
    .nb_cuda_kernels = VIF_NB_CUDA_KERNELS,
    .finish = finish,
};
