/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SpEED on the GPU. */

#include "kernels/cuda/warp.cuh"
#include "kernels/speed/speed_entropy.h"

__device__ __forceinline__ SpeedWork work_of(const SpeedKernelArgs &args, int channel)
{
    VxArena arena = { args.scratch, (blockIdx.z * SPEED_CHANNELS + channel) * args.work_size };

    return speed_take_work(&arena, &args.setup);
}

/* A block makes some samples of a shrunk row. A thread filters one column under one of them. */
KERNEL(speed_shrink, SpeedKernelArgs, SPEED_THREADS, 4)
{
    __shared__ float columns[SPEED_THREADS];
    const SpeedSetup *setup = &args.setup;
    const int side = blockIdx.x % 2, channel = blockIdx.x / 2 % SPEED_CHANNELS, row = blockIdx.y;
    const int first = blockIdx.x / (2 * SPEED_CHANNELS) * speed_block_samples(setup);
    const int width = setup->width / SPEED_SHRINK, nb_taps = 2 * setup->low_pass.radius + 1;
    const int count = min(speed_block_samples(setup), width - first), i = threadIdx.x;

    if (i < count * nb_taps)
        columns[i] =
            speed_column(setup, args.taps, &args.planes[channel][side].frame[blockIdx.z],
                         speed_source(setup, first + i / nb_taps, i % nb_taps, setup->width), row);
    __syncthreads();
    if (i < count) {
        const SpeedWork work = work_of(args, channel);

        (side ? work.shrunk[1] : work.shrunk[0])[row * width + first + i] =
            speed_filter(&setup->low_pass, columns + i * nb_taps);
    }
}

KERNEL(speed_score, SpeedKernelArgs, SPEED_THREADS, 1)
{
    __shared__ SpeedModel model;
    const SpeedWork work = work_of(args, blockIdx.x);

    speed_score_channel(args.sums.frame[blockIdx.z] + blockIdx.x * SPEED_MAX_OBSERVERS, &work,
                        &model, &args.setup);
}
