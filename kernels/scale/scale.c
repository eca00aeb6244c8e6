/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scaler: the order of work on each backend. */

#include "kernels/scale/scale.h"

#include <stdlib.h>

#include "kernels/strip.h"

#define LEAST_STRIP_ROWS 64

/* pass->tables holds the tables of both axes. */
typedef struct ScalePass {
    ScaleAxis x, y;
    int depth; /* of the result */
    VxFetchRow *fetch_row;
    ScaleRow *scale_row;
    ScaleColumns *scale_columns;
} ScalePass;

typedef struct Rows {
    uint16_t *source;
    VxRing scaled;
    const int16_t **window;
} Rows;

static Rows take_rows(const ScalePass *scale, VxArena *arena)
{
    const int nb_taps = 2 * scale->y.nb_pairs;
    Rows rows;

    rows.source = vx_row_take(arena, scale->x.source_length, sizeof(*rows.source));
    rows.scaled = vx_ring_take(arena, scale->x.length, scale->y.source_length, sizeof(int16_t),
                               1 << (32 - __builtin_clz(nb_taps - 1)), VX_MIRROR_REPEAT_BOTH);
    rows.window = vx_arena_take(arena, nb_taps * sizeof(*rows.window));
    return rows;
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const ScalePass *scale = pass->priv;
    const VxRange strip = vx_task_rows(task, vx_range(0, scale->y.length));
    const int nb_taps = 2 * scale->y.nb_pairs;
    VxArena arena = { task->scratch, 0 };
    const Rows rows = take_rows(scale, &arena);
    VxPlane source = *task->unscaled;
    int next = 0;

    source.width = scale->x.source_length; /* with the chroma sample past an odd edge */
    for (int y = strip.begin; y < strip.end; y++) {
        const int first = scale->y.table[y], end = vx_min(first + nb_taps, scale->y.source_length);

        for (next = vx_max(next, first); next < end; next++) {
            scale->fetch_row(rows.source, &source, next);
            scale->scale_row(vx_ring_row(&rows.scaled, next), rows.source, &scale->x);
        }
        for (int k = 0; k < nb_taps; k++)
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): this arena has a base */
            rows.window[k] = vx_ring_row(&rows.scaled, first + k);
        scale->scale_columns((uint8_t *)task->scaled->data + y * task->scaled->pitch, rows.window,
                             &scale->y, y, scale->x.length, scale->depth);
    }
}

static const char *const cuda_kernels[] = { "scale_rows", "scale_columns" };

static void take_planes(VxBatchPlanes *planes, const ScalePass *scale, VxArena *arena,
                        int nb_frames)
{
    vx_batch_take_planes(planes, arena, nb_frames, scale->x.length, scale->y.source_length,
                         sizeof(int16_t));
}

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const ScalePass *scale = pass->priv;
    VxArena arena = { batch->scratch, 0 };
    ScaleKernelArgs args = { .from = batch->unscaled, .axis = scale->x, .depth = scale->depth };
    VxLaunch launch = {
        .blocks_x = vx_ceil_div(scale->x.length, SCALE_THREADS),
        .blocks_y = vx_ceil_div(scale->y.source_length, SCALE_THREAD_ROWS),
        .threads = SCALE_THREADS,
        .args = &args,
    };
    int ret;

    args.axis.table = batch->constants;
    take_planes(&args.to, scale, &arena, batch->nb_frames);
    if ((ret = batch->launch(batch, &launch)) < 0)
        return ret;

    args.from = args.to;
    args.to = batch->scaled;
    args.axis = scale->y;
    args.axis.table = (const int32_t *)batch->constants + (scale->y.table - scale->x.table);
    launch.kernel++;
    launch.blocks_x = vx_ceil_div(scale->x.length, SCALE_THREADS * SCALE_THREAD_COLUMNS);
    launch.blocks_y = vx_ceil_div(scale->y.length, SCALE_THREAD_ROWS);
    return batch->launch(batch, &launch);
}

int vx_scale_init(VxPass *pass, ScaleMethod method, const VxPlane *from, const VxPlane *to,
                  VxError *error)
{
    ScalePass *scale = pass->priv;
    const size_t x_size = vx_scale_axis_init(&scale->x, method, from->width, to->width);
    const size_t y_size = vx_scale_axis_init(&scale->y, method, from->height, to->height);
    VxArena cpu = { 0 }, cuda = { 0 };
    VxBatchPlanes planes;
    int32_t *tables;

    if (!(pass->tables = malloc(x_size + y_size + VX_ALIGNMENT)))
        return vx_fail_memory(error);
    tables = (int32_t *)((uint8_t *)pass->tables + -(uintptr_t)pass->tables % VX_ALIGNMENT);
    vx_scale_axis_fill(&scale->x, method, SCALE_ROW_BITS, tables);
    vx_scale_axis_fill(&scale->y, method, SCALE_COLUMN_BITS, tables + x_size / sizeof(int32_t));
    scale->depth = __builtin_popcount(to->mask);
    scale->fetch_row = VX_SELECT(pass->setup->cpu_flags, vx_fetch_row);
    scale->scale_row = VX_SELECT(pass->setup->cpu_flags, vx_scale_row);
    scale->scale_columns = VX_SELECT(pass->setup->cpu_flags, vx_scale_columns);
    take_rows(scale, &cpu);
    take_planes(&planes, scale, &cuda, 1);

    pass->max_strips = vx_ceil_div(to->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = cuda.used;
    pass->cuda_constants = tables;
    pass->cuda_constants_size = x_size + y_size;
    return 0;
}

const VxFeature vx_scale = {
    .name = "scale",
    .pass_size = sizeof(ScalePass),
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "scale",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
};
