/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * ADM on the GPU. A warp walks down one scale with two columns of the bands in each lane, and takes
 * every coefficient from the wavelet to its cube in registers. Its first and last lanes only lend
 * their columns to their neighbours. Only the approximation and a few sums per row reach memory.
 */

#include "kernels/adm/adm_restore.cuh"
#include "kernels/adm/adm_sums.cuh"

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

/* Zero for a column that is not pooled, and above every magnitude for one that is. */
using Caps = uint32_t[COLUMNS];

/*
 * Completes the row that was waiting, gives its cubes, and makes row y wait in its place. An EASY
 * warp pools nothing at the band's edges.
 */
template <int SCALE, bool EASY>
__device__ __forceinline__ void mask_row(uint64_t *sums, Waiting (&waiting)[COLUMNS],
                                         const Weighted (&row)[COLUMNS], const AdmScale &scale,
                                         int x, int y, const Caps &caps)
{
    const int32_t around[COLUMNS + 2] = { from_left(row[COLUMNS - 1].spread), row[0].spread,
                                          row[1].spread, from_right(row[0].spread) };
    uint32_t excess[ADM_BANDS][COLUMNS];

#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        const int32_t right = !EASY && x + i == scale.width - 1 ? around[i + 1] : around[i + 2];
        const int32_t spread = (!EASY && x + i == 0 ? right : around[i]) + around[i + 1] + right;
        /* Row 1 also stands in above row 0, and the last row below itself. */
        const int32_t next = !EASY && y == 1 ? 2 * spread : spread;
        const int32_t threshold =
            waiting[i].threshold + (!EASY && y == scale.height ? waiting[i].spread : next);

#pragma unroll
        for (int band = 0; band < ADM_BANDS; band++) {
            excess[band][i] =
                min((uint32_t)adm_excess(SCALE, band, waiting[i].signal[band], threshold), caps[i]);
            waiting[i].signal[band] = row[i].signal[band];
        }
        waiting[i].threshold = (EASY || y ? waiting[i].spread : 0) + spread + row[i].centre;
        waiting[i].spread = spread;
    }
    /* Only one band of one scale is cubed in a way of its own, and knowing that saves registers. */
#pragma unroll
    for (int band = 0; band < ADM_BANDS; band++)
        sums[band] = add_cubes(scale.masked_cube[SCALE || band != ADM_D ? 0 : band], excess[band]);
}

template <int SCALE, int MASKS, bool EASY, int BYTES>
__device__ __forceinline__ void walk(const AdmKernelArgs &args, const Source<BYTES> (&sources)[2],
                                     int x, VxRange rows)
{
    constexpr int SUMS = ADM_BANDS * (1 + MASKS);
    const AdmScale &scale = args.scale;
    const int index = SCALE < 2 ? SCALE : scale.index, lane = lane_index();
    const VxRange share = vx_range_intersect(rows, scale.rows), weighed = vx_range_grow(share, 1);
    const bool stores = index < ADM_SCALES - 1 && lane > 0 && lane < VX_WARP - 1 && x < scale.width;
    const Caps caps = { vx_range_has(scale.columns, x) ? UINT32_MAX : 0,
                        vx_range_has(scale.columns, x + 1) ? UINT32_MAX : 0 };
    Wavelet<SCALE, BYTES, EASY> ref(sources[0], rows.begin - 1), dis(sources[1], rows.begin - 1);
    Approximation<SCALE> next_ref(args.next_ref.frame[blockIdx.z], x, rows.begin - 1);
    Approximation<SCALE> next_dis(args.next_dis.frame[blockIdx.z], x, rows.begin - 1);
    Waiting waiting[MASKS][COLUMNS] = {};
    RowSums<SUMS> row_sums(args, share);

#pragma unroll 1
    for (int y = rows.begin - 1; y <= rows.end; y++) {
        Row o, t;
        int32_t restored[MASKS][COLUMNS][ADM_BANDS];
        uint64_t sums[SUMS];

        ref.step(o, adm_horizontal_shift(index), args.horizontal_bias);
        dis.step(t, adm_horizontal_shift(index), args.horizontal_bias);
        next_ref.add_row(o, stores && vx_range_has(rows, y));
        next_dis.add_row(t, stores && vx_range_has(rows, y));
        if (!vx_range_has(weighed, y))
            continue;

        restore_row<SCALE>(restored, o, t, args.masks);
#pragma unroll
        for (int band = 0; band < ADM_BANDS; band++)
            sums[band] = add_cubes(SCALE ? scale.reference_cube : AdmCube{},
                                   { min((uint32_t)abs(o[0].band[band]), caps[0]),
                                     min((uint32_t)abs(o[1].band[band]), caps[1]) });
#pragma unroll
        for (int mask = 0; mask < MASKS; mask++)
            mask_row<SCALE, EASY>(
                sums + ADM_BANDS * (1 + mask), waiting[mask],
                { weigh<SCALE>(restored[mask][0], t[0], args.masks[mask], index),
                  weigh<SCALE>(restored[mask][1], t[1], args.masks[mask], index) },
                scale, x, y, caps);
        row_sums.add_row(sums, y);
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

MEASURE_KERNELS(adm_8bit, 0, 1, 4)
MEASURE_KERNELS(adm_16bit, 0, 2, 5)
MEASURE_KERNELS(adm_scale1, 1, 2, 4)
MEASURE_KERNELS(adm_later, 2, 4, 4)

/* A block takes some rows of one sum of one scale. Each row is rounded only once it is whole. */
KERNEL(adm_pool, AdmPoolArgs, ADM_THREADS, 4)
{
    const int index = blockIdx.y % ADM_SCALES;
    const int y = blockIdx.y / ADM_SCALES * ADM_THREADS + threadIdx.x;
    const AdmScale &scale = args.scales[index];
    const AdmPartials &partials = args.partials[index];
    const bool of_reference = blockIdx.x < ADM_BANDS;
    const AdmCube &cube = of_reference ? scale.reference_cube : scale.masked_cube[0];
    uint64_t row = 0;

    if (of_reference && args.first_mask)
        return;
    for (int i = 0; i < partials.warp_columns && y < partials.rows; i++)
        row += adm_partials(&partials, blockIdx.z, blockIdx.x, i)[y];
    add_to_total(args.sums.frame[blockIdx.z] + index * ADM_NB_SUMS + args.first_mask * ADM_BANDS +
                     blockIdx.x,
                 vx_round_shift_unsigned(row, cube.row_shift));
}
