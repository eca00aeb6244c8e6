/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSIMULACRA2's planes and launches on the GPU. */

#include <string.h>

#include "kernels/ssimulacra2/ssimulacra2_pass.h"

#define PITCH_FLOATS 32 /* a warp's load then touches as few cache lines as it can */

/* Takes the channels whose entry in `wanted` is not 0. */
static SsimuPlanes take_planes(VxArena *arena, const SsimuScale *scale, const unsigned *wanted)
{
    SsimuPlanes planes = { .pitch = (int)vx_align(scale->width, PITCH_FLOATS) };

    for (int side = 0; side < VX_NB_SIDES; side++)
        for (int i = 0; i < SSIMU_CHANNELS; i++)
            if (wanted[i])
                planes.data[side][i] =
                    vx_arena_take(arena, sizeof(float) * planes.pitch * scale->height);
    return planes;
}

/*
 * Lays out one frame's planes, and returns their bytes. A scale is compared before the next is
 * written, so all scales have their XYB in one place.
 */
static size_t lay_out(SsimuScaleArgs *args, const SsimuPass *ssimu, uint8_t *scratch)
{
    static const unsigned all[SSIMU_CHANNELS] = { 1, 1, 1 };
    VxArena arena = { scratch, 0 };
    size_t size = 0;

    for (int i = 0; i < ssimu->nb_scales; i++) {
        args[i] = (SsimuScaleArgs){ .scale = ssimu->scales[i], .first_sum = i * SSIMU_SCALE_SUMS };
        if (i)
            args[i - 1].next_rgb = args[i].rgb = take_planes(&arena, &args[i].scale, all);
    }
    for (int i = 0; i < ssimu->nb_scales; i++) {
        VxArena rest = arena;

        args[i].xyb = take_planes(&rest, &args[i].scale, args[i].scale.norms);
        size = rest.used > size ? rest.used : size;
    }
    return size;
}

size_t vx_ssimu_cuda_scratch(const VxPass *pass)
{
    SsimuScaleArgs args[SSIMU_MAX_SCALES];

    return lay_out(args, pass->priv, NULL);
}

static int run_scale(const VxBatch *batch, const SsimuScaleArgs *args, const SsimuInputArgs *input)
{
    const SsimuScale *scale = &args->scale;
    const VxLaunch write = {
        .kernel = input ? SSIMU_KERNEL_INPUT : SSIMU_KERNEL_SCALE,
        .blocks_x = VX_NB_SIDES * vx_ceil_div(scale->width, 2 * SSIMU_QUAD_COLUMNS),
        .blocks_y = vx_ceil_div(scale->height, 2 * SSIMU_QUAD_ROWS),
        .threads = SSIMU_THREADS,
        .args = input ? (const void *)input : args,
    };
    const VxLaunch compare = {
        .kernel = SSIMU_KERNEL_COMPARE,
        .blocks_x = SSIMU_CHANNELS * vx_ceil_div(scale->width, SSIMU_TILE_WIDTH),
        .blocks_y = vx_ceil_div(scale->height, SSIMU_TILE_HEIGHT),
        .threads = SSIMU_THREADS,
        .args = args,
    };
    const int ret = batch->launch(batch, &write);

    return ret < 0 ? ret : batch->launch(batch, &compare);
}

int vx_ssimu_run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const SsimuPass *ssimu = pass->priv;
    SsimuScaleArgs args[SSIMU_MAX_SCALES];
    const size_t size = lay_out(args, ssimu, batch->scratch);
    SsimuInputArgs input;
    int ret = 0;

    for (int i = 0; i < ssimu->nb_scales; i++) {
        args[i].frame_stride = size / sizeof(float);
        args[i].sums = batch->sums;
    }
    input.first = args[0];
    memcpy(input.sources, ssimu->sources, sizeof(input.sources));
    memcpy(input.planes[0], batch->ref, sizeof(batch->ref));
    memcpy(input.planes[1], batch->dis, sizeof(batch->dis));
    for (int i = 0; i < ssimu->nb_scales && ret >= 0; i++)
        ret = run_scale(batch, &args[i], i ? NULL : &input);
    return ret;
}
