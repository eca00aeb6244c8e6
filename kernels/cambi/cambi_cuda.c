/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI's launches. The two pictures use the same scratch memory in turn. */

#include "kernels/cambi/cambi_pass.h"

enum { KERNEL_MASK, KERNEL_FILTER, KERNEL_RATE, KERNEL_POOL };

const char *const vx_cambi_cuda_kernels[] = { "cambi_mask", "cambi_filter", "cambi_rate",
                                              "cambi_pool" };

static size_t take(VxArena *arena, size_t size)
{
    const size_t place = arena->used;

    vx_arena_take(arena, size);
    return place;
}

static void lay_out(CambiKernelArgs *args, const CambiPass *cambi, int picture)
{
    const CambiScale *scale = cambi->pictures[picture].scales;
    VxArena arena = { 0 };

    args->setup = cambi->setup;
    args->geometry = cambi->pictures[picture];
    args->lengths = take(&arena, CAMBI_SCALES * sizeof(int));
    args->masked = take(&arena, sizeof(uint16_t) * scale->width * scale->height);
    args->first_tiles[0] = 0;
    for (int i = 0; i < CAMBI_SCALES; i++, scale++) {
        args->filtered[i] = take(&arena, sizeof(uint16_t) * scale->width * scale->height);
        args->lists[i] = take(&arena, sizeof(float) * scale->width * scale->height);
        args->first_tiles[i + 1] =
            args->first_tiles[i] +
            vx_ceil_div(scale->width, CAMBI_TILE) * vx_ceil_div(scale->height, CAMBI_TILE);
    }
    args->frame_size = arena.used;
}

size_t vx_cambi_cuda_scratch(const VxPass *pass)
{
    const CambiPass *cambi = pass->priv;
    CambiKernelArgs args;
    size_t size = 0;

    for (int i = 0; i < cambi->nb_pictures; i++) {
        lay_out(&args, cambi, i);
        size = args.frame_size > size ? args.frame_size : size;
    }
    return size;
}

static int launch_picture(const VxBatch *batch, CambiKernelArgs *args)
{
    const CambiGeometry *geometry = &args->geometry;
    const int warps = CAMBI_THREADS / VX_WARP;
    int ret = batch->launch(
        batch, &(VxLaunch){ KERNEL_MASK, vx_ceil_div(geometry->width, warps * CAMBI_MASK_COLUMNS),
                            vx_ceil_div(geometry->height, CAMBI_MASK_ROWS), CAMBI_THREADS, args });

    for (args->scale = 0; args->scale < CAMBI_SCALES && ret >= 0; args->scale++) {
        const CambiScale *scale = &geometry->scales[args->scale];

        ret =
            batch->launch(batch, &(VxLaunch){ KERNEL_FILTER, vx_ceil_div(scale->width, VX_WARP),
                                              vx_ceil_div(scale->height, warps * CAMBI_FILTER_ROWS),
                                              CAMBI_THREADS, args });
    }
    if (ret >= 0)
        ret = batch->launch(batch, &(VxLaunch){ KERNEL_RATE, args->first_tiles[CAMBI_SCALES], 1,
                                                CAMBI_THREADS, args });
    return ret < 0 ? ret
                   : batch->launch(batch, &(VxLaunch){ KERNEL_POOL, CAMBI_SCALES, 1,
                                                       CAMBI_POOL_THREADS, args });
}

int vx_cambi_run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const CambiPass *cambi = pass->priv;
    CambiKernelArgs args = { .sums = batch->sums,
                             .tables = batch->constants,
                             .scratch = batch->scratch };
    int ret = 0;

    for (int picture = 0; picture < cambi->nb_pictures && ret >= 0; picture++) {
        args.picture = picture == CAMBI_DISTORTED ? batch->dis[0] : batch->ref[0];
        lay_out(&args, cambi, picture);
        ret = launch_picture(batch, &args);
        for (int i = 0; i < batch->nb_frames; i++)
            args.sums.frame[i] += CAMBI_SCALES;
    }
    return ret;
}
