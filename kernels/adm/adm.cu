/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * ADM on the GPU. A warp walks down one scale with two columns of the bands in each lane, and takes
 * every coefficient from the wavelet to its cube in registers. Its first and last lanes only lend
 * their columns to their neighbours. Only the approximation and a few sums per row reach memory.
 */

#include "kernels/adm/adm_restore.cuh"

constexpr int WARPS = ADM_THREADS / VX_WARP;

static_assert(ADM_WARP_COLUMNS == COLUMNS * (VX_WARP - 2));

/* The weighted values of one position, for one mask. */
struct Weighted {
    int32_t signal[ADM_BANDS];
    int32_t spread, centre; /* as in AdmWeighted */
};

template <int SCALE>
__device__ __forceinline__ Weighted weigh(const int32_t (&restored)[ADM_BANDS],
                                          const Coefficients &t, const AdmMask &mask, int scale)
{
    Weighted out = {};

#pragma unroll
    for (int band = 0; band < ADM_BANDS; band++) {
        const int32_t weight = mask.weights[scale][band];
        const int32_t measured = mask.additive ? t.band[band] - restored[band] : restored[band];
        const int32_t masker = adm_masker(SCALE, band, weight, t.band[band] - measured);

        out.signal[band] = adm_signal(SCALE, weight, measured);
        out.spread += adm_neighbour_share(SCALE, masker);
        out.centre += adm_own_share(SCALE, masker);
    }
    out.centre -= out.spread;
    return out;
}

/* A position whose threshold still lacks the row below. */
struct Waiting {
    int32_t signal[ADM_BANDS], threshold;
    int32_t spread; /* of itself and its left and right neighbours */
};

/* Completes the row that was waiting, adds its cubes, and makes row y wait in its place. */
template <int SCALE>
__device__ __forceinline__ void mask_row(uint64_t *sums, Waiting (&waiting)[COLUMNS],
                                         const Weighted (&row)[COLUMNS], const AdmScale &scale,
                                         int x, int y, const bool (&pooled)[COLUMNS])
{
    const int32_t around[COLUMNS + 2] = { from_left(row[COLUMNS - 1].spread), row[0].spread,
                                          row[1].spread, from_right(row[0].spread) };

#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        const int32_t right = x + i == scale.width - 1 ? around[i + 1] : around[i + 2];
        const int32_t spread = (x + i == 0 ? right : around[i]) + around[i + 1] + right;
        /* Row 1 also stands in above row 0, and the last row below itself. */
        const int32_t below = y == scale.height ? waiting[i].spread : y == 1 ? 2 * spread : spread;

#pragma unroll
        for (int band = 0; band < ADM_BANDS; band++) {
            const int32_t excess =
                adm_excess(SCALE, band, waiting[i].signal[band], waiting[i].threshold + below);

            sums[band] += adm_cube(scale.masked_cube[band], pooled[i] ? excess : 0);
            waiting[i].signal[band] = row[i].signal[band];
        }
        waiting[i].threshold = (y ? waiting[i].spread : 0) + spread + row[i].centre;
        waiting[i].spread = spread;
    }
}

/* Three lanes add up each sum, through shared memory. Lane 3i gets the total of sum i. */
template <int COUNT> __device__ __forceinline__ uint64_t add_lanes(const uint64_t (&sums)[COUNT])
{
    constexpr int LANES = VX_WARP - 2, PART = LANES / 3;
    __shared__ alignas(16) uint64_t values[WARPS][COUNT * LANES];
    uint64_t *own = values[threadIdx.x / VX_WARP], total = 0;
    const int lane = lane_index();

    __syncwarp();
    if (lane > 0 && lane <= LANES)
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            own[i * LANES + lane - 1] = sums[i];
    __syncwarp();
    if (lane < 3 * COUNT)
#pragma unroll
        for (int i = 0; i < PART; i++)
            total += own[lane * PART + i];
    return total + from_right(total) + __shfl_down_sync(ALL_LANES, total, 2);
}

template <int SCALE, int MASKS, bool EASY, int BYTES>
__device__ __forceinline__ void walk(const AdmKernelArgs &args, const Source<BYTES> (&sources)[2],
                                     int x, VxRange rows)
{
    constexpr int SUMS = ADM_BANDS * (1 + MASKS);
    const AdmScale &scale = args.scale;
    const int index = SCALE < 2 ? SCALE : scale.index, lane = lane_index(), frame = blockIdx.z;
    const VxRange share = vx_range_intersect(rows, scale.rows), weighed = vx_range_grow(share, 1);
    const bool stores = index < ADM_SCALES - 1 && lane > 0 && lane < VX_WARP - 1 && x < scale.width;
    const bool pooled[COLUMNS] = { vx_range_has(scale.columns, x),
                                   vx_range_has(scale.columns, x + 1) };
    uint64_t *partials = adm_partials(&args.partials, frame, lane / 3, blockIdx.x);
    Wavelet<SCALE, BYTES, EASY> ref(sources[0], rows.begin - 1), dis(sources[1], rows.begin - 1);
    Waiting waiting[MASKS][COLUMNS] = {};

    for (int y = rows.begin - 1; y <= rows.end; y++) {
        Coefficients o[COLUMNS], t[COLUMNS];
        Weighted weighted[MASKS][COLUMNS];
        uint64_t sums[SUMS] = {};

        ref.step(o, y, adm_horizontal_shift(index));
        dis.step(t, y, adm_horizontal_shift(index));
        if (stores && vx_range_has(rows, y)) {
            store_approximation<SCALE>(args.next_ref.frame[frame], x, y, o);
            store_approximation<SCALE>(args.next_dis.frame[frame], x, y, t);
        }
        if (!vx_range_has(weighed, y))
            continue;

#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            int32_t restored[MASKS][ADM_BANDS];

            restore_bands<SCALE>(restored, o[i], t[i], args.masks);
#pragma unroll
            for (int mask = 0; mask < MASKS; mask++)
                weighted[mask][i] = weigh<SCALE>(restored[mask], t[i], args.masks[mask], index);
#pragma unroll
            for (int band = 0; band < ADM_BANDS; band++)
                sums[band] += adm_cube(SCALE ? scale.reference_cube : AdmCube{},
                                       pooled[i] ? abs(o[i].band[band]) : 0);
        }
#pragma unroll
        for (int mask = 0; mask < MASKS; mask++)
            mask_row<SCALE>(sums + ADM_BANDS * (1 + mask), waiting[mask], weighted[mask], scale, x,
                            y, pooled);

        /* The masked sums lag one row behind, since a threshold needs the row below. */
        const uint64_t total = add_lanes(sums);
        const int row = lane < 3 * ADM_BANDS ? y : y - 1;

        if (lane < 3 * SUMS && lane % 3 == 0 && vx_range_has(share, row))
            partials[row - scale.rows.begin] = total;
    }
}

template <int SCALE, int BYTES, int MASKS>
__device__ __forceinline__ void measure(const AdmKernelArgs &args)
{
    const int x = args.columns.begin + blockIdx.x * ADM_WARP_COLUMNS + COLUMNS * (lane_index() - 1);
    const int top = args.rows.begin + (blockIdx.y * WARPS + warp_index()) * args.warp_rows;
    const VxRange rows = vx_range(top, min(top + args.warp_rows, args.rows.end));
    /* Lanes whose results are unused read column 0, which needs no border handling. */
    const int source_x = x < args.columns.end + 2 ? 2 * x : 0;
    const Source<BYTES> sources[2] = { { args.ref.frame[blockIdx.z], source_x, ADM_MIRROR },
                                       { args.dis.frame[blockIdx.z], source_x, ADM_MIRROR } };
    const int first = 2 * top - 3, last = 2 * rows.end + 4;

    if (!vx_range_length(rows))
        return;
    if (sources[0].is_easy(first, last) && sources[1].is_easy(first, last))
        walk<SCALE, MASKS, true>(args, sources, x, rows);
    else
        walk<SCALE, MASKS, false>(args, sources, x, rows);
}

#define MEASURE_KERNELS(name, scale, bytes, min_blocks)                                            \
    KERNEL(name, AdmKernelArgs, ADM_THREADS, min_blocks)                                           \
    {                                                                                              \
        measure<scale, bytes, 1>(args);                                                            \
    }                                                                                              \
    KERNEL(name##_two_masks, AdmKernelArgs, ADM_THREADS, 4)                                        \
    {                                                                                              \
        measure<scale, bytes, 2>(args);                                                            \
    }

MEASURE_KERNELS(adm_8bit, 0, 1, 5)
MEASURE_KERNELS(adm_16bit, 0, 2, 5)
MEASURE_KERNELS(adm_scale1, 1, 2, 4)
MEASURE_KERNELS(adm_later, 2, 4, 4)

/* A block takes one sum of one scale. Each row is rounded only once it is whole. */
KERNEL(adm_pool, AdmPoolArgs, ADM_THREADS, 4)
{
    const AdmScale &scale = args.scales[blockIdx.y];
    const AdmPartials &partials = args.partials[blockIdx.y];
    const bool of_reference = blockIdx.x < ADM_BANDS;
    const AdmCube cube = of_reference ? scale.reference_cube : scale.masked_cube[0];
    uint64_t sum = 0;

    if (of_reference && args.first_mask)
        return;
    for (int y = threadIdx.x; y < partials.rows; y += ADM_THREADS) {
        uint64_t row = 0;

        for (int i = 0; i < partials.warp_columns; i++)
            row += adm_partials(&partials, blockIdx.z, blockIdx.x, i)[y];
        sum += vx_round_shift_unsigned(row, cube.row_shift);
    }
    add_to_total(args.sums.frame[blockIdx.z] + blockIdx.y * ADM_NB_SUMS +
                     args.first_mask * ADM_BANDS + blockIdx.x,
                 sum);
}
