/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion of range and matrix: the order of work on each backend. */

#include "kernels/convert/convert.h"

#include "kernels/strip.h"

#define LEAST_STRIP_ROWS 64

typedef struct ConvertPass {
    ConvertWeights weights;
    int plane, width, height;
    int others[2], nb_others; /* the other planes that have a weight */
    int log2_w, log2_h;       /* by which those are smaller */
    VxFetchRow *fetch_row;
    ConvertWiden *widen;
    ConvertRow *convert_row;
} ConvertPass;

typedef struct Rows {
    uint16_t *own, *others[2], *narrow[2];
} Rows;

static Rows take_rows(const ConvertPass *convert, VxArena *arena)
{
    Rows rows = { .own = vx_row_take(arena, convert->width, sizeof(uint16_t)) };

    for (int i = 0; i < 2; i++) {
        rows.others[i] = vx_row_take(arena, convert->width, sizeof(uint16_t));
        rows.narrow[i] = vx_row_take(arena, convert->width, sizeof(uint16_t));
    }
    return rows;
}

/* Views leave out the chroma samples past an odd edge, and this one has them. */
static VxPlane whole_plane(const ConvertPass *convert, VxPlane view, bool is_other)
{
    view.width = vx_ceil_div(convert->width, is_other ? 1 << convert->log2_w : 1);
    view.height = vx_ceil_div(convert->height, is_other ? 1 << convert->log2_h : 1);
    return view;
}

/* Gives a row of another plane the new plane's width, which takes up to two doublings. */
static void fetch_other(const ConvertPass *convert, const Rows *rows, int index,
                        const VxPlane *view, int y)
{
    const VxPlane plane = whole_plane(convert, *view, true);
    uint16_t *const steps[] = { rows->others[index], rows->narrow[0], rows->narrow[1] };

    convert->fetch_row(steps[convert->log2_w], &plane, y);
    for (int i = convert->log2_w; i > 0; i--)
        convert->widen(steps[i - 1], steps[i], vx_ceil_div(convert->width, 1 << i));
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const ConvertPass *convert = pass->priv;
    const VxRange strip = vx_task_rows(task, vx_range(0, convert->height));
    const VxPlane own = whole_plane(convert, task->ref[convert->plane], false);
    VxArena arena = { task->scratch, 0 };
    const Rows rows = take_rows(convert, &arena);
    const uint16_t *inputs[] = { rows.own, rows.own, rows.own }; /* any row suits a weight of 0 */

    for (int i = 0; i < convert->nb_others; i++)
        inputs[1 + i] = rows.others[i];
    for (int y = strip.begin; y < strip.end; y++) {
        const bool has_new_others = y == strip.begin || y % (1 << convert->log2_h) == 0;

        convert->fetch_row(rows.own, &own, y);
        for (int i = 0; has_new_others && i < convert->nb_others; i++)
            fetch_other(convert, &rows, i, &task->ref[convert->others[i]], y >> convert->log2_h);
        convert->convert_row((uint8_t *)task->scaled->data + y * task->scaled->pitch, inputs,
                             &convert->weights, convert->width, pass->setup->depth);
    }
}

static const char *const cuda_kernels[] = { "convert" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const ConvertPass *convert = pass->priv;
    ConvertKernelArgs args = {
        .to = batch->scaled,
        .weights = convert->weights,
        .nb_others = convert->nb_others,
        .log2_w = convert->log2_w,
        .log2_h = convert->log2_h,
        .depth = pass->setup->depth,
    };
    const VxLaunch launch = {
        .blocks_x = vx_ceil_div(convert->width, CONVERT_THREADS * CONVERT_THREAD_COLUMNS),
        .blocks_y = vx_ceil_div(convert->height, CONVERT_THREAD_ROWS),
        .threads = CONVERT_THREADS,
        .args = &args,
    };

    for (int i = 0; i < batch->nb_frames; i++) {
        args.own.frame[i] = whole_plane(convert, batch->ref[convert->plane].frame[i], false);
        for (int k = 0; k < convert->nb_others; k++)
            args.others[k].frame[i] =
                whole_plane(convert, batch->ref[convert->others[k]].frame[i], true);
    }
    return batch->launch(batch, &launch);
}

void vx_convert_init(VxPass *pass, const ConvertSpec *spec)
{
    const unsigned flags = pass->setup->cpu_flags;
    ConvertPass *convert = pass->priv;
    VxArena arena = { 0 };

    *convert = (ConvertPass){
        .weights = vx_convert_weights(spec, pass->setup->depth),
        .plane = spec->plane,
        .width = spec->width,
        .height = spec->height,
        .others = { spec->plane == 1 ? 2 : 1, 2 },
        .log2_w = spec->plane ? 0 : spec->log2_chroma_w,
        .log2_h = spec->plane ? 0 : spec->log2_chroma_h,
        .fetch_row = VX_SELECT(flags, vx_fetch_row),
        .widen = VX_SELECT(flags, vx_convert_widen),
        .convert_row = VX_SELECT(flags, vx_convert_row),
    };
    if (convert->weights.others[0] || convert->weights.others[1])
        convert->nb_others = spec->plane ? 1 : 2;
    take_rows(convert, &arena);

    pass->nb_planes = convert->nb_others || spec->plane ? VX_MAX_PLANES : 1;
    pass->max_strips = vx_ceil_div(spec->height, LEAST_STRIP_ROWS);
    pass->cpu_scratch = arena.used;
}

const VxFeature vx_convert = {
    .name = "convert",
    .pass_size = sizeof(ConvertPass),
    .run_cpu = run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "convert",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
};
