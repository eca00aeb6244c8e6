/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* VIF: options, the order of work on each backend, and scores from sums. */

#include "kernels/vif/vif.h"

#include <math.h>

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
    uint16_t log_table[VIF_LOG_ENTRIES];
    VifConstants cuda_constants;
} VifPass;

typedef struct VifInstance {
    int limit; /* which of the pass's */
} VifInstance;

/* CPU: a strip is some rows of the last level and all that lies under them. */

#define STRIP_ROWS 17 /* of the last level */
#define STRIP_HALO 24 /* more than the rows around a strip that any level needs */

typedef struct Pyramid {
    VxStrip levels[VIF_LEVELS][2];
    uint16_t *row;
    void *temp;
} Pyramid;

static void take_pyramid(Pyramid *pyramid, VxArena *arena, const VxSetup *setup)
{
    for (int level = 0; level < VIF_LEVELS; level++) {
        const int rows = ((STRIP_ROWS + 1) << (VIF_LEVELS - 1 - level)) + 2 * STRIP_HALO;

        for (int side = 0; side < 2; side++)
            pyramid->levels[level][side] = vx_strip_take(
                arena, setup->width >> level, setup->height >> level, rows, sizeof(uint16_t));
    }
    pyramid->row = vx_row_take(arena, setup->width, sizeof(uint16_t));
    pyramid->temp = vx_arena_take(arena, VIF_BLOCK_BYTES + 5 * sizeof(uint32_t) *
                                                               (setup->width + 2 * VX_ROW_PADDING));
}

static VxRange measured_rows(const VxPass *pass, int strip, int level)
{
    const int height = pass->setup->height, shift = VIF_LEVELS - 1 - level;
    const VxRange last = vx_range_part(height >> (VIF_LEVELS - 1), pass->nb_strips, strip);

    return vx_range(last.begin << shift,
                    strip == pass->nb_strips - 1 ? height >> level : last.end << shift);
}

/* The rows that each level must hold: for its own windows, and to make the next level. */
static void held_rows(const VxPass *pass, int strip, VxRange held[VIF_LEVELS])
{
    VxRange sources = { 0, 0 };

    for (int level = VIF_LEVELS - 1; level >= 0; level--) {
        const int radius = vif_radius(level);
        VxRange made;

        held[level] =
            vx_range_hull(vx_range_grow(measured_rows(pass, strip, level), radius), sources);
        made = vx_range_clip(held[level], pass->setup->height >> level);
        sources = vx_range_grow(vx_range(2 * made.begin, 2 * made.end - 1), radius);
    }
}

static void reduce_strip(const VifPass *vif, VxStrip *dst, const VxStrip *src, int level,
                         VxRange rows, uint16_t *temp)
{
    const VxRange made = vx_range_clip(rows, dst->height);

    dst->rows = rows;
    for (int y = made.begin; y < made.end; y++)
        vif->reduce(vx_strip_row(dst, y), src, level, y, temp);
    vx_strip_mirror(dst, vif_radius(level), VX_MIRROR_PLAIN);
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const VifPass *vif = pass->priv;
    const VxPlane *planes[2] = { task->ref, task->dis };
    VxArena arena = { task->scratch, 0 };
    VxRange held[VIF_LEVELS];
    Pyramid pyramid;

    take_pyramid(&pyramid, &arena, pass->setup);
    held_rows(pass, task->strip, held);
    for (int index = 0; index < VIF_LEVELS; index++) {
        VxStrip *strips = pyramid.levels[index];
        const VifLevel level = {
            .index = index,
            .ref = &strips[0],
            .dis = &strips[1],
            .rows = measured_rows(pass, task->strip, index),
            .is_8bit = index == 0 && pass->setup->depth == 8,
            .limits = &vif->limits,
            .log_table = vif->log_table,
            .temp = pyramid.temp,
        };

        for (int side = 0; side < 2; side++) {
            if (index == 0)
                vx_strip_fetch(&strips[side], planes[side], held[0], VIF_MAX_RADIUS,
                               VX_MIRROR_PLAIN, vif->fetch_row);
            else
                reduce_strip(vif, &strips[side], &pyramid.levels[index - 1][side], index,
                             held[index], pyramid.row);
        }
        vif->measure(&level, &task->sums[(ptrdiff_t)index * VIF_NB_SUMS]);
    }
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

static void init_pass(VxPass *pass)
{
    const VxSetup *setup = pass->setup;
    VifPass *vif = pass->priv;
    VxArena cpu = { 0 };
    Pyramid pyramid;

    vif->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    vif->measure = VX_SELECT(setup->cpu_flags, vx_vif_measure);
    vif->reduce = VX_SELECT(setup->cpu_flags, vx_vif_reduce);
    vx_vif_log_table(vif->log_table);
    vx_vif_cuda_constants(&vif->cuda_constants, vif->log_table);

    take_pyramid(&pyramid, &cpu, setup);

    pass->nb_sums = VIF_LEVELS * VIF_NB_SUMS;
    pass->nb_planes = 1;
    pass->nb_strips = vx_ceil_div(setup->height >> (VIF_LEVELS - 1), STRIP_ROWS);
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = vx_vif_cuda_scratch(setup);
    pass->cuda_constants = &vif->cuda_constants;
    pass->cuda_constants_size = sizeof(vif->cuda_constants);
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
