/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PSNR-HVS in plain C. */

#include "kernels/simd/scalar.h"
#include "kernels/psnr_hvs/psnr_hvs_block.h"

void vx_psnr_hvs_measure_c(const HvsRow *row, uint64_t sums[HVS_NB_SUMS])
{
    for (int x = 0; x < row->nb_blocks * HVS_STEP; x += HVS_STEP) {
        HvsBlock blocks[2];
        float strength = 0;
        int32_t parts[HVS_NB_SUMS];

        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < HVS_SIDE; i++)
                for (int j = 0; j < HVS_SIDE; j++)
                    blocks[side].at[i][j] = row->samples[side][i][x + j] >> row->shift;
            strength = vec_max_float(strength, hvs_transform(&blocks[side], row->tables));
        }
        hvs_error(parts, &blocks[0], &blocks[1], strength, row->tables);
        for (int i = 0; i < HVS_NB_SUMS; i++)
            sums[i] += parts[i];
    }
}
