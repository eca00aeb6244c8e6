/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scaler on the GPU. A thread takes a few rows of its columns. */

#include "kernels/cuda/reader.cuh"
#include "kernels/scale/scale.h"

KERNEL(scale_rows, ScaleKernelArgs, SCALE_THREADS, 8)
{
    const VxPlane &from = args.from.frame[blockIdx.z], &to = args.to.frame[blockIdx.z];
    const int x = blockIdx.x * SCALE_THREADS + threadIdx.x, top = blockIdx.y * SCALE_THREAD_ROWS;
    int sums[SCALE_THREAD_ROWS] = {};

    if (x >= args.axis.length)
        return;
    for (int k = 0, left = args.axis.table[x]; k < args.axis.nb_pairs; k++, left += 2) {
        const int32_t pair = scale_pair(&args.axis, x, k);
        const int right = min(left + 1, args.axis.source_length - 1);

#pragma unroll
        for (int i = 0; i < SCALE_THREAD_ROWS; i++) {
            const uint8_t *row = plane_row<uint8_t>(from, min(top + i, to.height - 1));

            sums[i] += scale_weigh(pair, (int)vx_plane_scaled(&from, row + left * from.step),
                                   (int)vx_plane_scaled(&from, row + right * from.step));
        }
    }
#pragma unroll
    for (int i = 0; i < SCALE_THREAD_ROWS; i++)
        if (top + i < to.height)
            plane_row<int16_t>(to, top + i)[x] = (int16_t)scale_finish_row(sums[i]);
}

/* The engine has allocated both planes, so their rows are aligned and padded. */
KERNEL(scale_columns, ScaleKernelArgs, SCALE_THREADS, 8)
{
    const VxPlane &from = args.from.frame[blockIdx.z], &to = args.to.frame[blockIdx.z];
    const int group = blockIdx.x * SCALE_THREADS + threadIdx.x,
              top = blockIdx.y * SCALE_THREAD_ROWS;

    if (group * SCALE_THREAD_COLUMNS >= from.width)
        return;
    for (int y = top; y < min(top + SCALE_THREAD_ROWS, args.axis.length); y++) {
        const int start = scale_rounding(args.depth, args.axis.nb_pairs);
        int4 sum = { start, start, start, start };

        for (int k = 0, row = args.axis.table[y]; k < args.axis.nb_pairs; k++, row += 2) {
            const int32_t pair = scale_pair(&args.axis, y, k);
            const short4 a = plane_row<short4>(from, row)[group];
            const short4 b = plane_row<short4>(from, min(row + 1, from.height - 1))[group];

            sum.x += scale_weigh_column(pair, a.x, b.x, args.depth);
            sum.y += scale_weigh_column(pair, a.y, b.y, args.depth);
            sum.z += scale_weigh_column(pair, a.z, b.z, args.depth);
            sum.w += scale_weigh_column(pair, a.w, b.w, args.depth);
        }

        const ushort4 out = make_ushort4(scale_finish_column(sum.x), scale_finish_column(sum.y),
                                         scale_finish_column(sum.z), scale_finish_column(sum.w));

        if (args.depth == 8)
            plane_row<uchar4>(to, y)[group] =
                make_uchar4(out.x >> 8, out.y >> 8, out.z >> 8, out.w >> 8);
        else
            plane_row<ushort4>(to, y)[group] = out;
    }
}
