/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion of range and matrix on the GPU. A thread takes a few rows of four columns. */

#include "kernels/convert/convert.h"
#include "kernels/cuda/reader.cuh"

static_assert(CONVERT_THREAD_COLUMNS == 4, "a thread stores one uchar4 or ushort4 in each row");

/* Adds what another plane gives to the sums of columns x to x + 3, where x is a multiple of 4. */
static __device__ __forceinline__ void add_other(int *sums, const VxPlane &plane, int weight, int x,
                                                 int y, int log2_w)
{
    int term = 0;

#pragma unroll
    for (int i = 0; i < CONVERT_THREAD_COLUMNS; i++) {
        if (!(i & ((1 << log2_w) - 1)))
            term = convert_weigh(
                weight, vx_plane_sample(&plane, min((x + i) >> log2_w, plane.width - 1), y));
        sums[i] += term;
    }
}

/* The engine has allocated the new plane, so its rows are aligned and padded. */
template <int BYTES>
static __device__ __forceinline__ void convert_rows(const ConvertKernelArgs &args, int group,
                                                    int top)
{
    const VxPlane &own = args.own.frame[blockIdx.z], &to = args.to.frame[blockIdx.z];
    const int x = group * CONVERT_THREAD_COLUMNS;
    const Reader<BYTES, CONVERT_THREAD_COLUMNS> reader(own, x, VX_MIRROR_PLAIN);
    int bases[CONVERT_THREAD_COLUMNS] = {};

    for (int y = top; y < min(top + CONVERT_THREAD_ROWS, own.height); y++) {
        const auto row = reader.template read<false>(y);
        unsigned out[CONVERT_THREAD_COLUMNS];

        /* `top` is a multiple of any vertical subsampling, so the first row comes here too. */
        if (!(y & ((1 << args.log2_h) - 1))) {
#pragma unroll
            for (int &base : bases)
                base = args.weights.offset;
#pragma unroll
            for (int k = 0; k < 2; k++)
                if (k < args.nb_others)
                    add_other(bases, args.others[k].frame[blockIdx.z], args.weights.others[k], x,
                              y >> args.log2_h, args.log2_w);
        }
#pragma unroll
        for (int i = 0; i < CONVERT_THREAD_COLUMNS; i++)
            out[i] = convert_finish(bases[i] + convert_weigh(args.weights.own, row.scaled(i)));

        if (args.depth == 8)
            plane_row<uchar4>(to, y)[group] =
                make_uchar4(out[0] >> 8, out[1] >> 8, out[2] >> 8, out[3] >> 8);
        else
            plane_row<ushort4>(to, y)[group] = make_ushort4(out[0], out[1], out[2], out[3]);
    }
}

KERNEL(convert, ConvertKernelArgs, CONVERT_THREADS, 8)
{
    const VxPlane &own = args.own.frame[blockIdx.z];
    const int group = blockIdx.x * CONVERT_THREADS + threadIdx.x,
              top = blockIdx.y * CONVERT_THREAD_ROWS;

    if (group * CONVERT_THREAD_COLUMNS >= own.width)
        return;
    if (own.bytes == 1)
        convert_rows<1>(args, group, top);
    else
        convert_rows<2>(args, group, top);
}
