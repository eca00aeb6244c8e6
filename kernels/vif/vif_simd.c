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

#define CARRIED (2 * VIF_MAX_RADIUS) /* columns that a tile takes over from the one before */

enum { XX, YY, XY, NB_PRODUCTS };

/*
 * The signals to filter: both samples, and the limbs of their products. Only the first rung filters
 * those before MEAN_Y, and products of 8-bit samples have no low limbs. In this order, the signals
 * that are needed are always neighbours.
 */
enum { LOW_XX, HIGH_XX, MEAN_X, MEAN_Y, HIGH_YY, HIGH_XY, LOW_YY, LOW_XY, NB_SIGNALS };

static const int high_of[NB_PRODUCTS] = { HIGH_XX, HIGH_YY, HIGH_XY };
static const int low_of[NB_PRODUCTS] = { LOW_XX, LOW_YY, LOW_XY };

/* The code is compiled once for each kind of band. */
typedef struct Kind {
    int level;
    bool is_8bit, is_first_rung;
} Kind;

/* A chunk of columns of two rows, as the halves of vec_zip(). */
typedef VecI32 RowPair[NB_SIGNALS][2];

/* One row after the vertical pass. */
typedef int16_t Columns[NB_SIGNALS][CARRIED + TILE_WIDTH];

/* The taps for pair k of the window, for even and for odd outputs. */
typedef struct Taps {
    VecI32 of[VIF_MAX_RADIUS + 1][2];
} Taps;

/* A band is worked on in tiles, from left to right, and a tile stays in the L1 cache. */
typedef struct Tile {
    union {
        RowPair pairs[VIF_BAND_ROWS / 2 + VIF_MAX_RADIUS];
        Channels channels;
    };
    Statistics statistics[TILE_VECTORS]; /* a chunk's even columns, then its odd */
    Columns columns[VIF_BAND_ROWS];
    Reference reference[]; /* like `statistics`; in a ladder, tile after tile of the whole band */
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
                      size_t distance, VxRange signals)
{
    const int count = vx_range_length(signals);
    const int in_step = count / vx_ceil_div(count, VEC_REGISTERS / 3);

#pragma GCC unroll 4
    for (int first = signals.begin; first < signals.end; first += in_step) {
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

/* Each signal has `width` pairs of sums. */
VX_INLINE void start_sums(Filtered *out, int level, int width, int32_t of_means, int32_t of_limbs)
{
#pragma GCC unroll 16
    for (int i = 0; i < width * NB_SIGNALS; i++) {
        const bool is_mean = i / width == MEAN_X || i / width == MEAN_Y;

        out->sum[i][EVEN] = out->sum[i][ODD] =
            vec_splat((is_mean ? of_means : of_limbs) >> tap_shift(level));
    }
}

VX_INLINE VecI32 to_limbs(VecU16 words)
{
    return (VecI32)(words ^ 0x8000);
}

/* Takes rows 2k and 2k + 1 from column x on. */
VX_INLINE void load_pair(RowPair pair, const VifBand *band, int rung, int x, ptrdiff_t k, Kind kind)
{
    VecU16 rows[2][2];

    for (int i = 0; i < 2; i++) {
        rows[0][i] = (VecU16)vec_load(band->ref[2 * k + i] + x);
        rows[1][i] = (VecU16)vec_load(band->dis[rung][2 * k + i] + x);
        __builtin_prefetch(band->ref[2 * k + i] + x + TILE_WIDTH + VEC_WORDS);
        __builtin_prefetch(band->dis[rung][2 * k + i] + x + TILE_WIDTH + VEC_WORDS);
    }
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        const VecU16 samples[2] = { (VecU16)vec_zip(rows[0][0], rows[0][1], half),
                                    (VecU16)vec_zip(rows[1][0], rows[1][1], half) };

        for (int side = !kind.is_first_rung; side < 2; side++)
            pair[MEAN_X + side][half] = to_limbs(samples[side]);
#pragma GCC unroll 3
        for (int product = kind.is_first_rung ? XX : YY; product < NB_PRODUCTS; product++) {
            const VecU16 p = samples[product == YY], q = samples[product != XX];

            pair[high_of[product]][half] = to_limbs(vec_mul_high_words(p, q));
            if (!kind.is_8bit)
                pair[low_of[product]][half] = to_limbs(p * q);
        }
    }
}

/*
 * A product's rounded sum is that of its high limbs plus the rounded sum of its low limbs, over
 * 65536. The latter comes out 32768 too small, which the former's bias makes up for.
 */
#define LIMB_BIAS 32768

VX_INLINE VxRange signals_of(bool is_first_rung, bool with_low_limbs)
{
    const int first = with_low_limbs ? LOW_XX : HIGH_XX;

    return vx_range(is_first_rung ? first : MEAN_Y, with_low_limbs ? NB_SIGNALS : LOW_YY);
}

/* The vertical pass for rows 2k and 2k + 1, which go to column x. */
VX_INLINE void filter_columns(Tile *tile, const Taps *taps, ptrdiff_t k, int x, Kind kind)
{
    const VxRange signals = signals_of(kind.is_first_rung, !kind.is_8bit);
    Filtered f;

    start_sums(&f, kind.level, 2, LIMB_BIAS, kind.is_8bit ? 0 : LIMB_BIAS);
    filter(&f, taps, kind.level, tile->pairs[k], sizeof(RowPair), VEC_BYTES,
           vx_range(2 * signals.begin, 2 * signals.end));
#pragma GCC unroll 2
    for (int row = EVEN; row <= ODD; row++) {
        Columns *out = &tile->columns[2 * k + row];

#pragma GCC unroll 2
        for (ptrdiff_t i = kind.is_first_rung ? MEAN_X : MEAN_Y; i <= MEAN_Y; i++)
            vec_store((*out)[i] + x,
                      vec_unzip_high_words(f.sum[2 * i][row], f.sum[2 * i + 1][row]));
#pragma GCC unroll 3
        for (int product = kind.is_first_rung ? XX : YY; product < NB_PRODUCTS; product++) {
            VecI32 halves[2], low, high;

#pragma GCC unroll 2
            for (int half = 0; half < 2; half++)
                halves[half] = f.sum[2 * high_of[product] + half][row] +
                               (f.sum[2 * low_of[product] + half][row] >> 16);
            vec_unzip_words(halves[0], halves[1], &low, &high);
            vec_store((*out)[high_of[product]] + x, high);
            vec_store((*out)[low_of[product]] + x, to_limbs((VecU16)low));
        }
    }
}

VX_INLINE VecI32 covariance(const Filtered *f, int product, int phase, VecI32 mean_p, VecI32 mean_q)
{
    /* The extra 2^63 takes the flipped top bit out of the moment. */
    return f->sum[high_of[product]][phase] + (f->sum[low_of[product]][phase] >> 16) -
           vec_mul_shift_unsigned(mean_p, mean_q, (1ull << 31) + (1ull << 63), 32);
}

/* The horizontal pass for one chunk. */
VX_INLINE void filter_row(Statistics *out, Reference *reference, const int16_t *in,
                          const Taps *taps, Kind kind)
{
    Filtered f;

    start_sums(&f, kind.level, 1, INT32_MIN, LIMB_BIAS);
    filter(&f, taps, kind.level, in - 2 * vif_radius(kind.level), sizeof(int32_t),
           sizeof(Columns) / NB_SIGNALS, signals_of(kind.is_first_rung, true));
#pragma GCC unroll 2
    for (int phase = EVEN; phase <= ODD; phase++) {
        const VecI32 x = kind.is_first_rung ? f.sum[MEAN_X][phase] : reference[phase].mean;
        const VecI32 y = f.sum[MEAN_Y][phase];

        if (kind.is_first_rung)
            reference[phase] = (Reference){ x, covariance(&f, XX, phase, x, x) };
        out[phase].t = covariance(&f, YY, phase, y, y);
        out[phase].c = covariance(&f, XY, phase, x, y);
    }
}

VX_INLINE void carry_columns(Columns row, Kind kind)
{
#pragma GCC unroll 8
    for (int i = signals_of(kind.is_first_rung, true).begin; i < NB_SIGNALS; i++)
        memcpy(row[i], row[i] + TILE_WIDTH, CARRIED * sizeof(row[i][0]));
}

/* A pixel with no variance in either picture adds to no sum. */
static void blank_from(Statistics *pixels, Reference *reference, int count, int width)
{
    for (int i = 0; i < count; i++) {
        const int column = i % ROW_VECTORS / 2 * VEC_WORDS + i % 2;
        const VecI32 inside = 2 * vec_lane_index() < width - column;

        reference[i].a &= inside;
        pixels[i].t &= inside;
    }
}

/* The vertical pass for the columns that the windows of the tile at x are the first to reach. */
VX_INLINE void filter_tile_columns(Tile *tile, const Taps *taps, const VifBand *band, int rung,
                                   int x, Kind kind)
{
    const int radius = vif_radius(kind.level), nb_pairs = vx_ceil_div(band->nb_rows, 2);

    for (int i = 0; i < TILE_WIDTH; i += VEC_WORDS) {
        /* Loading is all stores and filtering all arithmetic, so the two take turns. */
        for (int k = 0; k <= nb_pairs + radius; k++) {
            if (k < nb_pairs + radius)
                load_pair(tile->pairs[k], band, rung, x + radius + i, k, kind);
            if (k > radius)
                filter_columns(tile, taps, k - radius - 1, CARRIED + i, kind);
        }
    }
}

VX_INLINE void filter_tile_rows(Tile *tile, Reference *reference, const Taps *taps, int nb_rows,
                                Kind kind)
{
    Statistics *pixels = tile->statistics;

    for (int y = 0; y < nb_rows; y++) {
        for (int x = 0; x < TILE_WIDTH; x += VEC_WORDS, pixels += 2, reference += 2)
            filter_row(pixels, reference, &tile->columns[y][0][CARRIED + x], taps, kind);
        carry_columns(tile->columns[y], kind);
    }
}

VX_INLINE void measure_rung(const VifBand *band, int rung, Totals *totals, Kind kind)
{
    const int count = band->nb_rows * ROW_VECTORS;
    Tile *tile = band->temp;
    Reference *reference = tile->reference;
    Taps taps;

#pragma GCC unroll 18
    for (int i = 0; i < 2 * (vif_radius(kind.level) + 1); i++)
        taps.of[i / 2][i % 2] = tap_pair(kind.level, i / 2, i % 2);

    for (int x = -TILE_WIDTH; x < band->width; x += TILE_WIDTH) {
        filter_tile_columns(tile, &taps, band, rung, x, kind);
        if (x < 0) {
            for (int y = 0; y < band->nb_rows; y++)
                carry_columns(tile->columns[y], kind);
            continue;
        }
        filter_tile_rows(tile, reference, &taps, band->nb_rows, kind);
        if (x + TILE_WIDTH > band->width)
            blank_from(tile->statistics, reference, count, band->width - x);
        add_information(totals, &tile->channels, reference, tile->statistics, count, band->limits,
                        kind.is_first_rung);
        reference += band->nb_rungs > 1 ? count : 0;
    }
}

VX_INLINE void measure_any_level(const VifBand *band, int rung, Totals *totals, bool is_first_rung)
{
    if (band->is_8bit)
        measure_rung(band, rung, totals, (Kind){ 0, true, is_first_rung });
    else if (band->level == 0)
        measure_rung(band, rung, totals, (Kind){ 0, false, is_first_rung });
    else if (band->level == 1)
        measure_rung(band, rung, totals, (Kind){ 1, false, is_first_rung });
    else if (band->level == 2)
        measure_rung(band, rung, totals, (Kind){ 2, false, is_first_rung });
    else
        measure_rung(band, rung, totals, (Kind){ 3, false, is_first_rung });
}

void VEC_NAME(vx_vif_measure)(const VifBand *band)
{
    Totals totals = { 0 };

    for (int rung = 0; rung < band->nb_rungs; rung++) {
        if (rung)
            measure_any_level(band, rung, &totals, false);
        else
            measure_any_level(band, rung, &totals, true);
        for (int i = 0; i < VIF_NB_SUMS; i++) {
            band->sums[rung][i] += vec_total64(totals.of[i]);
            if (i != VIF_SUM_REFERENCE) /* that one holds for every rung */
                totals.of[i] = (VecU64){ 0 };
        }
    }
}

/* The vertical pass of a reduction, for one chunk. */
VX_INLINE VecI32 reduce_chunk(const uint16_t *const *rows, int x, int level, bool is_8bit)
{
    const int radius = vif_radius(level), shift = tap_shift(level);
    /* The mean of two 8-bit samples is exact, so rows that share a tap are taken together. */
    const int count = is_8bit ? radius + 1 : 2 * radius + 1;
    VecI32 sums[] = { vec_splat(LIMB_BIAS >> shift), vec_splat(LIMB_BIAS >> shift) };
    VecU16 limbs[VIF_MAX_RADIUS + 1];
    int taps[VIF_MAX_RADIUS + 2] = { 0 };

#pragma GCC unroll 9
    for (int k = 0; k < count; k++) {
        const bool is_shared = is_8bit && k < radius;
        VecU16 row = (VecU16)vec_load(rows[k] + x);

        if (is_shared)
            row = vec_mean_words(row, (VecU16)vec_load(rows[2 * radius - k] + x));
        limbs[k] = (VecU16)to_limbs(row);
        taps[k] = vif_tap(level, k - radius) << is_shared >> shift;
    }
#pragma GCC unroll 10
    for (int i = 0; i <= count; i++) {
        const int k = i & ~1, half = i % 2;

        sums[half] = vec_dot2(sums[half], vec_zip(limbs[k], limbs[vx_min(k + 1, count - 1)], half),
                              vec_taps(taps[k], taps[k + 1]));
    }
    return vec_unzip_high_words(sums[0] << shift, sums[1] << shift);
}

VX_INLINE void reduce_row(uint16_t *dst, const uint16_t *const *src, int width, int level,
                          bool is_8bit, uint16_t *temp)
{
    const int radius = vif_radius(level), shift = tap_shift(level);
    const VecI32 start = vec_splat(LIMB_BIAS >> shift);
    const uint16_t *rows[VIF_MAX_RADIUS + 1];

    memcpy(rows, src, (2 * radius + 1) * sizeof(*rows));
    for (int x = -VEC_WORDS; x < width + radius; x += VEC_WORDS)
        vec_store(temp + x, reduce_chunk(rows, x, level, is_8bit));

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
                             bool is_8bit, uint16_t *temp)
{
    if (is_8bit)
        reduce_row(dst, rows, width, 1, true, temp);
    else if (level == 1)
        reduce_row(dst, rows, width, 1, false, temp);
    else if (level == 2)
        reduce_row(dst, rows, width, 2, false, temp);
    else
        reduce_row(dst, rows, width, 3, false, temp);
}
