/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * VIF in vectors. Compiled once per instruction set.
 *
 * Every filter is a chain of 16-bit dot products. Samples and products are cut into 16-bit limbs,
 * and each limb is stored minus 32768 so that it is signed; as the taps sum to 65536, that only
 * flips the top bit of a sum. A lane holds two neighbours along the filter's axis, and the same
 * lanes give two outputs, an even and an odd one, under taps that are one place apart.
 */

#include <string.h>

#include "kernels/vif/vif_information_simd.h"

/* A band is worked on in tiles, from left to right, and a tile stays in the L1 cache. */
#define TILE_CHUNKS (TILE_WIDTH / VEC_WORDS)
#define CARRIED     (2 * VIF_MAX_RADIUS) /* columns that a tile takes over from the one before */

enum { XX, YY, XY, NB_PRODUCTS };
enum { EVEN, ODD };

/*
 * The signals to filter: both samples, and the limbs of their products. Products of 8-bit samples
 * have no low limbs.
 */
enum { MEAN, HIGH = MEAN + 2, LOW = HIGH + NB_PRODUCTS, NB_SIGNALS = LOW + NB_PRODUCTS };

/* A chunk of columns of two rows, as the halves of vec_zip(). */
typedef VecI32 RowPair[NB_SIGNALS][2];

/* One row after the vertical pass. */
typedef int16_t Columns[NB_SIGNALS][CARRIED + TILE_WIDTH];

/* The taps for pair k of the window, for even and for odd outputs. */
typedef struct Taps {
    VecI32 of[VIF_MAX_RADIUS + 1][2];
} Taps;

typedef struct Tile {
    union {
        RowPair pairs[VIF_BAND_ROWS / 2 + VIF_MAX_RADIUS];
        Channels channels;
    };
    Statistics statistics[TILE_VECTORS]; /* a chunk's even columns, then its odd */
    Columns columns[VIF_BAND_ROWS];
} Tile;

_Static_assert(sizeof(Tile) <= VIF_TILE_BYTES, "the tile outgrew its scratch memory");

/* The last level's centre tap does not fit a signed word, but all of its taps are even. */
VX_INLINE int tap_shift(int level)
{
    return level == VIF_LEVELS - 1;
}

VX_INLINE VecI32 tap_pair(int level, int k, int phase)
{
    const int offset = 2 * k - vif_radius(level) - phase;

    return vec_taps(vif_tap(level, offset) >> tap_shift(level),
                    vif_tap(level, offset + 1) >> tap_shift(level));
}

typedef struct Filtered {
    VecI32 sum[2 * NB_SIGNALS][2]; /* even and odd outputs */
} Filtered;

/*
 * Adds the windows of several signals to their sums. Pair k of signal i is at src + k * step +
 * i * distance. As many go in step as the registers hold, since a dot product has a long latency.
 */
VX_INLINE void filter(Filtered *out, const Taps *taps, int level, const void *src, size_t step,
                      size_t distance, int nb_signals)
{
    const int in_step = nb_signals / vx_ceil_div(nb_signals, VEC_REGISTERS / 3);

#pragma GCC unroll 4
    for (int first = 0; first < nb_signals; first += in_step) {
        /* Unrolled, this loop makes GCC spill the sums. */
#pragma GCC unroll 1
        for (int k = 0; k <= vif_radius(level); k++) {
            const VecI32 even = taps->of[k][EVEN], odd = taps->of[k][ODD];

#pragma GCC unroll 10
            for (int i = first; i < first + in_step; i++) {
                const VecI32 pair = vec_hold(vec_load((const char *)src + k * step + i * distance));

                out->sum[i][EVEN] = vec_dot2(out->sum[i][EVEN], pair, even);
                out->sum[i][ODD] = vec_dot2(out->sum[i][ODD], pair, odd);
            }
        }
#pragma GCC unroll 20
        for (int i = 2 * first; i < 2 * (first + in_step); i++)
            out->sum[i / 2][i % 2] = vec_hold(out->sum[i / 2][i % 2]) << tap_shift(level);
    }
}

VX_INLINE void start_sums(Filtered *out, int level, int first, int end, int32_t bias)
{
#pragma GCC unroll 16
    for (int i = first; i < end; i++)
        out->sum[i][EVEN] = out->sum[i][ODD] = vec_splat(bias >> tap_shift(level));
}

VX_INLINE VecI32 to_limbs(VecU16 words)
{
    return (VecI32)(words ^ 0x8000);
}

/* Takes rows 2k and 2k + 1 from column x on. */
VX_INLINE void load_pair(RowPair pair, const VifBand *band, int x, ptrdiff_t k, bool is_8bit)
{
    VecU16 rows[2][2];

    for (int i = 0; i < 2; i++) {
        rows[0][i] = (VecU16)vec_load(band->ref[2 * k + i] + x);
        rows[1][i] = (VecU16)vec_load(band->dis[2 * k + i] + x);
        __builtin_prefetch(band->ref[2 * k + i] + x + TILE_WIDTH + VEC_WORDS);
        __builtin_prefetch(band->dis[2 * k + i] + x + TILE_WIDTH + VEC_WORDS);
    }
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        const VecU16 samples[2] = { (VecU16)vec_zip(rows[0][0], rows[0][1], half),
                                    (VecU16)vec_zip(rows[1][0], rows[1][1], half) };

        for (int side = 0; side < 2; side++)
            pair[MEAN + side][half] = to_limbs(samples[side]);
#pragma GCC unroll 3
        for (int product = XX; product < NB_PRODUCTS; product++) {
            const VecU16 p = samples[product == YY], q = samples[product != XX];

            pair[HIGH + product][half] = to_limbs(vec_mul_high_words(p, q));
            if (!is_8bit)
                pair[LOW + product][half] = to_limbs(p * q);
        }
    }
}

/*
 * A product's rounded sum is that of its high limbs plus the rounded sum of its low limbs, over
 * 65536. The latter comes out 32768 too small, which the former's bias makes up for.
 */
#define LIMB_BIAS 32768

/* The vertical pass for rows 2k and 2k + 1, which go to column x. */
VX_INLINE void filter_columns(Tile *tile, const Taps *taps, ptrdiff_t k, int x, int level,
                              bool is_8bit)
{
    Filtered f;

    start_sums(&f, level, 2 * MEAN, 2 * HIGH, LIMB_BIAS);
    start_sums(&f, level, 2 * HIGH, 2 * NB_SIGNALS, is_8bit ? 0 : LIMB_BIAS);
    filter(&f, taps, level, tile->pairs[k], sizeof(RowPair), VEC_BYTES,
           2 * (is_8bit ? LOW : NB_SIGNALS));
#pragma GCC unroll 2
    for (int row = EVEN; row <= ODD; row++) {
        Columns *out = &tile->columns[2 * k + row];

#pragma GCC unroll 2
        for (ptrdiff_t i = MEAN; i < HIGH; i++)
            vec_store((*out)[i] + x,
                      vec_unzip_high_words(f.sum[2 * i][row], f.sum[2 * i + 1][row]));
#pragma GCC unroll 3
        for (int product = XX; product < NB_PRODUCTS; product++) {
            VecI32 halves[2], low, high;

#pragma GCC unroll 2
            for (int half = 0; half < 2; half++)
                halves[half] = f.sum[2 * (HIGH + product) + half][row] +
                               (f.sum[2 * (LOW + product) + half][row] >> 16);
            vec_unzip_words(halves[0], halves[1], &low, &high);
            vec_store((*out)[HIGH + product] + x, high);
            vec_store((*out)[LOW + product] + x, to_limbs((VecU16)low));
        }
    }
}

/* The horizontal pass for one chunk. It also finishes the chunk above, if there is one. */
VX_INLINE void filter_row(Statistics out[2], Statistics *above, Columns in, int chunk,
                          const Taps *taps, int level)
{
    Filtered f;

    start_sums(&f, level, MEAN, HIGH, INT32_MIN);
    start_sums(&f, level, HIGH, NB_SIGNALS, LIMB_BIAS);
    if (above)
        find_gain(&above[EVEN]);
    filter(&f, taps, level, &in[0][chunk * VEC_WORDS + CARRIED - 2 * vif_radius(level)],
           sizeof(int32_t), sizeof(in[0]), NB_SIGNALS);
    if (above)
        find_gain(&above[ODD]);
#pragma GCC unroll 2
    for (int phase = EVEN; phase <= ODD; phase++) {
        Statistics *pixels = &out[phase];
        VecI32 *const outputs[] = { [XX] = &pixels->a, [YY] = &pixels->t, [XY] = &pixels->c };

#pragma GCC unroll 3
        for (int product = XX; product < NB_PRODUCTS; product++) {
            /* The extra 2^63 takes the flipped top bit out of the moment. */
            const VecI32 square = vec_mul_shift_unsigned(f.sum[MEAN + (product == YY)][phase],
                                                         f.sum[MEAN + (product != XX)][phase],
                                                         (1ull << 31) + (1ull << 63), 32);

            *outputs[product] =
                f.sum[HIGH + product][phase] + (f.sum[LOW + product][phase] >> 16) - square;
        }
    }
}

VX_INLINE void carry_columns(Columns row)
{
#pragma GCC unroll 8
    for (int i = 0; i < NB_SIGNALS; i++)
        memcpy(row[i], row[i] + TILE_WIDTH, CARRIED * sizeof(row[i][0]));
}

/* A pixel with no variance in either picture adds to no sum. */
static void blank_from(Statistics *row, int width)
{
    for (int i = 0; i < ROW_VECTORS; i++) {
        const VecI32 inside = 2 * vec_lane_index() < width - i / 2 * VEC_WORDS - i % 2;

        row[i].a &= inside;
        row[i].t &= inside;
    }
}

/* The vertical pass for the columns that the windows of the tile at x are the first to reach. */
VX_INLINE void filter_tile_columns(Tile *tile, const Taps *taps, const VifBand *band, int x,
                                   int level, bool is_8bit)
{
    const int radius = vif_radius(level), nb_pairs = vx_ceil_div(band->nb_rows, 2);

    for (int i = 0; i < TILE_WIDTH; i += VEC_WORDS) {
        /* Loading is all stores and filtering all arithmetic, so the two take turns. */
        for (int k = 0; k <= nb_pairs + radius; k++) {
            if (k < nb_pairs + radius)
                load_pair(tile->pairs[k], band, x + radius + i, k, is_8bit);
            if (k > radius)
                filter_columns(tile, taps, k - radius - 1, CARRIED + i, level, is_8bit);
        }
    }
}

VX_INLINE void filter_tile_rows(Tile *tile, const Taps *taps, int nb_rows, int level)
{
    Statistics *row = tile->statistics;

    /* Divisions are slow but have a unit of their own, so they run beside the next row's filter. */
    for (int y = 0; y < nb_rows; y++, row += ROW_VECTORS) {
        for (int i = 0; i < TILE_CHUNKS; i++)
            filter_row(row + 2 * i, y ? row + 2 * i - ROW_VECTORS : NULL, tile->columns[y], i, taps,
                       level);
        carry_columns(tile->columns[y]);
    }
    for (int i = 0; i < ROW_VECTORS; i++)
        find_gain(row - ROW_VECTORS + i);
}

VX_INLINE void measure_band(const VifBand *band, Totals *totals, int level, bool is_8bit)
{
    Tile *tile = band->temp;
    Taps taps;

#pragma GCC unroll 18
    for (int i = 0; i < 2 * (vif_radius(level) + 1); i++)
        taps.of[i / 2][i % 2] = tap_pair(level, i / 2, i % 2);

    for (int x = -TILE_WIDTH; x < band->width; x += TILE_WIDTH) {
        filter_tile_columns(tile, &taps, band, x, level, is_8bit);
        if (x < 0) {
            for (int y = 0; y < band->nb_rows; y++)
                carry_columns(tile->columns[y]);
            continue;
        }
        filter_tile_rows(tile, &taps, band->nb_rows, level);
        for (int y = 0; x + TILE_WIDTH > band->width && y < band->nb_rows; y++)
            blank_from(&tile->statistics[y * ROW_VECTORS], band->width - x);
        add_information(totals, &tile->channels, tile->statistics, band->nb_rows * ROW_VECTORS,
                        band->limits);
    }
}

void VEC_NAME(vx_vif_measure)(const VifBand *band, uint64_t sums[VIF_NB_SUMS])
{
    Totals totals = { 0 };

    if (band->is_8bit)
        measure_band(band, &totals, 0, true);
    else if (band->level == 0)
        measure_band(band, &totals, 0, false);
    else if (band->level == 1)
        measure_band(band, &totals, 1, false);
    else if (band->level == 2)
        measure_band(band, &totals, 2, false);
    else
        measure_band(band, &totals, 3, false);
    for (int i = 0; i < VIF_NB_SUMS; i++)
        sums[i] += vec_total64(totals.of[i]);
}

VX_INLINE void reduce_row(uint16_t *dst, const uint16_t *const *src, int width, int level,
                          uint16_t *temp)
{
    const int radius = vif_radius(level), shift = tap_shift(level);
    const VecI32 start = vec_splat(LIMB_BIAS >> shift);
    const uint16_t *rows[VIF_MAX_RADIUS + 2];

    for (int k = 0; k <= 2 * radius + 1; k++)
        rows[k] = src[vx_min(k, 2 * radius)];

    for (int x = -VEC_WORDS; x < width + radius; x += VEC_WORDS) {
        VecI32 first = start, second = start;

#pragma GCC unroll 5
        for (int k = 0; k <= 2 * radius; k += 2) {
            const VecU16 top = (VecU16)to_limbs((VecU16)vec_load(rows[k] + x));
            const VecU16 bottom = (VecU16)to_limbs((VecU16)vec_load(rows[k + 1] + x));

            first = vec_dot2(first, vec_zip(top, bottom, 0), tap_pair(level, k / 2, EVEN));
            second = vec_dot2(second, vec_zip(top, bottom, 1), tap_pair(level, k / 2, EVEN));
        }
        vec_store(temp + x, vec_unzip_high_words(first << shift, second << shift));
    }

    for (int x = 0; x < width / 2; x += VEC_WORDS) {
        const uint16_t *window = temp + (2 * x - radius);
        VecI32 first = start, second = start;

#pragma GCC unroll 5
        for (int k = 0; k <= 2 * radius; k += 2) {
            first = vec_dot2(first, vec_load(window + k), tap_pair(level, k / 2, EVEN));
            second =
                vec_dot2(second, vec_load(window + k + VEC_WORDS), tap_pair(level, k / 2, EVEN));
        }
        vec_store(dst + x,
                  to_limbs((VecU16)vec_narrow(first << shift >> 16, second << shift >> 16)));
    }
}

void VEC_NAME(vx_vif_reduce)(uint16_t *dst, const uint16_t *const *rows, int width, int level,
                             uint16_t *temp)
{
    if (level == 1)
        reduce_row(dst, rows, width, 1, temp);
    else if (level == 2)
        reduce_row(dst, rows, width, 2, temp);
    else
        reduce_row(dst, rows, width, 3, temp);
}
