/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* XPSNR: its blocks, its launches on the GPU, and scores from sums. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/xpsnr/xpsnr_pass.h"

#define LARGEST_OF_SAMPLES (2048 * 1152) /* a larger picture has cells of 2x2 samples */
#define UHD_SAMPLES        (3840 * 2160)
#define HIGH_FRAME_RATE    32   /* from here on, the temporal difference is of the second order */
#define ONE_BLOCK          2048 /* holds any picture that is too small for blocks */
#define LEAST_STRIP_ROWS   128

enum { OUT_FRAME, OUT_CLIP, OUTPUTS_PER_PLANE };

#define FRAME_FLAGS (VX_OUTPUT_TEMPORAL | VX_OUTPUT_UNBOUNDED)

static const VxOutput outputs[] = {
    { "xpsnr_y", NULL, FRAME_FLAGS }, { "xpsnr_y", NULL, VX_OUTPUT_AGGREGATE },
    { "xpsnr_u", NULL, FRAME_FLAGS }, { "xpsnr_u", NULL, VX_OUTPUT_AGGREGATE },
    { "xpsnr_v", NULL, FRAME_FLAGS }, { "xpsnr_v", NULL, VX_OUTPUT_AGGREGATE },
};

enum { KERNEL_ACTIVITY_1, KERNEL_ACTIVITY_2, KERNEL_ERROR };

static const char *const cuda_kernels[] = { "xpsnr_activity_1", "xpsnr_activity_2", "xpsnr_error" };

static int launch_activity(const VxPass *pass, const VxBatch *batch)
{
    const XpsnrPass *xpsnr = pass->priv;
    const XpsnrActivityArgs args = {
        .frames = { batch->ref[0], batch->earlier[0], batch->earlier[1] },
        .sums = batch->sums,
        .grid = xpsnr->grids[0],
        .order = pass->lag,
    };
    const VxLaunch launch = {
        .kernel = xpsnr->cell == 1 ? KERNEL_ACTIVITY_1 : KERNEL_ACTIVITY_2,
        .blocks_x = vx_ceil_div(args.grid.width, xpsnr->cell * XPSNR_THREADS),
        .blocks_y = args.grid.rows,
        .threads = XPSNR_THREADS,
        .args = &args,
    };

    return batch->launch(batch, &launch);
}

static int run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const XpsnrPass *xpsnr = pass->priv;
    XpsnrErrorArgs args = { .sums = batch->sums };
    const VxLaunch launch = {
        .kernel = KERNEL_ERROR,
        .blocks_x = vx_ceil_div(xpsnr->grids->width, XPSNR_THREADS),
        .blocks_y = pass->nb_planes * xpsnr->grids->rows,
        .threads = XPSNR_THREADS,
        .args = &args,
    };
    const int ret = xpsnr->cell ? launch_activity(pass, batch) : 0;

    memcpy(args.ref, batch->ref, sizeof(args.ref));
    memcpy(args.dis, batch->dis, sizeof(args.dis));
    memcpy(args.grids, xpsnr->grids, sizeof(args.grids));
    return ret < 0 ? ret : batch->launch(batch, &launch);
}

static int count_planes(const VxSetup *setup)
{
    return setup->nb_in_colour ? VX_MAX_PLANES : 1;
}

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)values;
    return vx_outputs(0, count_planes(setup) * OUTPUTS_PER_PLANE - 1);
}

static void choose_blocks(XpsnrPass *xpsnr, const VxSetup *setup)
{
    const int samples = setup->width * setup->height;
    const int rounded = 4 * (int)(sqrt(samples) / 90 + 0.5), side = rounded ? rounded : ONE_BLOCK;
    XpsnrGrid grid = {
        .width = setup->width,
        .height = setup->height,
        .block_width = side,
        .block_height = side,
        .columns = vx_ceil_div(setup->width, side),
        .rows = vx_ceil_div(setup->height, side),
    };

    xpsnr->nb_blocks = grid.columns * grid.rows;
    xpsnr->cell = rounded ? 1 + (samples > LARGEST_OF_SAMPLES) : 0;
    xpsnr->grids[0] = grid;
    grid.width = setup->whole_chroma_width;
    grid.height = setup->whole_chroma_height;
    grid.block_width >>= setup->log2_chroma_w;
    grid.block_height >>= setup->log2_chroma_h;
    xpsnr->grids[1] = xpsnr->grids[2] = grid;
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    const VxSetup *setup = pass->setup;
    XpsnrPass *xpsnr = pass->priv;

    if (pass->nb_instances)
        return VX_PASS_UNSUITED;
    if (setup->nb_in_colour == 1)
        return vx_fail(error, "one input is grey; to measure luma alone, convert the other with "
                              "extractplanes=y first");
    if (setup->nb_in_colour && (!setup->whole_chroma_width || !setup->whole_chroma_height))
        return vx_fail(error, "%dx%d is too small to have a chroma sample", setup->width,
                       setup->height);
    choose_blocks(xpsnr, setup);
    if (!(pass->tables = calloc(xpsnr->nb_blocks, sizeof(double))))
        return vx_fail_memory(error);

    pass->nb_planes = count_planes(setup);
    pass->nb_sums = (XPSNR_ERRORS + pass->nb_planes) * xpsnr->nb_blocks;
    pass->lag = pass->video->frame_rate >= HIGH_FRAME_RATE ? 2 : 1;
    pass->whole_chroma = true;
    pass->max_strips = vx_min(vx_ceil_div(setup->height, LEAST_STRIP_ROWS), xpsnr->grids->rows);
    pass->cpu_scratch = vx_xpsnr_cpu_scratch(pass);
    for (int i = 0; i < pass->nb_planes; i++)
        instance->shares[i] = (VxTotal){
            .kind = VX_TOTAL_OF_ROOTS,
            .nb_frames = 1,
            .peak = (1 << setup->depth) - 1,
            .samples = (double)xpsnr->grids[i].width * xpsnr->grids[i].height,
        };
    return 0;
}

/* Returns a plane's weighted squared error, which is a whole number. */
static double weigh_errors(const VxPass *pass, const uint64_t *errors)
{
    const VxSetup *setup = pass->setup;
    const XpsnrPass *xpsnr = pass->priv;
    const double *weights = pass->tables;
    const double share_of_uhd = (double)setup->width * setup->height / UHD_SAMPLES;
    const double typical_activity = sqrt((1 << (2 * setup->depth - 5)) / sqrt(share_of_uhd));
    const int shift = 2 * (16 - setup->depth);
    double sum = 0;

    if (!xpsnr->cell)
        return (double)(errors[0] >> shift);
    for (int i = 0; i < xpsnr->nb_blocks; i++)
        sum += (double)(errors[i] >> shift) * weights[i];
    return floor(typical_activity * sum + 0.5);
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const VxPass *pass = instance->pass;
    const XpsnrPass *xpsnr = pass->priv;
    const uint64_t *sums = vx_history_sums(history, 0);

    if (xpsnr->cell)
        vx_xpsnr_weigh(pass->tables, xpsnr, sums, pass->setup->depth);
    for (int i = 0; i < pass->nb_planes; i++, values += OUTPUTS_PER_PLANE) {
        const double error =
            weigh_errors(pass, sums + (ptrdiff_t)(XPSNR_ERRORS + i) * xpsnr->nb_blocks);
        VxTotal *share = &instance->shares[i];

        values[OUT_FRAME] = vx_total_decibels(share, error);
        vx_total_set_root(share, sqrt(error));
    }
}

const VxFeature vx_xpsnr = {
    .name = "xpsnr",
    .min_size = 1,
    .needs_true_size = true, /* which chooses the kernel */
    .reads_frame_rate = true,
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(XpsnrPass),
    .available = available,
    .join = join,
    .run_cpu = vx_xpsnr_run_cpu,
    .run_cuda = run_cuda,
    .cuda_module = "xpsnr",
    .cuda_kernels = cuda_kernels,
    .nb_cuda_kernels = VX_COUNT(cuda_kernels),
    .finish = finish,
};
