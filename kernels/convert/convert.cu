/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The conversion on the GPU. A thread takes a few rows of four columns. */

#include "kernels/convert/convert.h"
#include "kernels/cuda/reader.cuh"

constexpr int COLUMNS = CONVERT_THREAD_COLUMNS;

static_assert(COLUMNS == 4, "a thread stores one uchar4 or ushort4 in each row");

/* Reads another plane's samples for columns x to x + 3, where x is a multiple of 4. */
static __device__ __forceinline__ void read_other(unsigned (&samples)[COLUMNS],
                                                  const VxPlane &plane, int x, int y, int log2_w)
{
    unsigned sample = 0;

#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        if (!(i & ((1 << log2_w) - 1)))
            sample = vx_plane_sample(&plane, min((x + i) >> log2_w, plane.width - 1), y);
        samples[i] = sample;
    }
}

static __device__ __forceinline__ unsigned apply(const ConvertFormula &formula, unsigned a,
                                                 unsigned b, unsigned c)
{
    if (!formula.is_clipped)
        return convert_sample(&formula.last, a, b, c);
    return convert_sample(&formula.last, convert_sample(&formula.to_rgb[0], a, b, c),
                          convert_sample(&formula.to_rgb[1], a, b, c),
                          convert_sample(&formula.to_rgb[2], a, b, c));
}

/* The engine has allocated the new plane, so its rows are aligned and padded. */
template <int BYTES>
static __device__ __forceinline__ void convert_rows(const ConvertKernelArgs &args, int group,
                                                    int top)
{
    const VxPlane &first = args.sources[0].frame[blockIdx.z], &to = args.to.frame[blockIdx.z];
    const int x = group * COLUMNS;
    const Reader<BYTES, COLUMNS> reader(first, x, VX_MIRROR_PLAIN);
    unsigned others[CONVERT_TERMS - 1][COLUMNS] = {};

    for (int y = top; y < min(top + CONVERT_THREAD_ROWS, first.height); y++) {
        const auto row = reader.read(y);
        unsigned out[COLUMNS];

        /* `top` is a multiple of any vertical subsampling, so the first row reads the others. */
#pragma unroll
        for (int k = 1; k < CONVERT_TERMS; k++)
            if (k < args.nb_sources && !(y & ((1 << args.log2_h) - 1)))
                read_other(others[k - 1], args.sources[k].frame[blockIdx.z], x, y >> args.log2_h,
                           args.log2_w);
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            out[i] = apply(args.formula, row.scaled(i), others[0][i], others[1][i]);

        if (args.depth == 8)
            plane_row<uchar4>(to, y)[group] =
                make_uchar4(out[0] >> 8, out[1] >> 8, out[2] >> 8, out[3] >> 8);
        else
            plane_row<ushort4>(to, y)[group] = make_ushort4(out[0], out[1], out[2], out[3]);
    }
}

KERNEL(convert, ConvertKernelArgs, CONVERT_THREADS, 8)
{
    const VxPlane &first = args.sources[0].frame[blockIdx.z];
    const int group = blockIdx.x * CONVERT_THREADS + threadIdx.x,
              top = blockIdx.y * CONVERT_THREAD_ROWS;

    if (group * COLUMNS >= first.width)
        return;
    if (first.bytes == 1)
        convert_rows<1>(args, group, top);
    else
        convert_rows<2>(args, group, top);
}
