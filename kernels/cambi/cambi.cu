/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI on the GPU. */

#include "kernels/cambi/cambi_rate.cuh"

constexpr int WARPS = CAMBI_THREADS / VX_WARP;

template <typename T>
__device__ __forceinline__ T *scratch_at(const CambiKernelArgs &args, size_t place)
{
    return (T *)(args.scratch + blockIdx.z * args.frame_size + place);
}

/*
 * A warp goes down a band of columns, a lane per column. Its last few rows of levels and of counts
 * pass through shift registers. Past the right and the bottom edge, the last levels are repeated.
 */
KERNEL(cambi_mask, CambiKernelArgs, CAMBI_THREADS, 4)
{
    constexpr int LAG = CAMBI_FLAT_RADIUS + 2;
    const CambiGeometry &geometry = args.geometry;
    const VxPlane &plane = args.picture.frame[blockIdx.z];
    const uint16_t *picked = cambi_picked(args.tables, &geometry);
    const int width = geometry.width, height = geometry.height, halves = args.setup.halves;
    const int left = (blockIdx.x * WARPS + warp_index()) * CAMBI_MASK_COLUMNS, lane = lane_index();
    const int x = left - CAMBI_FLAT_RADIUS + lane, top = blockIdx.y * CAMBI_MASK_ROWS;
    const uint8_t *column = plane.data + picked[vx_clamp(x, 0, width - 1)] * plane.step;
    const bool writes = x >= left && x < min(left + CAMBI_MASK_COLUMNS, width) && !(x & halves);
    uint16_t *dst = scratch_at<uint16_t>(args, args.masked) + (x >> halves);
    int sample_above = 0, level_above = 0, flat = 0;
    uint64_t levels = 0;
    uint32_t counts = 0;

    if (blockIdx.x + blockIdx.y == 0 && threadIdx.x < CAMBI_SCALES)
        scratch_at<int>(args, args.lengths)[threadIdx.x] = 0;
    if (left >= width)
        return;

#pragma unroll 4
    for (int y = top - CAMBI_FLAT_RADIUS; y < min(top + CAMBI_MASK_ROWS, height) + LAG; y++) {
        const int sample = cambi_level(vx_plane_scaled(
            &plane, column + picked[width + vx_clamp(y, 0, height - 1)] * plane.pitch));
        const int pair = sample + sample_above;
        const int level = args.setup.removes_dither ? (pair + from_right(pair)) >> 2
                                                    : sample_above; /* of row y - 1 */
        const bool equal = level_above == from_right(level_above) && level_above == level;
        const bool counted =
            x >= 0 && x < width && y - 2 >= max(top - CAMBI_FLAT_RADIUS, 0) && y - 2 < height;
        const uint32_t around =
            __ballot_sync(ALL_LANES, equal && counted) >> max(lane - CAMBI_FLAT_RADIUS, 0);

        counts = counts << 4 | __popc(around & ((1 << CAMBI_FLAT_TAPS) - 1));
        flat += (int)(counts & 15) - (int)(counts >> 4 * CAMBI_FLAT_TAPS);
        levels = levels << 16 | level_above;
        if (writes && y - LAG >= top && !((y - LAG) & halves))
            dst[((y - LAG) >> halves) * geometry.scales[0].width] =
                (uint16_t)(levels >> 16 * CAMBI_FLAT_RADIUS) |
                (flat > geometry.flat_threshold ? CAMBI_FLAT : 0);
        sample_above = sample;
        level_above = level;
    }
}

/* A thread goes down a few rows of one column. After scale 0 it reads every other pixel. */
KERNEL(cambi_filter, CambiKernelArgs, CAMBI_THREADS, 4)
{
    const CambiScale &scale = args.geometry.scales[args.scale];
    const int step = args.scale ? 2 : 1,
              pitch = step * args.geometry.scales[max(args.scale - 1, 0)].width;
    const int x = blockIdx.x * VX_WARP + lane_index(),
              top = (blockIdx.y * WARPS + warp_index()) * CAMBI_FILTER_ROWS;
    const int reach = x > 0 && x < scale.width - 1 ? step : 0;
    /* Both are read first, since clang would copy all of args to choose between their addresses. */
    const size_t masked = args.masked, finer = args.filtered[max(args.scale - 1, 0)];
    const uint16_t *src = scratch_at<uint16_t>(args, args.scale ? finer : masked) + step * x;
    uint16_t *dst = scratch_at<uint16_t>(args, args.filtered[args.scale]) + x;
    int across[CAMBI_FILTER_ROWS + 2];

    if (x >= scale.width || top >= scale.height)
        return;
#pragma unroll
    for (int i = 0; i < CAMBI_FILTER_ROWS + 2; i++) {
        const uint16_t *at = src + vx_clamp(top + i - 1, 0, scale.height - 1) * pitch;

        across[i] = cambi_mode(at[-reach], at[0], at[reach]);
    }
#pragma unroll
    for (int i = 0; i < CAMBI_FILTER_ROWS; i++) {
        const int y = top + i;

        if (y > 0 && y < scale.height - 1)
            dst[y * scale.width] = cambi_mode(across[i], across[i + 1], across[i + 2]);
        else if (y < scale.height)
            dst[y * scale.width] = src[y * pitch];
    }
}

KERNEL(cambi_rate, CambiKernelArgs, CAMBI_THREADS, 4)
{
    __shared__ Tile tile;
    int index = 0;

    while ((int)blockIdx.x >= args.first_tiles[index + 1])
        index++;
    rate_tile(tile, args, args.geometry.scales[index], blockIdx.x - args.first_tiles[index],
              scratch_at<uint16_t>(args, args.filtered[index]),
              scratch_at<float>(args, args.lists[index]),
              scratch_at<int>(args, args.lengths) + index);
}

/* A block adds up the strongest pixels of a scale. First it finds the rank of the weakest. */
KERNEL(cambi_pool, CambiKernelArgs, CAMBI_POOL_THREADS, 1)
{
    __shared__ int counts[CAMBI_DIGITS], least, wanted;
    const float *list = scratch_at<float>(args, args.lists[blockIdx.x]);
    const int length = scratch_at<int>(args, args.lengths)[blockIdx.x];
    const int nb_pooled = args.geometry.scales[blockIdx.x].nb_pooled;
    uint64_t sum = 0;

    if (threadIdx.x == 0)
        least = 0, wanted = nb_pooled;
    for (int shift = CAMBI_RANK_BITS; length > nb_pooled && (shift -= CAMBI_DIGIT_BITS) >= 0;) {
        __syncthreads();
        if (threadIdx.x < CAMBI_DIGITS)
            counts[threadIdx.x] = 0;
        __syncthreads();
#pragma unroll 8
        for (int i = threadIdx.x; i < length; i += CAMBI_POOL_THREADS) {
            const unsigned digit = (cambi_rank(__ldg(list + i)) - least) >> shift;

            if (digit < CAMBI_DIGITS)
                atomicAdd(&counts[digit], 1);
        }
        __syncthreads();
        if (threadIdx.x == 0)
            least += cambi_boundary_digit(counts, &wanted) << shift;
    }
    __syncthreads();

#pragma unroll 8
    for (int i = threadIdx.x; i < length; i += CAMBI_POOL_THREADS)
        sum += cambi_rank(__ldg(list + i)) > least ? cambi_fixed(__ldg(list + i)) : 0;
    if (threadIdx.x == 0 && length > nb_pooled)
        sum += wanted * cambi_fixed(__int_as_float(least + CAMBI_LEAST_BITS));
    add_to_total(args.sums.frame[blockIdx.z] + blockIdx.x, sum);
}
