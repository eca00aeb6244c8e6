/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion of range and matrix: the order of work on each backend. */

#include "kernels/convert/convert.h"

#include "kernels/strip.h"

#define LEAST_STRIP_ROWS 64

typedef struct ConvertPass {
    ConvertSpec spec;
    ConvertFormula formula;
    int sources[CONVERT_TERMS], nb_sources; /* the planes that have a weight */
    int log2_w, log2_h;                     /* by which all but the first of those are smaller */
    VxFetchRow *fetch_row;
    ConvertWiden *widen;
    ConvertRow *convert_row;
} ConvertPass;

typedef struct Rows {
    uint16_t *sources[CONVERT_TERMS];
    uint16_t *spare[CONVERT_TERMS]; /* for narrow rows, and then for RGB */
} Rows;

static Rows take_rows(const ConvertPass *convert, VxArena *arena)
{
    Rows rows;

    for (int i = 0; i < CONVERT_TERMS; i++) {
        rows.sources[i] = vx_row_take(arena, convert->spec.width, sizeof(uint16_t));
        rows.spare[i] = vx_row_take(arena, convert->spec.width, sizeof(uint16_t));
    }
    return rows;
}

/*
 * Returns a source's view, with the chroma samples past an odd edge. For a chroma plane, luma is
 * thinned out to the first sample of each block.
 */
static VxPlane view_source(const ConvertPass *convert, int index, VxPlane view)
{
    const ConvertSpec *spec = &convert->spec;

    view.width = vx_ceil_div(spec->width, index ? 1 << convert->log2_w : 1);
    view.height = vx_ceil_div(spec->height, index ? 1 << convert->log2_h : 1);
    if (spec->plane && !convert->sources[index]) {
        view.step = (uint8_t)(view.step << spec->log2_chroma_w);
        view.pitch *= 1 << spec->log2_chroma_h;
    }
    return view;
}

/* Gives a source's row the new plane's width, which takes up to two doublings. */
static void fetch_source(const ConvertPass *convert, const Rows *rows, const VxTask *task,
                         int index, int y)
{
    const VxPlane plane = view_source(convert, index, task->ref[convert->sources[index]]);
    uint16_t *const steps[] = { rows->sources[index], rows->spare[0], rows->spare[1] };
    const int doublings = index ? convert->log2_w : 0;

    convert->fetch_row(steps[doublings], &plane, y);
    for (int i = doublings; i > 0; i--)
        convert->widen(steps[i - 1], steps[i], vx_ceil_div(convert->spec.width, 1 << i));
}

static void run_cpu(const VxPass *pass, const VxTask *task)
{
    const ConvertPass *convert = pass->priv;
    const ConvertFormula *formula = &convert->formula;
    const int width = convert->spec.width;
    const VxRange strip = vx_task_rows(task, vx_range(0, convert->spec.height));
    VxArena arena = { task->scratch, 0 };
    const Rows rows = take_rows(convert, &arena);
    const uint16_t *yuv[CONVERT_TERMS], *rgb[CONVERT_TERMS];

    for (int i = 0; i < CONVERT_TERMS; i++) {
        yuv[i] = rows.sources[i < convert->nb_sources ? i : 0]; /* any row suits a weight of 0 */
        rgb[i] = rows.spare[i];
    }
    for (int y = strip.begin; y < strip.end; y++) {
        const bool has_new_others = y == strip.begin || y % (1 << convert->log2_h) == 0;

        fetch_source(convert, &rows, task, 0, y);
        for (int i = 1; has_new_others && i < convert->nb_sources; i++)
            fetch_source(convert, &rows, task, i, y >> convert->log2_h);
        for (int i = 0; formula->is_clipped && i < CONVERT_TERMS; i++)
            convert->convert_row(rows.spare[i], yuv, &formula->to_rgb[i], width, 16);
        convert->convert_row((uint8_t *)task->scaled->data + y * task->scaled->pitch,
                             formula->is_clipped ? rgb : yuv, &formula->last, width,
                             pass->setup->depth);
    }
}

static const char *const cuda_kernels[] = { "convert" };

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const ConvertPass *convert = pass->priv;
    ConvertKernelArgs args = {
        .to = batch->scaled,
        .formula = convert->formula,
        .nb_sources = convert->nb_sources,
        .log2_w = convert->log2_w,
        .log2_h = convert->log2_h,
        .depth = pass->setup->depth,
    };
    const VxLaunch launch = {
        .blocks_x = vx_ceil_div(convert->spec.width, CONVERT_THREADS * CONVERT_THREAD_COLUMNS),
        .blocks_y = vx_ceil_div(convert->spec.height, CONVERT_THREAD_ROWS),
        .threads = CONVERT_THREADS,
        .args = &args,
    };

    for (int k = 0; k < convert->nb_sources; k++)
        for (int i = 0; i < batch->nb_frames; i++)
            args.sources[k].frame[i] =
                view_source(convert, k, batch->ref[convert->sources[k]].frame[i]);
    return batch->launch(batch, &launch);
}

void vx_convert_init(VxPass *pass, const ConvertSpec *spec)
{
    /* Unless RGB is clipped, luma has no weight in chroma: grey stays grey under any matrix. */
    static const int orders[VX_MAX_PLANES][CONVERT_TERMS] = { { 0, 1, 2 },
                                                              { 1, 2, 0 },
                                                              { 2, 1, 0 } };
    const int *sources = orders[spec->is_clipped ? 0 : spec->plane];
    const unsigned flags = pass->setup->cpu_flags;
    ConvertPass *convert = pass->priv;
    VxArena arena = { 0 };

    *convert = (ConvertPass){
        .spec = *spec,
        .formula = vx_convert_formula(spec, sources, pass->setup->depth),
        .sources = { sources[0], sources[1], sources[2] },
        .nb_sources = CONVERT_TERMS,
        .log2_w = spec->plane ? 0 : spec->log2_chroma_w,
        .log2_h = spec->plane ? 0 : spec->log2_chroma_h,
        .fetch_row = VX_SELECT(flags, vx_fetch_row),
        .widen = VX_SELECT(flags, vx_convert_widen),
        .convert_row = VX_SELECT(flags, vx_convert_row),
    };
    while (convert->nb_sources > 1 && !convert->formula.last.of[convert->nb_sources - 1])
        convert->nb_sources--;
    take_rows(convert, &arena);

    pass->nb_planes = convert->nb_sources > 1 || spec->plane ? VX_MAX_PLANES : 1;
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
