/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR-HVS in vectors of blocks. Compiled once per instruction set. */

#include "kernels/simd/vec.h"
#include "kernels/psnr_hvs/psnr_hvs_block.h"

/* Lanes past the row's end repeat its last block. */
VX_INLINE void load_blocks(HvsBlock *blocks, const HvsRow *row, int side, int first)
{
    const VecI32 offsets = vec_min(first + vec_lane_index(), vec_splat(row->nb_blocks - 1)) *
                           (HVS_STEP * (int)sizeof(uint16_t));
    const VecI32 shift = vec_splat(row->shift);

    for (int i = 0; i < HVS_SIDE; i++) {
        VX_UNROLL
        for (int j = 0; j < HVS_SIDE; j += 2) {
            const VecI32 pairs = vec_gather(row->samples[side][i] + j, offsets);

            blocks->at[i][j] = vec_shift_right_unsigned(pairs & 0xffff, shift);
            blocks->at[i][j + 1] = vec_shift_right_unsigned(pairs, shift + 16);
        }
    }
}

void VEC_NAME(vx_psnr_hvs_measure)(const HvsRow *row, uint64_t sums[HVS_NB_SUMS])
{
    VecU64 totals[HVS_NB_SUMS] = { { 0 } };

    for (int first = 0; first < row->nb_blocks; first += VEC_LANES) {
        VecF32 strength = { 0 };
        VecI32 parts[HVS_NB_SUMS];
        HvsBlock blocks[2];

#pragma GCC unroll 1
        for (int side = 0; side < 2; side++) {
            load_blocks(&blocks[side], row, side, first);
            strength = vec_max_float(strength, hvs_transform(&blocks[side], row->tables));
        }
        hvs_error(parts, &blocks[0], &blocks[1], strength, row->tables);
        for (int i = 0; i < HVS_NB_SUMS; i++)
            totals[i] += vec_widen_pairs(parts[i] & vec_first_lanes(row->nb_blocks - first));
    }
    for (int i = 0; i < HVS_NB_SUMS; i++)
        sums[i] += vec_total64(totals[i]);
}
