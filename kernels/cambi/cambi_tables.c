/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI's tables, which depend only on the options and the picture's size. */

#include <math.h>
#include <stdlib.h>

#include "kernels/cambi/cambi_pass.h"

#define BLACK 64
#define WHITE 940

/* Returns a level's luminance in cd/m^2. BT.1886 assumes a display from 0.01 to 300 cd/m^2. */
static double luminance(const CambiViewing *viewing, int level)
{
    const double x = (double)(vx_clamp(level, BLACK, WHITE) - BLACK) / (WHITE - BLACK);
    const double white = pow(300, 1 / 2.4), black = pow(0.01, 1 / 2.4), y = pow(x, 1 / 78.84375);

    if (viewing->is_pq)
        return 10000 *
               pow(fmax(y - 0.8359375, 0) / (18.8515625 - 18.6875 * y), 1 / 0.1593017578125);
    return pow(white - black, 2.4) * pow(x + black / (white - black), 2.4);
}

static bool is_visible(const CambiViewing *viewing, int level, int step)
{
    const double below = luminance(viewing, level);

    return luminance(viewing, level + step) - below > viewing->least_contrast * below;
}

/* Returns the brightest level at which a step of this size is still visible. */
static int bright_limit(const CambiViewing *viewing, int step)
{
    int level = BLACK;

    if (!is_visible(viewing, BLACK, step))
        return 0;
    if (is_visible(viewing, WHITE - 1 - step, step) && is_visible(viewing, WHITE - step, step))
        return 1023;
    while (is_visible(viewing, level + 1, step))
        level++;
    return level;
}

static int dark_limit(const CambiViewing *viewing)
{
    int level = BLACK;

    while (level < WHITE && luminance(viewing, level) < viewing->least_luminance)
        level++;
    return level == BLACK ? 0 : level;
}

static void find_steps(CambiTables *tables, CambiSetup *setup, const CambiViewing *viewing)
{
    const int dark = dark_limit(viewing);
    VxRange counted[CAMBI_MAX_STEP], read = { 0, 0 };

    for (int step = 1; step <= setup->max_step; step++) {
        /* As in libvmaf, the dark limit is widened by the largest step as well as by this step. */
        counted[step - 1] =
            vx_range(vx_max(dark - setup->max_step - step + 1, 0), bright_limit(viewing, step) + 1);
        read = vx_range_hull(read, vx_range_grow(counted[step - 1], step));
    }
    setup->lowest = read.begin;
    setup->nb_keys = vx_range_length(read);
    for (int i = 0; i < setup->max_step; i++)
        for (int level = counted[i].begin; level < counted[i].end; level++)
            tables->steps[level - setup->lowest] |= 1u << i;
}

/* libvmaf's table was printed with nine digits, which moves some entries by one place. */
static float reciprocal(int divisor)
{
    double scale = 1e8;

    while (scale / divisor < 1e8)
        scale *= 10;
    return (float)(rint(scale / divisor) / scale);
}

/* The position is accumulated in binary32, and its drift changes which samples are picked. */
static uint16_t *pick(uint16_t *indices, int source_length, int length)
{
    const float ratio = (float)((double)source_length / length);
    float position = (float)(ratio / 2 - 0.5);

    for (int i = 0; i < length; i++) {
        *indices++ = (uint16_t)vx_min((int)floor(position + 0.5), source_length - 1);
        position += ratio;
    }
    return indices;
}

int vx_cambi_make_tables(VxPass *pass, VxError *error)
{
    CambiPass *cambi = pass->priv;
    const CambiGeometry *last = &cambi->pictures[CAMBI_REFERENCE];
    CambiTables *tables;
    uint16_t *indices;

    pass->cuda_constants_size =
        sizeof(*tables) + sizeof(*indices) * (last->first_index + last->width + last->height);
    if (!(pass->cuda_constants = pass->tables = tables = calloc(1, pass->cuda_constants_size)))
        return vx_fail_memory(error);

    for (int i = 1; i < VX_COUNT(tables->reciprocals); i++)
        tables->reciprocals[i] = reciprocal(i);
    find_steps(tables, &cambi->setup, &cambi->viewing);
    indices = (uint16_t *)(tables + 1);
    for (const CambiGeometry *picture = cambi->pictures; picture <= last; picture++)
        indices = pick(pick(indices, pass->setup->width, picture->width), pass->setup->height,
                       picture->height);
    return 0;
}
