/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * VIF on the GPU. A block stages a tile of both pictures in shared memory. Each warp then walks
 * along 16 of its rows, 16 columns a step, and leaves only the next level and its sums.
 */

#include "kernels/cuda/reader.cuh"
#include "kernels/vif/vif_filter.cuh"

constexpr int STEP = 16;
constexpr int STAGED_WIDTH = VIF_TILE_WIDTH + 2 * VIF_MAX_RADIUS;
constexpr int STAGED_HEIGHT = VIF_TILE_HEIGHT + 2 * VIF_MAX_RADIUS;

static_assert(VIF_TILE_HEIGHT == STEP * VIF_THREADS / VX_WARP);

enum { XX, YY, XY, PRODUCTS };

template <int BYTES> struct alignas(16) Tile {
    /* An odd multiple of 16 bytes spreads eight rows over all banks. */
    static constexpr int PITCH = STAGED_WIDTH * BYTES | 16;

    uint8_t rows[STAGED_HEIGHT][PITCH];

    /* What lies beyond the border is left as it is: no pixel that counts depends on it. */
    __device__ __forceinline__ void stage(const VxPlane &plane, int left, int top)
    {
        constexpr int CHUNK = 8, CHUNKS = STAGED_WIDTH / CHUNK, ROWS = VIF_THREADS / CHUNKS;
        const int x = threadIdx.x % CHUNKS * CHUNK;
        const int height = min(plane.height - top + 2 * VIF_MAX_RADIUS, STAGED_HEIGHT);
        const Reader<BYTES, CHUNK> reader(plane, left - VIF_MAX_RADIUS + x, VX_MIRROR_PLAIN);

        if (threadIdx.x >= ROWS * CHUNKS || reader.x >= plane.width + VIF_MAX_RADIUS)
            return;
#pragma unroll 4
        for (int y = threadIdx.x / CHUNKS; y < height; y += ROWS)
            *(Samples<BYTES, CHUNK> *)&rows[y][x * BYTES] = reader[top - VIF_MAX_RADIUS + y];
    }
};

/* 16 x 16 results of the vertical pass, by upper and lower eight rows. */
struct Columns {
    Bytes<2> mean[2][2];
    Bytes<4> product[PRODUCTS][2];
    Bytes<2> reduced[2]; /* every other row */
};

/* Skipping the low bytes of a biased sum is its rounding. */
template <int BYTES, int SKIP, int N, int M>
__device__ __forceinline__ void filter_down(Bytes<M> (&out)[2], const Window<BYTES> &window,
                                            const Patch<N> &in, uint32_t bias)
{
    const Quad first = window.filter(in.part[0][0], in.part[0][1], bias);
    const Quad second = window.filter(in.part[1][0], in.part[1][1], bias);

#pragma unroll
    for (int half = 0; half < 2; half++)
        out[half] = regroup<BYTES, M, SKIP>({ first.word[2 * half], first.word[2 * half + 1] },
                                            { second.word[2 * half], second.word[2 * half + 1] });
}

template <int BYTES>
__device__ __forceinline__ Columns filter_columns(const Window<BYTES> &window,
                                                  const Reducer<BYTES> &reducer,
                                                  const Tile<BYTES> (&tiles)[2], int x, int y)
{
    uint32_t samples[2][2][2][4];
    Columns out;

#pragma unroll
    for (int side = 0; side < 2; side++) {
        const Patch<BYTES> patch =
            load_patch<BYTES>(&tiles[side].rows[y][x * BYTES], Tile<BYTES>::PITCH, samples[side]);

        filter_down<BYTES, BYTES>(out.mean[side], window, patch, 1 << (8 * BYTES - 1));
        out.reduced[side] =
            regroup<BYTES, 2, BYTES>(reducer.filter(patch.part[0][0], patch.part[0][1]),
                                     reducer.filter(patch.part[1][0], patch.part[1][1]));
    }
#pragma unroll
    for (int product = XX; product < PRODUCTS; product++)
        filter_down<BYTES, 0>(out.product[product], window,
                              multiply<BYTES>(samples[product == YY], samples[product != XX]),
                              BYTES == 1 ? 0 : 32768);
    return out;
}

/* The logarithm plus LOG_OFFSET, modulo 2^32. Adding 2^23 takes the floor. */
constexpr uint32_t LOG_OFFSET = 0x4b000000 + 127 * VIF_LOG_ONE;

__device__ __forceinline__ uint32_t logarithm(int32_t value)
{
    constexpr float coefficients[] = { VIF_LOG_POLYNOMIAL };
    const uint32_t bits = __float_as_uint(__int2float_rz(value));
    const float x = __uint_as_float((bits & 0x007fff00) | 0x3f800000) - 1.5f;
    float sum = coefficients[0];

#pragma unroll
    for (int i = 1; i < VX_COUNT(coefficients); i++)
        sum = fmaf(sum, x, coefficients[i]);
    return __float_as_uint(__fadd_rd(sum, 0x1p23f)) + (bits >> 23) * VIF_LOG_ONE;
}

/*
 * vif_channel() without binary64. In real numbers, the unlimited signal and the part of t that the
 * gain explains are both c^2 / a. Epsilon and rounding move them by less than 1.4e-5 gain^2 +
 * 2^-18, so unless c^2 / a is that close to a whole number, its floor settles both.
 */
struct Quotient {
    int32_t floor;
    bool sure;
};

__device__ __forceinline__ Quotient explained_variance(int32_t a, int32_t c, float safe_gain)
{
    constexpr float ROUNDER = 0x1.8p23f; /* adding it leaves a whole number in the low bits */
    const float inverse = fast_reciprocal((float)a), gain = (float)c * inverse;
    const float estimate = gain * (float)c;
    const int32_t first = __float2int_rz(estimate);
    const int64_t rest = (int64_t)c * c - (int64_t)first * a; /* below 2^41 */
    const int32_t second =
        __float_as_int(fmaf((float)(int32_t)(rest >> 10), inverse * 1024, ROUNDER)) -
        __float_as_int(ROUNDER);
    const int32_t remainder = (int32_t)((uint32_t)rest - (uint32_t)second * a); /* about +-a / 2 */

    return { first + second + (remainder >> 31),
             fabsf((float)remainder) > fmaf(estimate, 1.4e-5f, (float)a * 0x1p-18f) &&
                 gain < safe_gain };
}

__device__ __noinline__ VifChannel channel_exactly(int32_t a, int32_t c, int32_t t, double limit)
{
    if (c == a) /* as wherever the pictures are the same: the gain is just below 1 */
        return { a - 1, max(t - a, 0) + VIF_NOISE };
    return vif_channel(a, c, t, limit);
}

/* A warp's 2048 pixels fit 32-bit sums of logarithms. */
template <int LIMITS> struct Totals {
    uint32_t textured, reference, information[LIMITS];
    uint64_t flat_variance;
};

/* Of a lane's four pixels. Those outside the picture have a = t = 0. */
struct Statistics {
    int32_t a[4], c[4], t[4];
};

template <int LIMITS>
__device__ __forceinline__ void add_textured(Totals<LIMITS> &totals, const Statistics &in,
                                             const VifKernelArgs &args)
{
    int32_t noise[4], signal[4][LIMITS];
    bool correlated[4], unsure[4];

#pragma unroll
    for (int i = 0; i < 4; i++) {
        const Quotient explained = explained_variance(in.a[i], in.c[i], args.safe_gain);

        correlated[i] = in.a[i] >= VIF_NOISE && in.c[i] > 0 && in.t[i] > 0;
        unsure[i] = correlated[i] && !explained.sure;
        noise[i] = max(in.t[i] - explained.floor - 1, 0) + VIF_NOISE;
#pragma unroll
        for (int j = 0; j < LIMITS; j++)
            signal[i][j] = min(explained.floor, in.a[i] | args.cap_bits[j]);
    }
    if (unsure[0] || unsure[1] || unsure[2] || unsure[3]) {
#pragma unroll
        for (int k = 0; k < 4 * LIMITS; k++) {
            const int i = k / LIMITS, j = k % LIMITS;

            if (unsure[i]) {
                const VifChannel exact =
                    channel_exactly(in.a[i], in.c[i], in.t[i], args.limits.gain[j]);

                signal[i][j] = exact.signal;
                noise[i] = exact.noise;
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint32_t reference = logarithm(in.a[i] + VIF_NOISE), floor = logarithm(noise[i]);

        totals.textured += in.a[i] >= VIF_NOISE;
        totals.reference += in.a[i] >= VIF_NOISE ? reference : 0;
#pragma unroll
        for (int j = 0; j < LIMITS; j++)
            totals.information[j] +=
                logarithm((correlated[i] ? signal[i][j] : 0) + noise[i]) - floor;
    }
}

/* Eight rows of a step. The lane has columns g and g + 8 of rows 2t and 2t + 1. */
template <int BYTES, int LIMITS>
__device__ __forceinline__ void measure_half(Totals<LIMITS> &totals, const Window<BYTES> &window,
                                             const Columns &left, const Columns &right, int half,
                                             int columns_left, int rows_left,
                                             const VifKernelArgs &args)
{
    Quad mean[2], moment[PRODUCTS];
    Statistics statistics;
    int32_t largest = 0;

#pragma unroll
    for (int side = 0; side < 2; side++)
        mean[side] = window.filter(left.mean[side][half], right.mean[side][half], 0);
#pragma unroll
    for (int product = XX; product < PRODUCTS; product++)
        moment[product] =
            window.filter(left.product[product][half], right.product[product][half], 32768);

#pragma unroll
    for (int i = 0; i < 4; i++) {
        const bool inside = 8 * (i / 2) < columns_left && 8 * half + i % 2 < rows_left;
        const uint32_t x = mean[0].word[i], y = mean[1].word[i];

        statistics.a[i] = inside ? vif_covariance(moment[XX].word[i], x, x) : 0;
        statistics.t[i] = inside ? max(vif_covariance(moment[YY].word[i], y, y), 0) : 0;
        statistics.c[i] = vif_covariance(moment[XY].word[i], x, y);
        totals.flat_variance += (uint32_t)(statistics.a[i] < VIF_NOISE ? statistics.t[i] : 0);
        largest = max(largest, statistics.a[i]);
    }
    if (__any_sync(ALL_LANES, largest >= VIF_NOISE))
        add_textured(totals, statistics, args);
}

template <int BYTES, int LIMITS> __device__ __forceinline__ void measure(const VifKernelArgs &args)
{
    __shared__ Tile<BYTES> tiles[2];
    const int frame = blockIdx.z, g = lane_index() / 4, t = lane_index() % 4;
    const int width = args.ref.frame[frame].width, height = args.ref.frame[frame].height;
    const int left = blockIdx.x * VIF_TILE_WIDTH, end = min(width - left, VIF_TILE_WIDTH);
    const int row = STEP * warp_index(), top = blockIdx.y * VIF_TILE_HEIGHT + row;
    const Window<BYTES> window(args.taps[0]);
    const Reducer<BYTES> reducer(args.taps[1]);
    uint64_t *sums = args.sums.frame[frame] + args.level * VIF_NB_SUMS;
    Totals<LIMITS> totals = {};

#pragma unroll 1
    for (int side = 0; side < 2; side++)
        tiles[side].stage((side ? args.dis : args.ref).frame[frame], left, top - row);
    __syncthreads();
    if (top >= height)
        return;

    const VxPlane *next[2] = { &args.next_ref.frame[frame], &args.next_dis.frame[frame] };
    const int next_y = top / 2 + 2 * t;
    const int next_rows = args.level < VIF_LEVELS - 1 ? height / 2 - next_y : 0;
    Columns before = filter_columns(window, reducer, tiles, 0, row);

#pragma unroll 1
    for (int x = 0; x < end; x += STEP) {
        const Columns after = filter_columns(window, reducer, tiles, x + STEP, row);
        const int next_x = (left + x) / 2 + g;

#pragma unroll
        for (int side = 0; side < 2; side++) {
            const uint2 reduced = reducer.filter(before.reduced[side], after.reduced[side]);

            /* The rows of the next level are padded to whole steps. */
            if (next_rows > 0)
                plane_row<uint16_t>(*next[side], next_y)[next_x] = reduced.x >> 16;
            if (next_rows > 1)
                plane_row<uint16_t>(*next[side], next_y + 1)[next_x] = reduced.y >> 16;
        }
#pragma unroll
        for (int half = 0; half < 2; half++)
            measure_half(totals, window, before, after, half, end - x - g, height - top - 2 * t,
                         args);
        before = after;
    }

    add_to_total(sums + VIF_SUM_TEXTURED, totals.textured);
    add_to_total(sums + VIF_SUM_FLAT_VARIANCE, totals.flat_variance);
    add_to_total(sums + VIF_SUM_REFERENCE,
                 totals.reference - totals.textured * (LOG_OFFSET + VIF_LOG_NOISE));
#pragma unroll
    for (int j = 0; j < LIMITS; j++)
        add_to_total(sums + VIF_SUM_INFORMATION + j, totals.information[j]);
}

#define MEASURE_KERNELS(name, bytes, min_blocks)                                                   \
    KERNEL(name, VifKernelArgs, VIF_THREADS, min_blocks)                                           \
    {                                                                                              \
        measure<bytes, 1>(args);                                                                   \
    }                                                                                              \
    KERNEL(name##_two_limits, VifKernelArgs, VIF_THREADS, min_blocks)                              \
    {                                                                                              \
        measure<bytes, 2>(args);                                                                   \
    }

MEASURE_KERNELS(vif_8bit, 1, 3)
MEASURE_KERNELS(vif_16bit, 2, 3)
