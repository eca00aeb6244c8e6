/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * SSIMULACRA2's order of work on the CPU. Each row of linear RGB is handed down through the scales
 * as far as it completes their rows, and each scale compares a row of groups once it has its
 * window.
 */

#include <string.h>

#include "kernels/light/light_reader.h"
#include "kernels/ssimulacra2/ssimulacra2_pass.h"

#define RING_ROWS 16 /* the power of two that holds SSIMU_WINDOW */

typedef struct Level {
    SsimuScale scale;
    VxRing rgb[VX_NB_SIDES][VX_MAX_PLANES], xyb[VX_NB_SIDES][SSIMU_CHANNELS];
    VxRange rgb_rows, xyb_rows; /* that the strip needs */
    VxRange groups;             /* the strip's rows of groups that are still to compare */
    uint64_t *sums;
} Level;

typedef struct Strip {
    SsimuHalve *halve;
    SsimuXyb *to_xyb;
    SsimuCompare *compare;
    LightReader readers[VX_NB_SIDES];
    Level levels[SSIMU_MAX_SCALES];
    int nb_levels;
    float *zeros;
} Strip;

static VxRing take_ring(VxArena *arena, const SsimuScale *scale, int nb_rows)
{
    return vx_ring_take(arena, scale->width, scale->height, sizeof(float), nb_rows,
                        VX_MIRROR_REPEAT_HIGH);
}

static void take_level(Level *level, VxArena *arena, const SsimuScale *scale)
{
    level->scale = *scale;
    for (int side = 0; side < VX_NB_SIDES; side++) {
        for (int i = 0; i < SSIMU_CHANNELS; i++) {
            level->rgb[side][i] = take_ring(arena, scale, 2);
            if (scale->norms[i])
                level->xyb[side][i] = take_ring(arena, scale, RING_ROWS);
        }
    }
}

static void take_strip(Strip *strip, VxArena *arena, const VxPass *pass)
{
    const SsimuPass *ssimu = pass->priv;
    const unsigned cpu_flags = pass->setup->cpu_flags;

    *strip = (Strip){
        .halve = VX_SELECT(cpu_flags, vx_ssimu_halve),
        .to_xyb = VX_SELECT(cpu_flags, vx_ssimu_xyb),
        .compare = VX_SELECT(cpu_flags, vx_ssimu_compare),
        .nb_levels = ssimu->nb_scales,
        .zeros = vx_row_take(arena, pass->setup->width, sizeof(float)),
    };
    for (int side = 0; side < VX_NB_SIDES; side++)
        strip->readers[side] = vx_light_reader_take(arena, pass->setup, &ssimu->sources[side]);
    for (int i = 0; i < strip->nb_levels; i++)
        take_level(&strip->levels[i], arena, &ssimu->scales[i]);
}

size_t vx_ssimu_cpu_scratch(const VxPass *pass)
{
    VxArena arena = { 0 };
    Strip strip;

    take_strip(&strip, &arena, pass);
    return arena.used;
}

/* Each scale's groups are shared out by themselves, and a scale needs the rows of the next too. */
static void choose_rows(Strip *strip, const VxTask *task)
{
    VxRange for_next = { 0 };

    for (int i = strip->nb_levels - 1; i >= 0; i--) {
        Level *level = &strip->levels[i];
        const SsimuScale *scale = &level->scale;
        const bool is_weighed = scale->norms[0] | scale->norms[1] | scale->norms[2];
        const int nb_groups = is_weighed ? vx_ceil_div(scale->height, SSIMU_GROUP) : 0;
        const VxRange groups = level->groups = vx_task_rows(task, vx_range(0, nb_groups));
        const VxRange own = vx_range(SSIMU_GROUP * groups.begin, SSIMU_GROUP * groups.end);

        level->xyb_rows = vx_range_grow(own, SSIMU_RADIUS);
        level->rgb_rows = vx_range_clip(vx_range_hull(level->xyb_rows, for_next), scale->height);
        level->sums = task->sums + (ptrdiff_t)i * SSIMU_SCALE_SUMS;
        for_next = vx_range(2 * level->rgb_rows.begin, 2 * level->rgb_rows.end);
    }
}

static void find_rows(float **rows, const VxRing *rings, int y)
{
    for (int i = 0; i < SSIMU_CHANNELS; i++)
        rows[i] = rings[i].data ? vx_ring_row(&rings[i], y) : NULL;
}

static void convert_row(const Strip *strip, const Level *level, int side, int y)
{
    const int width = level->scale.width;
    float *rgb[VX_MAX_PLANES], *xyb[SSIMU_CHANNELS];

    find_rows(rgb, level->rgb[side], y);
    find_rows(xyb, level->xyb[side], y);
    strip->to_xyb(xyb, rgb, width);
    for (int i = 0; i < SSIMU_CHANNELS; i++) {
        if (!xyb[i])
            continue;
        memset(xyb[i] - SSIMU_RADIUS, 0, SSIMU_RADIUS * sizeof(float));
        memset(xyb[i] + width, 0, SSIMU_RADIUS * sizeof(float));
    }
}

static void compare_groups(const Strip *strip, const Level *level, int channel, int top)
{
    const SsimuScale *scale = &level->scale;
    SsimuGroups groups = {
        .width = scale->width,
        .height = vx_min(scale->height - top, SSIMU_GROUP),
        .norms = scale->norms[channel],
    };

    for (int side = 0; side < VX_NB_SIDES; side++)
        for (int i = 0, y = top - SSIMU_RADIUS; i < SSIMU_WINDOW; i++, y++)
            groups.rows[side][i] = y >= 0 && y < scale->height
                                       ? vx_ring_row(&level->xyb[side][channel], y)
                                       : strip->zeros;
    strip->compare(level->sums + (ptrdiff_t)channel * SSIMU_BAND_SUMS, &groups);
}

static void use_row(const Strip *strip, Level *level, int y)
{
    const bool is_last = y == level->scale.height - 1;

    for (int side = 0; side < VX_NB_SIDES; side++)
        convert_row(strip, level, side, y);
    for (; vx_range_length(level->groups); level->groups.begin++) {
        const int top = SSIMU_GROUP * level->groups.begin;

        if (!is_last && y < top + SSIMU_GROUP + SSIMU_RADIUS - 1)
            break;
        for (int channel = 0; channel < SSIMU_CHANNELS; channel++)
            if (level->scale.norms[channel])
                compare_groups(strip, level, channel, top);
    }
}

/* Makes the next scale's row y. At an odd edge the last column is repeated, as the ring does rows.
 */
static void halve_rows(const Strip *strip, const Level *level, int y)
{
    const Level *next = level + 1;
    const int width = level->scale.width;

    for (int side = 0; side < VX_NB_SIDES; side++) {
        for (int i = 0; i < VX_MAX_PLANES; i++) {
            float *upper = vx_ring_row(&level->rgb[side][i], 2 * y);
            float *lower = vx_ring_row(&level->rgb[side][i], 2 * y + 1);

            upper[width] = upper[width - 1];
            lower[width] = lower[width - 1];
            strip->halve(vx_ring_row(&next->rgb[side][i], y), upper, lower, next->scale.width);
        }
    }
}

static void hand_down(Strip *strip, int y)
{
    const Level *last = &strip->levels[strip->nb_levels - 1];

    for (Level *level = strip->levels;; level++, y /= 2) {
        const bool ends_pair = y % 2 || y == level->scale.height - 1;

        if (vx_range_has(level->xyb_rows, y))
            use_row(strip, level, y);
        if (level == last || !ends_pair || !vx_range_has(level[1].rgb_rows, y / 2))
            return;
        halve_rows(strip, level, y / 2);
    }
}

void vx_ssimu_run_cpu(const VxPass *pass, const VxTask *task)
{
    const VxPlane *const pictures[VX_NB_SIDES] = { task->ref, task->dis };
    VxArena arena = { task->scratch, 0 };
    Strip strip;
    const Level *first = strip.levels;

    take_strip(&strip, &arena, pass);
    choose_rows(&strip, task);
    memset(strip.zeros - SSIMU_RADIUS, 0, (pass->setup->width + 2 * SSIMU_RADIUS) * sizeof(float));
    for (int y = first->rgb_rows.begin; y < first->rgb_rows.end; y++) {
        for (int side = 0; side < VX_NB_SIDES; side++) {
            float *rgb[VX_MAX_PLANES];

            find_rows(rgb, first->rgb[side], y);
            vx_light_read_row(&strip.readers[side], rgb, pictures[side], y);
        }
        hand_down(&strip, y);
    }
}
