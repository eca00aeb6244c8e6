/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SpEED's row kernels in vectors. A lane is a position, so no sum changes its order. */

#include "kernels/simd/vec.h"
#include "kernels/speed/speed.h"

void VEC_NAME(vx_speed_convert)(float *dst, const uint16_t *samples, int width)
{
    for (int x = 0; x < width; x += VEC_LANES)
        vec_store(dst + x,
                  (VecI32)(vec_to_float(vec_load_widen16(samples + x)) * (1.0f / 256) - 128));
}

void VEC_NAME(vx_speed_accumulate)(float *sums, const float *row, float weight, int width)
{
    for (int x = 0; x < width; x += VEC_LANES)
        vec_store(sums + x,
                  (VecI32)((VecF32)vec_load(sums + x) + weight * (VecF32)vec_load(row + x)));
}

void VEC_NAME(vx_speed_prescale)(float *dst, const float *const *rows, const SpeedSetup *setup,
                                 const SpeedTap *taps, int y)
{
    const int count = setup->nb_prescale_taps;
    const SpeedTap *vertical = taps + (setup->width + y) * count;

    for (int x = 0; x < setup->width; x += VEC_LANES) {
        const VecI32 own = vec_min(x + vec_lane_index(), vec_splat(setup->width - 1)) *
                           (count * (int)sizeof(*taps));
        VecF32 sum = { 0 }, weights = { 0 }, horizontal[SPEED_MAX_PRESCALE_TAPS];
        VecI32 offsets[SPEED_MAX_PRESCALE_TAPS];

        for (int j = 0; j < count; j++) {
            offsets[j] = vec_gather(&taps[j].index, own) * (int)sizeof(float);
            horizontal[j] = (VecF32)vec_gather(&taps[j].weight, own);
        }
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                const VecF32 weight = horizontal[j] * vertical[i].weight;

                sum += (VecF32)vec_gather(rows[i], offsets[j]) * weight;
                weights += weight;
            }
        }
        vec_store(dst + x, (VecI32)(setup->normalise_weights ? sum / weights : sum));
    }
}
