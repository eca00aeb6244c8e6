/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/vif/vif_cuda.h"

#include <math.h>

const char *const vx_vif_cuda_kernels[] = { "vif_8bit", "vif_8bit_two_limits", "vif_16bit",
                                            "vif_16bit_two_limits" };

/*
 * A float's bits from the 8th on are its exponent times 32768 plus the table's index. Adding a word
 * makes them 16 times the logarithm, plus a phase that carries where the table rises.
 */
static void make_log_steps(VifLogSteps *steps, const uint16_t *table)
{
    for (int first = 0; first < VIF_LOG_ENTRIES; first += 8) {
        int rise = 1;

        while (rise < 8 && table[first + rise] == table[first])
            rise++;
        steps->of_eight[first / 8] = (uint16_t)(16 * (table[first] + 1) + 16 - rise - first);
    }
}

/* One byte of the taps for a lane's four samples, in half 0 or 1 of the 32 under the band. */
static uint32_t band_word(int level, int byte, int sample_bytes, int lane, int half, int output)
{
    uint32_t word = 0;

    for (int i = 0; level < VIF_LEVELS && i < 4; i++) {
        const int t = lane % 4, sample = sample_bytes == 1 ? 4 * t + i : 2 * t + i % 2 + i / 2 * 8;
        const uint32_t tap = vif_tap(level, 16 * half + sample - VIF_MAX_RADIUS - output);

        word |= (tap >> 8 * byte & 0xff) << 8 * i;
    }
    return word;
}

static void make_bands(VifLaneBands *bands, int level, int sample_bytes, int lane)
{
    for (int i = 0; i < 4; i++) {
        const int g = lane / 4;

        bands->low[i] = band_word(level, 0, sample_bytes, lane, i / 2, g + i % 2 * 8);
        bands->high[i] = band_word(level, 1, sample_bytes, lane, i / 2, g + i % 2 * 8);
        bands->reducer[i] = band_word(level + 1, i % 2, sample_bytes, lane, i / 2, 2 * g);
        bands->halves[i] = 128;
    }
}

void vx_vif_cuda_constants(VifConstants *constants, const uint16_t log_table[VIF_LOG_ENTRIES])
{
    make_log_steps(&constants->log_steps, log_table);
    for (int bytes = 1; bytes <= 2; bytes++)
        for (int level = 0; level < VIF_LEVELS; level++)
            for (int lane = 0; lane < VX_WARP; lane++)
                make_bands(&constants->bands[bytes - 1][level][lane], level, bytes, lane);
}

static void take_next_level(VifKernelArgs *args, VxArena *arena, const VxSetup *setup, int level,
                            int nb_frames)
{
    const int width = setup->width >> (level + 1), height = setup->height >> (level + 1);

    if (level + 1 < VIF_LEVELS) {
        vx_batch_take_planes(&args->next_ref, arena, nb_frames, width, height, sizeof(uint16_t));
        vx_batch_take_planes(&args->next_dis, arena, nb_frames, width, height, sizeof(uint16_t));
    }
}

size_t vx_vif_cuda_scratch(const VxSetup *setup)
{
    VxArena arena = { 0 };
    VifKernelArgs args;

    for (int level = 0; level < VIF_LEVELS; level++)
        take_next_level(&args, &arena, setup, level, 1);
    return arena.used;
}

int vx_vif_cuda_launch(const VxSetup *setup, const VifLimits *limits, const VxBatch *batch)
{
    VxArena arena = { batch->scratch, 0 };
    VifKernelArgs args = {
        .ref = batch->ref[0],
        .dis = batch->dis[0],
        .sums = batch->sums,
        .constants = batch->constants,
        .limits = *limits,
        .safe_gain = INFINITY,
    };
    int ret = 0;

    for (int i = 0; i < limits->count; i++) {
        if (limits->gain[i] > 1) {
            args.headroom[i] = INT32_MAX;
            args.safe_gain = fminf(args.safe_gain, (float)limits->gain[i] * (1 - 0x1p-20f));
        }
    }
    for (args.level = 0; args.level < VIF_LEVELS && !ret; args.level++) {
        const int bytes = vx_batch_is_8bit(&args.ref, &args.dis) ? 1 : 2;
        const VxLaunch launch = {
            .kernel = 2 * (bytes - 1) + limits->count - 1,
            .blocks_x = vx_ceil_div(args.ref.frame[0].width * bytes, VIF_TILE_ROW_BYTES),
            .blocks_y = vx_ceil_div(args.ref.frame[0].height, VIF_TILE_HEIGHT),
            .threads = VIF_THREADS,
            .args = &args,
        };

        take_next_level(&args, &arena, setup, args.level, batch->nb_frames);
        ret = batch->launch(batch, &launch);
        args.ref = args.next_ref;
        args.dis = args.next_dis;
    }
    return ret;
}
