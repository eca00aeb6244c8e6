/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CIEDE2000 in vectors. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/ciede/ciede_pixel.h"

/* Vectors that go through each step together; one long chain would stall the processor. */
#define GROUP 4

VX_INLINE CiedeLab colours_at(const CiedeRow *row, int side, int x)
{
    uint16_t *const *planes = row->samples[side];
    const VecI32 offsets = (x + vec_lane_index()) >> row->log2_chroma_w << 1;

    return ciede_lab((const VecI32[]){ vec_load_widen16(planes[0] + x),
                                       vec_gather(planes[1], offsets) & 0xffff,
                                       vec_gather(planes[2], offsets) & 0xffff });
}

uint64_t VEC_NAME(vx_ciede_sum)(const CiedeRow *row)
{
    VecU64 sum = { 0 };

    for (int x = 0; x < row->width; x += GROUP * VEC_LANES) {
        const int count = vx_min(vx_ceil_div(row->width - x, VEC_LANES), GROUP);
        CiedeLab colours[GROUP][2];

        for (int i = 0; i < count; i++)
            for (int side = 0; side < 2; side++)
                colours[i][side] = colours_at(row, side, x + i * VEC_LANES);
        for (int i = 0; i < count; i++)
            sum += vec_widen_pairs(ciede_difference(colours[i][0], colours[i][1]) &
                                   vec_first_lanes(row->width - x - i * VEC_LANES));
    }
    return vec_total64(sum);
}
