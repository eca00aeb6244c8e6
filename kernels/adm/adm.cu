/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * ADM on the GPU. A warp walks down one scale with two columns of the bands in each lane, and takes
 * every coefficient from the wavelet to its cube in registers. Its first and last lanes only lend
 * their columns to their neighbours. Only the approximation and a few sums per row reach memory.
 */

#include <type_traits>

#include "kernels/adm/adm.h"
#include "kernels/cuda/ptx.cuh"
#include "kernels/cuda/reader.cuh"
#include "kernels/cuda/warp.cuh"

constexpr int COLUMNS = 2;
constexpr int WARPS = ADM_THREADS / VX_WARP;

static_assert(ADM_WARP_COLUMNS == COLUMNS * (VX_WARP - 2));

/* Below, SCALE is 0, 1, or 2 for both later ones, which differ only in one shift. */

struct Coefficients {
    int32_t approximation, band[ADM_BANDS];
};

template <typename Sum>
__device__ __forceinline__ int32_t filter(int which, int shift, int32_t a, int32_t b, int32_t c,
                                          int32_t d)
{
    const Sum sum = ((Sum)1 << shift >> 1) + (Sum)adm_tap(which, 0) * a +
                    (Sum)adm_tap(which, 1) * b + (Sum)adm_tap(which, 2) * c +
                    (Sum)adm_tap(which, 3) * d;

    return (int32_t)(sum >> shift);
}

template <int BYTES> using Source = Reader<BYTES, 2 * COLUMNS>;

/* One picture's transform, a row at a time. Source rows are read one step ahead. */
template <int SCALE, int BYTES, bool EASY> struct Wavelet {
    using VerticalSum = std::conditional_t<(SCALE < 2), int32_t, int64_t>;
    using HorizontalSum = std::conditional_t<(SCALE < 1), int32_t, int64_t>;

    const Source<BYTES> &reader;
    Samples<BYTES, 2 * COLUMNS> rows[ADM_TAPS];

    __device__ __forceinline__ Wavelet(const Source<BYTES> &reader, int y) : reader(reader)
    {
#pragma unroll
        for (int k = 0; k < ADM_TAPS; k++)
            rows[k] = reader.template read<EASY>(2 * y - 1 + k);
    }

    /* Two taps at a time. The sum is 256 times smaller than that of scaled samples. */
    __device__ __forceinline__ int32_t filter_bytes(int which, int i) const
    {
        int32_t sum = 128;

#pragma unroll
        for (int k = 0; k < ADM_TAPS; k++)
            sum -= 128 * adm_tap(which, k);
#pragma unroll
        for (int k = 0; k < ADM_TAPS; k += 2)
            sum =
                dot_two((adm_tap(which, k) & 0xffff) | (uint32_t)adm_tap(which, k + 1) << 16,
                        __byte_perm(rows[k].word[0], rows[k + 1].word[0], i < 2 ? 0x5140 : 0x7362),
                        i % 2, sum);
        return sum >> 8;
    }

    __device__ __forceinline__ int32_t filter_column(int which, int i) const
    {
        const auto at = [&](int k) { return BYTES == 4 ? rows[k][i] : rows[k][i] - 32768; };

        if constexpr (BYTES == 1)
            return filter_bytes(which, i);
        return filter<VerticalSum>(which, adm_vertical_shift(SCALE), at(0), at(1), at(2), at(3));
    }

    __device__ __forceinline__ void step(Coefficients (&out)[COLUMNS], int y, int shift)
    {
        int32_t vertical[2][2 * COLUMNS + 2];

#pragma unroll
        for (int which = ADM_LOW; which <= ADM_HIGH; which++) {
            int32_t *own = vertical[which] + 1;

#pragma unroll
            for (int i = 0; i < 2 * COLUMNS; i++)
                own[i] = filter_column(which, i);
            own[-1] = from_left(own[2 * COLUMNS - 1]);
            own[2 * COLUMNS] = from_right(own[0]);
        }
        rows[0] = rows[2];
        rows[1] = rows[3];
        rows[2] = reader.template read<EASY>(2 * y + 3);
        rows[3] = reader.template read<EASY>(2 * y + 4);

#pragma unroll
        for (int i = 0; i < COLUMNS; i++) {
            const auto band = [&](int down, int along) {
                const int32_t *in = vertical[down] + 2 * i;

                return filter<HorizontalSum>(along, shift, in[0], in[1], in[2], in[3]);
            };

            out[i] = { band(ADM_LOW, ADM_LOW),
                       { band(ADM_HIGH, ADM_LOW), band(ADM_LOW, ADM_HIGH),
                         band(ADM_HIGH, ADM_HIGH) } };
        }
    }
};

/* Rows are padded, so an odd width may be overrun by one. */
template <int SCALE>
__device__ __forceinline__ void store_approximation(const VxPlane &plane, int x, int y,
                                                    const Coefficients (&in)[COLUMNS])
{
    if constexpr (SCALE == 0)
        plane_row<uint32_t>(plane, y)[x / 2] =
            __byte_perm(in[0].approximation, in[1].approximation, 0x5410) ^ 0x80008000;
    else
        plane_row<int2>(plane, y)[x / 2] = make_int2(in[0].approximation, in[1].approximation);
}

/* The definitions, which need binary64, for the rare cases that the shortcuts leave. */

__device__ __noinline__ bool aligned_exactly(int32_t o_h, int32_t o_v, int32_t t_h, int32_t t_v)
{
    return adm_aligned(o_h, o_v, t_h, t_v);
}

__device__ __noinline__ int32_t restore_exactly(int32_t o, int32_t t, bool aligned, double limit)
{
    return adm_restore(o, t, aligned, limit);
}

__device__ __forceinline__ bool find_aligned(const Coefficients &o, const Coefficients &t)
{
    const float o_h = o.band[ADM_H], o_v = o.band[ADM_V], t_h = t.band[ADM_H], t_v = t.band[ADM_V];
    const float cross = fabsf(fmaf(o_h, t_v, -o_v * t_h)), dot = fmaf(o_h, t_h, o_v * t_v);
    const bool surely = cross <= ADM_SURELY_ALIGNED * dot;

    if (surely != (cross <= ADM_MAYBE_ALIGNED * dot))
        return aligned_exactly(o.band[ADM_H], o.band[ADM_V], t.band[ADM_H], t.band[ADM_V]);
    return surely;
}

/* floor(2^30 / divisor) for 1 to 32768: an estimate, and what its remainder adds. */
__device__ __forceinline__ uint32_t reciprocal(uint32_t divisor)
{
    const float inverse = fast_reciprocal((float)divisor);
    const uint32_t estimate = __float2int_rz(inverse * 0x1p30f);
    const float remainder = (int32_t)((1u << 30) - estimate * divisor);

    return estimate + __float2int_rd((remainder + 0.5f) * inverse);
}

/* adm_restore() for a whole gain limit. */
__device__ __forceinline__ int32_t restore(int32_t o, int32_t t, bool aligned, const AdmMask &mask)
{
    const uint32_t size = abs(o);
    const int excess_bits = max(17 - __clz(size), 0);
    const uint32_t leading = ((2 * size >> excess_bits) + 1) / 2;
    /* t along o. From twice o on, the ratio is clamped anyway. */
    const uint32_t along = max(o < 0 ? -t : t, 0);
    const uint32_t scaled = min(along, 2 * size) << (16 - excess_bits);
    const int32_t ratio =
        min((uint32_t)vx_round_shift_unsigned((uint64_t)reciprocal(leading) * scaled, 31), 32768u);
    const int32_t restored = (int32_t)vx_round_shift((int64_t)ratio * o, 15);
    const int32_t amplified =
        min(min((uint32_t)abs(restored), mask.gain_cap) * mask.whole_gain, along);

    return !aligned ? restored : o < 0 ? -amplified : amplified;
}

template <int SCALE>
__device__ __forceinline__ void restore_bands(int32_t (&restored)[ADM_BANDS], const Coefficients &o,
                                              const Coefficients &t, bool aligned,
                                              const AdmMask &mask)
{
    const int largest = max(max(abs(o.band[ADM_H]), abs(o.band[ADM_V])), abs(o.band[ADM_D]));

    if (!mask.whole_gain || (SCALE == 0 && largest > ADM_EXACT_RATIO)) {
#pragma unroll
        for (int band = 0; band < ADM_BANDS; band++)
            restored[band] = restore_exactly(o.band[band], t.band[band], aligned, mask.gain_limit);
        return;
    }
#pragma unroll
    for (int band = 0; band < ADM_BANDS; band++) {
        if constexpr (SCALE == 0) {
            const int32_t limit = o.band[band] * (aligned ? (int32_t)mask.whole_gain : 1);

            restored[band] = min(max(t.band[band], min(limit, 0)), max(limit, 0));
        } else {
            restored[band] = restore(o.band[band], t.band[band], aligned, mask);
        }
    }
}

/* One position under one mask. */
struct Weighted {
    int32_t signal[ADM_BANDS];
    int32_t spread, centre; /* as in AdmWeighted */
};

template <int SCALE>
__device__ __forceinline__ Weighted weigh(const Coefficients &o, const Coefficients &t,
                                          bool aligned, const AdmMask &mask, int scale)
{
    int32_t restored[ADM_BANDS];
    Weighted out = {};

    restore_bands<SCALE>(restored, o, t, aligned, mask);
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
            const bool aligned = find_aligned(o[i], t[i]);

#pragma unroll
            for (int mask = 0; mask < MASKS; mask++)
                weighted[mask][i] = weigh<SCALE>(o[i], t[i], aligned, args.masks[mask], index);
#pragma unroll
            for (int band = 0; band < ADM_BANDS; band++)
                sums[band] += adm_cube(SCALE ? scale.reference_cube : AdmCube{},
                                       pooled[i] ? abs(o[i].band[band]) : 0);
        }
#pragma unroll
        for (int mask = 0; mask < MASKS; mask++)
            mask_row<SCALE>(sums + ADM_BANDS * (1 + mask), waiting[mask], weighted[mask], scale, x,
                            y, pooled);

        /* The masked sums are those of the row before. */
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
    /* Lanes that nothing depends on read a place that is easy to read. */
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
    const AdmCube cube = blockIdx.x < ADM_BANDS ? scale.reference_cube : scale.masked_cube[0];
    uint64_t sum = 0;

    for (int y = threadIdx.x; y < partials.rows; y += ADM_THREADS) {
        uint64_t row = 0;

        for (int i = 0; i < partials.warp_columns; i++)
            row += adm_partials(&partials, blockIdx.z, blockIdx.x, i)[y];
        sum += vx_round_shift_unsigned(row, cube.row_shift);
    }
    add_to_total(args.sums.frame[blockIdx.z] + blockIdx.y * ADM_NB_SUMS + blockIdx.x, sum);
}
