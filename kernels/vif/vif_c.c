/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* VIF in plain C: the definition. */

#include <math.h>

#include "kernels/vif/vif.h"

void vx_vif_log_table(uint16_t table[VIF_LOG_ENTRIES])
{
    /* libvmaf's table rounds through binary32, which raises 38 entries. */
    for (int j = 0; j < VIF_LOG_ENTRIES; j++) {
        const double exact = (float)log2(VIF_LOG_ENTRIES + j);

        table[j] = (uint16_t)(floor(VIF_LOG_ONE * exact + 0.5) - 15 * VIF_LOG_ONE);
    }
}

/* The value must be at least VIF_NOISE. */
static int logarithm(const uint16_t *table, int32_t value)
{
    const int exponent = 31 - __builtin_clz(value);

    return exponent * VIF_LOG_ONE + table[(value >> (exponent - 15)) - VIF_LOG_ENTRIES];
}

/* Fills taps[0] to taps[2 * radius]. */
static void window(int level, uint32_t *taps)
{
    for (int k = 0; k <= 2 * vif_radius(level); k++)
        taps[k] = vif_tap(level, k - vif_radius(level));
}

typedef struct Moments {
    uint32_t x, y, xx, yy, xy;
} Moments;

static Moments filter_column(const VifBand *band, const uint32_t *taps, int rung, int x, int y)
{
    const int radius = vif_radius(band->level);
    uint64_t sum_x = 0, sum_y = 0, sum_xx = 0, sum_yy = 0, sum_xy = 0;

    for (int k = 0; k <= 2 * radius; k++) {
        const uint64_t p = band->ref[y + k][x];
        const uint64_t q = band->dis[rung][y + k][x];

        sum_x += taps[k] * p;
        sum_y += taps[k] * q;
        sum_xx += taps[k] * p * p;
        sum_yy += taps[k] * q * q;
        sum_xy += taps[k] * p * q;
    }
    return (Moments){
        vx_round_shift_unsigned(sum_x, 16),  vx_round_shift_unsigned(sum_y, 16),
        vx_round_shift_unsigned(sum_xx, 16), vx_round_shift_unsigned(sum_yy, 16),
        vx_round_shift_unsigned(sum_xy, 16),
    };
}

/* The means are not rounded a second time. */
static Moments filter_row(const Moments *columns, const uint32_t *taps, int radius)
{
    uint32_t sum_x = 0, sum_y = 0;
    uint64_t sum_xx = 0, sum_yy = 0, sum_xy = 0;

    for (int k = 0; k <= 2 * radius; k++) {
        sum_x += taps[k] * columns[k].x;
        sum_y += taps[k] * columns[k].y;
        sum_xx += (uint64_t)taps[k] * columns[k].xx;
        sum_yy += (uint64_t)taps[k] * columns[k].yy;
        sum_xy += (uint64_t)taps[k] * columns[k].xy;
    }
    return (Moments){
        sum_x,
        sum_y,
        vx_round_shift_unsigned(sum_xx, 16),
        vx_round_shift_unsigned(sum_yy, 16),
        vx_round_shift_unsigned(sum_xy, 16),
    };
}

static void add_pixel(const VifBand *band, Moments m, uint64_t sums[VIF_NB_SUMS])
{
    const int32_t a = vif_covariance(m.xx, m.x, m.x);
    const int32_t c = vif_covariance(m.xy, m.x, m.y);
    const int32_t t = vx_max(vif_covariance(m.yy, m.y, m.y), 0);

    if (a < VIF_NOISE) {
        sums[VIF_SUM_FLAT_VARIANCE] += t;
        return;
    }
    sums[VIF_SUM_TEXTURED]++;
    sums[VIF_SUM_REFERENCE] += logarithm(band->log_table, a + VIF_NOISE) - VIF_LOG_NOISE;
    if (c <= 0 || t == 0)
        return;
    for (int i = 0; i < band->limits->count; i++) {
        const VifChannel channel = vif_channel(a, c, t, band->limits->gain[i]);

        sums[VIF_SUM_INFORMATION + i] +=
            logarithm(band->log_table, channel.signal + channel.noise) -
            logarithm(band->log_table, channel.noise);
    }
}

void vx_vif_measure_c(const VifBand *band)
{
    const int radius = vif_radius(band->level), width = band->width;
    Moments *columns = band->temp;
    uint32_t taps[2 * VIF_MAX_RADIUS + 1];

    window(band->level, taps);
    for (int rung = 0; rung < band->nb_rungs; rung++) {
        for (int y = 0; y < band->nb_rows; y++) {
            for (int x = -radius; x < width + radius; x++)
                columns[x + radius] = filter_column(band, taps, rung, x, y);
            for (int x = 0; x < width; x++)
                add_pixel(band, filter_row(columns + x, taps, radius), band->sums[rung]);
        }
    }
}

void vx_vif_reduce_c(uint16_t *dst, const uint16_t *const *rows, int width, int level, bool is_8bit,
                     uint16_t *temp)
{
    const int radius = vif_radius(level);
    uint32_t taps[2 * VIF_MAX_RADIUS + 1];

    (void)is_8bit;
    window(level, taps);
    for (int x = -radius; x < width + radius; x++) {
        uint32_t sum = 0;

        for (int k = 0; k <= 2 * radius; k++)
            sum += taps[k] * rows[k][x];
        temp[x] = (uint16_t)vx_round_shift(sum, 16);
    }
    for (int x = 0; x < width / 2; x++) {
        uint32_t sum = 0;

        for (int k = 0; k <= 2 * radius; k++)
            sum += taps[k] * temp[2 * x + k - radius];
        dst[x] = (uint16_t)vx_round_shift(sum, 16);
    }
}
