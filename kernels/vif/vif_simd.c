/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * VIF in vectors. Compiled once per instruction set.
 *
 * Every filter is a chain of 16-bit dot products. Samples and products are cut into 16-bit limbs,
 * and each limb is stored minus 32768 so that it is signed; as the taps sum to 65536, that only
 * flips the top bit of a sum. A lane holds two neighbours along the filter's axis, and the same
 * lanes give two outputs, an even and an odd one, under taps that are one place apart.
 */

#include "kernels/simd/vec.h"
#include "kernels/vif/vif.h"

/* Columns that are worked on together, so that the rows under the window stay in the L1 cache. */
#define BLOCK_WIDTH 128
#define CHUNKS      ((BLOCK_WIDTH + 2 * VIF_MAX_RADIUS + VEC_WORDS - 1) / VEC_WORDS)
#define BLOCK_SPAN  (CHUNKS * VEC_WORDS)

enum { XX, YY, XY, NB_PRODUCTS };
enum { EVEN, ODD };

/* The limbs of one signal in a chunk of columns of two rows, as halves of vec_zip(). */
typedef struct Zipped {
    VecI32 half[2];
} Zipped;

typedef struct RowPair {
    Zipped mean[CHUNKS][2];
    Zipped high[CHUNKS][NB_PRODUCTS];
    Zipped low[CHUNKS][NB_PRODUCTS]; /* unused for 8-bit samples */
} RowPair;

/* One row after the vertical pass. Column 0 is one radius left of the block. */
typedef struct Columns {
    int16_t mean[2][BLOCK_SPAN];
    int16_t product[NB_PRODUCTS][2][BLOCK_SPAN]; /* low and high limbs */
} Columns;

/* Local statistics of one row: per chunk, the even columns and then the odd ones. */
typedef struct Statistics {
    VecI32 a[BLOCK_WIDTH / VEC_LANES], t[BLOCK_WIDTH / VEC_LANES], c[BLOCK_WIDTH / VEC_LANES];
} Statistics;

typedef struct Block {
    RowPair ring[VIF_MAX_RADIUS + 1];
    Statistics statistics[2];
    Columns columns[2];
} Block;

_Static_assert(sizeof(Block) <= VIF_BLOCK_BYTES, "the block outgrew its scratch memory");

typedef struct Totals {
    VecI32 textured, reference, information[VIF_MAX_LIMITS];
    VecSum flat_variance;
} Totals;

/* The last level's centre tap does not fit a signed word, but all of its taps are even. */
VX_INLINE int tap_shift(int level)
{
    return level == VIF_LEVELS - 1;
}

/* The taps for pair k of the window of an even or odd output. */
VX_INLINE VecI32 tap_pair(int level, int k, int phase)
{
    const int offset = 2 * k - vif_radius(level) - phase;

    return vec_taps(vif_tap(level, offset) >> tap_shift(level),
                    vif_tap(level, offset + 1) >> tap_shift(level));
}

/* Two signals, each filtered for even and odd outputs. */
typedef struct Filtered {
    VecI32 sum[2][2];
} Filtered;

/* Pair k of the first signal is at pairs[k] + offset, and the second lies `distance` further. */
VX_INLINE Filtered filter(int level, const uint8_t *const *pairs, size_t offset, size_t distance,
                          int32_t bias)
{
    const VecI32 start = vec_splat(bias >> tap_shift(level));
    Filtered out = { { { start, start }, { start, start } } };

#pragma GCC unroll 9
    for (int k = 0; k <= vif_radius(level); k++) {
        const VecI32 first = vec_hold(vec_load(pairs[k] + offset));
        const VecI32 second = vec_hold(vec_load(pairs[k] + offset + distance));

        for (int phase = EVEN; phase <= ODD; phase++) {
            const VecI32 taps = tap_pair(level, k, phase);

            out.sum[phase][0] = vec_dot2(out.sum[phase][0], first, taps);
            out.sum[phase][1] = vec_dot2(out.sum[phase][1], second, taps);
        }
    }
    for (int phase = EVEN; phase <= ODD; phase++) {
        out.sum[phase][0] <<= tap_shift(level);
        out.sum[phase][1] <<= tap_shift(level);
    }
    return out;
}

VX_INLINE Zipped zip_limbs(VecU16 top, VecU16 bottom)
{
    top ^= 0x8000;
    bottom ^= 0x8000;
    return (Zipped){ { vec_zip(top, bottom, 0), vec_zip(top, bottom, 1) } };
}

/* Takes rows y and y + 1 from column x on. */
VX_INLINE void load_pair(RowPair *pair, const VifLevel *level, int x, int y, int chunks,
                         bool is_8bit)
{
    const uint16_t *rows[2][2] = {
        { vx_strip_row(level->ref, y), vx_strip_row(level->ref, y + 1) },
        { vx_strip_row(level->dis, y), vx_strip_row(level->dis, y + 1) },
    };

    for (int i = 0; i < chunks; i++, x += VEC_WORDS) {
        VecU16 top[2], bottom[2];

        for (int side = 0; side < 2; side++) {
            top[side] = (VecU16)vec_load(rows[side][0] + x);
            bottom[side] = (VecU16)vec_load(rows[side][1] + x);
            pair->mean[i][side] = zip_limbs(top[side], bottom[side]);
        }
#pragma GCC unroll 3
        for (int product = XX; product < NB_PRODUCTS; product++) {
            const int p = product == YY, q = product != XX;

            pair->high[i][product] = zip_limbs(vec_mul_high_words(top[p], top[q]),
                                               vec_mul_high_words(bottom[p], bottom[q]));
            if (!is_8bit)
                pair->low[i][product] = zip_limbs(top[p] * top[q], bottom[p] * bottom[q]);
        }
    }
}

/*
 * A product's rounded sum is that of its high limbs plus the rounded sum of its low limbs, over
 * 65536. The latter comes out 32768 too small, which the former's bias makes up for.
 */
#define LIMB_BIAS 32768

VX_INLINE void filter_columns(Columns out[2], const uint8_t *const *pairs, int index, int chunks,
                              bool is_8bit)
{
    for (int i = 0; i < chunks; i++) {
        const size_t x = (size_t)i * VEC_WORDS;

        for (int side = 0; side < 2; side++) {
            const size_t offset = offsetof(RowPair, mean) + (2 * i + side) * sizeof(Zipped);
            const Filtered mean = filter(index, pairs, offset, VEC_BYTES, LIMB_BIAS);

            for (int row = EVEN; row <= ODD; row++)
                vec_store(out[row].mean[side] + x,
                          vec_unzip_high_words(mean.sum[row][0], mean.sum[row][1]));
        }
        for (int product = XX; product < NB_PRODUCTS; product++) {
            const size_t offset = (NB_PRODUCTS * i + product) * sizeof(Zipped);
            Filtered sums = filter(index, pairs, offsetof(RowPair, high) + offset, VEC_BYTES,
                                   is_8bit ? 0 : LIMB_BIAS);

            if (!is_8bit) {
                const Filtered low =
                    filter(index, pairs, offsetof(RowPair, low) + offset, VEC_BYTES, LIMB_BIAS);

                for (int row = EVEN; row <= ODD; row++) {
                    sums.sum[row][0] += low.sum[row][0] >> 16;
                    sums.sum[row][1] += low.sum[row][1] >> 16;
                }
            }
            for (int row = EVEN; row <= ODD; row++) {
                VecI32 low, high;

                vec_unzip_words(sums.sum[row][0], sums.sum[row][1], &low, &high);
                vec_store(out[row].product[product][0] + x, (VecI32)((VecU16)low ^ 0x8000));
                vec_store(out[row].product[product][1] + x, high);
            }
        }
    }
}

VX_INLINE void filter_row(Statistics *out, const Columns *in, int index, int chunks)
{
    const size_t distance = sizeof(in->mean[0]);
    VecI32 *const outputs[NB_PRODUCTS] = { [XX] = out->a, [YY] = out->t, [XY] = out->c };
    const uint8_t *pairs[VIF_MAX_RADIUS + 1];

    for (int k = 0; k <= VIF_MAX_RADIUS; k++)
        pairs[k] = (const uint8_t *)in + k * sizeof(int32_t);

    for (int i = 0; i < chunks; i++) {
        const size_t x = (size_t)i * VEC_BYTES;
        Filtered mean = filter(index, pairs, offsetof(Columns, mean) + x, distance, INT32_MIN);

#pragma GCC unroll 3
        for (int product = XX; product < NB_PRODUCTS; product++) {
            const size_t offset = offsetof(Columns, product) + product * sizeof(in->product[0]);
            const Filtered limbs = filter(index, pairs, offset + x, distance, LIMB_BIAS);

            for (int phase = EVEN; phase <= ODD; phase++) {
                /* The extra 2^63 takes the flipped top bit out of the moment. */
                const VecI32 square = vec_mul_shift_unsigned(mean.sum[phase][product == YY],
                                                             mean.sum[phase][product != XX],
                                                             (1ull << 31) + (1ull << 63), 32);

                outputs[product][2 * i + phase] =
                    (limbs.sum[phase][0] >> 16) + limbs.sum[phase][1] - square;
            }
        }
    }
}

#define LOG_OFFSET (127 * VIF_LOG_ONE) /* the bias of the exponent */

/* Vectors whose polynomials go in step; one alone would stall the processor. */
#define LOG_GROUP 4

/* The sum of the logarithms, less that of VIF_NOISE each. There must be room for a whole group. */
VX_INLINE VecI32 sum_logarithms(VecI32 *values, int count)
{
    static const float coefficients[] = { VIF_LOG_POLYNOMIAL };
    VecI32 fractions = { 0 }, exponents = { 0 };
    int done = 0;

    for (int i = 0; i < LOG_GROUP - 1; i++)
        values[count + i] = vec_splat(VIF_NOISE);
    for (; done < count; done += LOG_GROUP) {
        VecF32 x[LOG_GROUP], sum[LOG_GROUP];

        for (int i = 0; i < LOG_GROUP; i++) {
            /* With the 17th leading bit cleared, the conversion cannot round up into the 16. */
            const VecI32 value = values[done + i],
                         bits = (VecI32)vec_to_float(value & ~(value >> 16));

            exponents += bits >> 23;
            x[i] = (VecF32)((bits & 0x007fff00) | 0x3f800000) - 1.5f;
            sum[i] = vec_splat_float(coefficients[0]);
        }
#pragma GCC unroll 8
        for (int k = 1; k < VX_COUNT(coefficients); k++)
            for (int i = 0; i < LOG_GROUP; i++)
                sum[i] = (VecF32)vec_hold(
                    (VecI32)vec_fma(sum[i], x[i], vec_splat_float(coefficients[k])));
        for (int i = 0; i < LOG_GROUP; i++)
            fractions += vec_truncate(sum[i]);
    }
    return fractions + exponents * VIF_LOG_ONE - done * (LOG_OFFSET + VIF_LOG_NOISE);
}

/* The arguments of the logarithms of two rows. They are VIF_NOISE where a pixel adds nothing. */
#define MAX_CHANNELS (2 * BLOCK_WIDTH / VEC_LANES + LOG_GROUP)
typedef struct Channels {
    VecI32 reference[MAX_CHANNELS], noise[MAX_CHANNELS], received[VIF_MAX_LIMITS][MAX_CHANNELS];
} Channels;

/* vif_channel() for the vectors that have a textured pixel. Appends them, and returns the count. */
VX_INLINE int find_channels(Channels *out, int count, Totals *totals, const Statistics *in,
                            int width, const VifLimits *limits, int nb_limits)
{
    for (int i = 0; i < 2 * vx_ceil_div(width, VEC_WORDS); i++) {
        const VecI32 inside = 2 * vec_lane_index() < width - i / 2 * VEC_WORDS - i % 2;
        const VecI32 a = in->a[i], c = in->c[i], t = vec_max(in->t[i], vec_splat(0)) & inside;
        const VecI32 textured = (a >= VIF_NOISE) & inside;
        const VecI32 correlated = textured & (vec_min(c, t) > 0);
        VecF64 variance[2], gain[2], residual[2];
        VecI32 noise;

        vec_sum_add(&totals->flat_variance, t & ~textured);
        if (!vec_any(textured))
            continue;
        totals->textured -= textured;

        for (int half = 0; half < 2; half++) {
            const VecF64 covariance = vec_to_double(c, half);

            variance[half] = vec_to_double(a, half);
            gain[half] = covariance / (variance[half] + VIF_EPSILON);
            residual[half] = vec_to_double(t, half) - gain[half] * covariance;
        }
        noise = vec_max(vec_truncate_doubles(residual[0], residual[1]), vec_splat(0)) & correlated;
        out->noise[count] = noise += VIF_NOISE;
        out->reference[count] = (a & textured) + VIF_NOISE;
        for (int j = 0; j < nb_limits; j++) {
            const VecF64 first = vec_min_double(gain[0], limits->gain[j]);
            const VecF64 second = vec_min_double(gain[1], limits->gain[j]);
            const VecI32 signal =
                vec_truncate_doubles(first * first * variance[0], second * second * variance[1]);

            out->received[j][count] = (signal & correlated) + noise;
        }
        count++;
    }
    return count;
}

/* In short loops, where one long chain of dependent operations would stall the processor. */
static __attribute__((noinline)) void add_rows(Totals *totals, const Statistics *rows, int nb_rows,
                                               int width, VifLimits limits)
{
    Totals sums = *totals;
    Channels channels;
    VecI32 noise;
    int count = 0;

    for (int i = 0; i < nb_rows; i++)
        count = limits.count == 1
                    ? find_channels(&channels, count, &sums, &rows[i], width, &limits, 1)
                    : find_channels(&channels, count, &sums, &rows[i], width, &limits, 2);
    sums.reference += sum_logarithms(channels.reference, count);
    noise = sum_logarithms(channels.noise, count);
    for (int i = 0; i < limits.count; i++)
        sums.information[i] += sum_logarithms(channels.received[i], count) - noise;
    *totals = sums;
}

VX_INLINE void measure_block(const VifLevel *level, int x, int index, bool is_8bit, Totals *totals)
{
    const int radius = vif_radius(index), width = vx_min(level->ref->width - x, BLOCK_WIDTH);
    const int chunks = vx_ceil_div(width + 2 * radius, VEC_WORDS);
    Block *block = level->temp;
    const uint8_t *pairs[VIF_MAX_RADIUS + 1];

    for (int k = 0; k < radius; k++)
        load_pair(&block->ring[k], level, x - radius, level->rows.begin - radius + 2 * k, chunks,
                  is_8bit);

    for (int y = level->rows.begin, top = 0; y < level->rows.end; y += 2, top++) {
        const int nb_rows = vx_min(2, level->rows.end - y);

        load_pair(&block->ring[(top + radius) % (radius + 1)], level, x - radius, y + radius,
                  chunks, is_8bit);
        for (int k = 0; k <= radius; k++)
            pairs[k] = (const uint8_t *)&block->ring[(top + k) % (radius + 1)];
        filter_columns(block->columns, pairs, index, chunks, is_8bit);

        for (int row = 0; row < nb_rows; row++)
            filter_row(&block->statistics[row], &block->columns[row], index,
                       vx_ceil_div(width, VEC_WORDS));
        add_rows(totals, block->statistics, nb_rows, width, *level->limits);
    }
}

void VEC_NAME(vx_vif_measure)(const VifLevel *level, uint64_t sums[VIF_NB_SUMS])
{
    for (int x = 0; x < level->ref->width; x += BLOCK_WIDTH) {
        Totals totals = { 0 };

        if (level->is_8bit)
            measure_block(level, x, 0, true, &totals);
        else if (level->index == 0)
            measure_block(level, x, 0, false, &totals);
        else if (level->index == 1)
            measure_block(level, x, 1, false, &totals);
        else if (level->index == 2)
            measure_block(level, x, 2, false, &totals);
        else
            measure_block(level, x, 3, false, &totals);

        sums[VIF_SUM_TEXTURED] += vec_total(totals.textured);
        sums[VIF_SUM_FLAT_VARIANCE] += vec_sum_total(totals.flat_variance);
        sums[VIF_SUM_REFERENCE] += vec_total(totals.reference);
        for (int i = 0; i < VIF_MAX_LIMITS; i++)
            sums[VIF_SUM_INFORMATION + i] += vec_total(totals.information[i]);
    }
}

VX_INLINE void reduce_row(uint16_t *dst, const VxStrip *src, int level, int y, uint16_t *temp)
{
    const int radius = vif_radius(level), shift = tap_shift(level);
    const VecI32 start = vec_splat(LIMB_BIAS >> shift);
    const uint16_t *rows[2 * VIF_MAX_RADIUS + 2];

    for (int k = 0; k <= 2 * radius + 1; k++)
        rows[k] = vx_strip_row(src, 2 * y - radius + vx_min(k, 2 * radius));

    for (int x = -radius; x < src->width + radius; x += VEC_WORDS) {
        VecI32 first = start, second = start;

#pragma GCC unroll 5
        for (int k = 0; k <= 2 * radius; k += 2) {
            const Zipped pair =
                zip_limbs((VecU16)vec_load(rows[k] + x), (VecU16)vec_load(rows[k + 1] + x));

            first = vec_dot2(first, pair.half[0], tap_pair(level, k / 2, EVEN));
            second = vec_dot2(second, pair.half[1], tap_pair(level, k / 2, EVEN));
        }
        vec_store(temp + x, vec_unzip_high_words(first << shift, second << shift));
    }

    for (int x = 0; x < src->width / 2; x += VEC_WORDS) {
        const uint16_t *window = temp + (2 * x - radius);
        VecI32 first = start, second = start;

#pragma GCC unroll 5
        for (int k = 0; k <= 2 * radius; k += 2) {
            first = vec_dot2(first, vec_load(window + k), tap_pair(level, k / 2, EVEN));
            second =
                vec_dot2(second, vec_load(window + k + VEC_WORDS), tap_pair(level, k / 2, EVEN));
        }
        vec_store(
            dst + x,
            (VecI32)((VecU16)vec_narrow(first << shift >> 16, second << shift >> 16) ^ 0x8000));
    }
}

void VEC_NAME(vx_vif_reduce)(uint16_t *dst, const VxStrip *src, int level, int y, uint16_t *temp)
{
    if (level == 1)
        reduce_row(dst, src, 1, y, temp);
    else if (level == 2)
        reduce_row(dst, src, 2, y, temp);
    else
        reduce_row(dst, src, 3, y, temp);
}
