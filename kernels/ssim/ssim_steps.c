/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/ssim/ssim_steps.h"

#include <string.h>

SsimKernels vx_ssim_kernels(unsigned cpu_flags)
{
    return (SsimKernels){
        .fetch_row = VX_SELECT(cpu_flags, vx_fetch_row),
        .accumulate = VX_SELECT(cpu_flags, vx_ssim_accumulate),
        .add_boxes = VX_SELECT(cpu_flags, vx_ssim_add_boxes),
        .halve = VX_SELECT(cpu_flags, vx_ssim_halve),
        .filter = VX_SELECT(cpu_flags, vx_ssim_filter),
        .compare = VX_SELECT(cpu_flags, vx_ssim_compare),
    };
}

SsimBoxes vx_ssim_take_boxes(VxArena *arena, int width)
{
    SsimBoxes boxes;

    boxes.samples = vx_row_take(arena, width, sizeof(uint16_t));
    /* The largest factor, 128, reaches as far as the padding, and vectors run further. */
    boxes.columns = vx_row_take(arena, width + VX_ROW_PADDING, sizeof(int32_t));
    return boxes;
}

void vx_ssim_clear_padding(float *row, int width)
{
    memset(row + width, 0, VX_ROW_PADDING * sizeof(*row));
}

void vx_ssim_reduce_row(const SsimKernels *kernels, SsimBoxes boxes, float *dst,
                        const VxPlane *plane, const SsimReduction *reduction, int y)
{
    memset(boxes.columns, 0, plane->width * sizeof(*boxes.columns));
    for (int k = 0; k < reduction->factor; k++) {
        kernels->fetch_row(boxes.samples, plane,
                           vx_mirror(ssim_box_start(reduction, y) + k, plane->height, SSIM_MIRROR));
        kernels->accumulate(boxes.columns, boxes.samples, plane->width);
    }
    vx_row_mirror(boxes.columns, plane->width, sizeof(*boxes.columns),
                  vx_ceil_div(reduction->factor, 2), SSIM_MIRROR);
    kernels->add_boxes(dst, boxes.columns + ssim_box_start(reduction, 0), reduction);
    vx_ssim_clear_padding(dst, reduction->width);
}

void vx_ssim_take_window(SsimWindow *window, VxArena *arena, int width)
{
    window->width = width;
    window->nb_rows = 0;
    for (int k = 0; k < SSIM_TAPS; k++)
        for (int moment = 0; moment < SSIM_MOMENTS; moment++)
            window->filtered[k].moment[moment] = vx_row_take(arena, width, sizeof(float));
}

void vx_ssim_add_row(const SsimKernels *kernels, SsimWindow *window, const float *ref,
                     const float *dis, uint64_t sums[SSIM_NB_SUMS])
{
    const int count = ssim_positions(window->width);
    const SsimMoments *rows[SSIM_TAPS];

    kernels->filter(&window->filtered[window->nb_rows++ % SSIM_TAPS], ref, dis, count);
    if (window->nb_rows < SSIM_TAPS)
        return;
    for (int k = 0; k < SSIM_TAPS; k++)
        rows[k] = &window->filtered[(window->nb_rows + k) % SSIM_TAPS];
    kernels->compare((int64_t *)sums, rows, count);
}

const char *const vx_ssim_cuda_kernels[] = { "ssim_reduce_8bit", "ssim_reduce_16bit",
                                             "ssim_compare", "ssim_halve" };

void vx_ssim_take_reduced(SsimKernelArgs *args, VxArena *arena, int nb_frames)
{
    const int width = args->reduction.width, height = args->reduction.height;

    vx_batch_take_planes(&args->reduced_ref, arena, nb_frames, width, height, sizeof(float));
    vx_batch_take_planes(&args->reduced_dis, arena, nb_frames, width, height, sizeof(float));
}

int vx_ssim_launch_reduce(const VxBatch *batch, const SsimKernelArgs *args)
{
    const SsimReduction *reduction = &args->reduction;
    const VxLaunch launch = {
        .kernel = vx_batch_is_8bit(&args->ref, &args->dis) ? SSIM_KERNEL_REDUCE_8BIT
                                                           : SSIM_KERNEL_REDUCE_16BIT,
        .blocks_x = 2 * vx_ceil_div(reduction->width, ssim_block_boxes(reduction)),
        .blocks_y = reduction->height,
        .threads = SSIM_REDUCE_THREADS,
        .args = args,
    };

    return batch->launch(batch, &launch);
}

int vx_ssim_launch_compare(const VxBatch *batch, const SsimKernelArgs *args)
{
    const VxLaunch launch = {
        .kernel = SSIM_KERNEL_COMPARE,
        .blocks_x = vx_ceil_div(ssim_positions(args->reduction.width), SSIM_TILE),
        .blocks_y = vx_ceil_div(ssim_positions(args->reduction.height), SSIM_TILE),
        .threads = SSIM_THREADS,
        .args = args,
    };

    return batch->launch(batch, &launch);
}

float vx_ssim_mean(uint64_t sum, const SsimReduction *size)
{
    const double count = (double)ssim_positions(size->width) * ssim_positions(size->height);

    return (float)((double)(int64_t)sum / SSIM_ONE / count);
}

double vx_ssim_decibels(double score, const VxSetup *setup, bool clip)
{
    const double peak = (1 << setup->depth) - 1, pixels = (double)setup->width * setup->height;
    const double top = clip ? ceil(10 * log10(peak * peak / (0.5 / pixels))) : INFINITY;

    if (isnan(score))
        return score;
    return score >= 1 ? top : fmin(-10 * log10(1 - score), top);
}
