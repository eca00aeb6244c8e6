/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * XPSNR's order of work on the CPU. A strip is some rows of blocks, which are fetched slab by slab.
 * Their sums are first kept by column, so that the kernels know nothing of blocks.
 */

#include <stdlib.h>
#include <string.h>

#include "kernels/xpsnr/xpsnr_pass.h"

#define WIDEST_VECTOR 64   /* bytes */
#define PAGE_BYTES    4096 /* at least */

/* The sums by column. */
enum { SPATIAL, TEMPORAL, LOW_ERRORS, HIGH_ERRORS, NB_COLUMN_SUMS };

typedef struct Strip {
    const VxPass *pass;
    const VxTask *task;
    VxFetchRow *fetch_row;
    XpsnrSpatial *spatial;
    XpsnrTemporal *temporal;
    XpsnrError *error;
    XpsnrShortcut *shortcut; /* NULL in plain C */

    uint16_t *ref[1 + VX_MAX_LAG], *dis; /* each has room for a cell above and below its slab */
    ptrdiff_t pitch;                     /* samples */
    uint32_t *columns[NB_COLUMN_SUMS];
} Strip;

static uint16_t *take_slab(Strip *strip, VxArena *arena)
{
    const int height = XPSNR_SLAB_ROWS + 2 * XPSNR_MAX_CELL;
    const VxRing rows = vx_ring_take(arena, strip->pass->setup->width, height, sizeof(uint16_t),
                                     height, VX_MIRROR_PLAIN);

    strip->pitch = rows.pitch / (ptrdiff_t)sizeof(uint16_t);
    return rows.data ? (uint16_t *)rows.data + XPSNR_MAX_CELL * strip->pitch : NULL;
}

static Strip take_strip(VxArena *arena, const VxPass *pass, const VxTask *task)
{
    const VxSetup *setup = pass->setup;
    Strip strip = {
        .pass = pass,
        .task = task,
        .fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row),
        .spatial = VX_SELECT(setup->cpu_flags, vx_xpsnr_spatial),
        .temporal = VX_SELECT(setup->cpu_flags, vx_xpsnr_temporal),
        .error = VX_SELECT(setup->cpu_flags, vx_xpsnr_error),
        .shortcut = VX_SELECT(setup->cpu_flags, vx_xpsnr_shortcut),
    };

    strip.dis = take_slab(&strip, arena);
    for (int age = 0; age <= pass->lag; age++)
        strip.ref[age] = take_slab(&strip, arena);
    for (int i = 0; i < NB_COLUMN_SUMS; i++)
        strip.columns[i] = vx_row_take(arena, setup->width, sizeof(uint32_t));
    return strip;
}

size_t vx_xpsnr_cpu_scratch(const VxPass *pass)
{
    VxArena arena = { 0 };

    take_strip(&arena, pass, NULL);
    return arena.used;
}

/* Outside the plane its edge is repeated, which completes the cells. Before the clip, luma is 0. */
static void fetch_rows(const Strip *strip, uint16_t *row, const VxPlane *plane,
                       const XpsnrGrid *grid, VxRange rows)
{
    VxPlane whole = plane ? *plane : (VxPlane){ 0 };

    whole.width = grid->width;
    for (int y = rows.begin; y < rows.end; y++, row += strip->pitch) {
        if (plane)
            strip->fetch_row(row, &whole, vx_clamp(y, 0, grid->height - 1));
        else
            memset(row, 0, grid->width * sizeof(*row));
        row[grid->width] = row[grid->width - 1];
    }
}

static XpsnrSlab describe_slab(const Strip *strip, const XpsnrGrid *grid, VxRange rows, int cell)
{
    return (XpsnrSlab){
        .ref = { strip->ref[0], strip->ref[1], strip->ref[2] },
        .dis = strip->dis,
        .pitch = strip->pitch,
        .width = vx_ceil_div(grid->width, cell),
        .height = vx_ceil_div(vx_range_length(rows), cell),
        .cell = cell,
        .order = strip->pass->lag,
        .depth = strip->pass->setup->depth,
    };
}

/* Also fetches the reference for the errors. The outermost cells have no spatial activity. */
static void add_activity(const Strip *strip, const XpsnrGrid *grid, VxRange rows, int cell)
{
    XpsnrSlab slab = describe_slab(strip, grid, rows, cell);
    const VxRange whole = vx_range(rows.begin, rows.begin + slab.height * cell);
    const int is_top = rows.begin == 0, is_bottom = rows.end == grid->height;

    fetch_rows(strip, strip->ref[0] - cell * strip->pitch, strip->task->ref, grid,
               vx_range_grow(whole, cell));
    for (int age = 1; age <= slab.order; age++)
        fetch_rows(strip, strip->ref[age], strip->task->earlier[age - 1], grid, whole);
    strip->temporal(strip->columns[TEMPORAL], &slab);

    slab.ref[0] += (is_top * strip->pitch + 1) * cell;
    slab.width -= 2;
    slab.height -= is_top + is_bottom;
    strip->spatial(strip->columns[SPATIAL] + 1, &slab);
    strip->columns[SPATIAL][slab.width + 1] = 0; /* Vectors run past the end. */
}

/* The shortcut reads a little past the ends of each row, so no whole page may lie between two. */
static bool find_bytes(const uint8_t **start, ptrdiff_t *pitch, const VxPlane *plane, int row)
{
    if (!plane || plane->bytes != 1 || plane->step != 1 ||
        llabs(plane->pitch) >= plane->width + PAGE_BYTES)
        return false;
    *start = plane->data + row * plane->pitch;
    *pitch = plane->pitch;
    return true;
}

/* Returns false if the slab must be fetched, as those at the top and the bottom must. */
static bool try_shortcut(const Strip *strip, int plane, VxRange rows)
{
    const XpsnrPass *xpsnr = strip->pass->priv;
    const XpsnrGrid *grid = &xpsnr->grids[plane];
    const VxTask *task = strip->task;
    uint32_t *const *columns = strip->columns;
    XpsnrBytes slab = { .width = grid->width,
                        .height = vx_range_length(rows),
                        .order = plane ? 0 : strip->pass->lag };
    bool suits = strip->shortcut && (plane || xpsnr->cell == 1) && grid->width >= WIDEST_VECTOR &&
                 rows.begin >= 2 && rows.end + 2 <= grid->height &&
                 find_bytes(&slab.dis, &slab.dis_pitch, &task->dis[plane], rows.begin);

    for (int age = 0; suits && age <= slab.order; age++)
        suits = find_bytes(&slab.ref[age], &slab.ref_pitch[age],
                           age ? task->earlier[age - 1] : &task->ref[plane], rows.begin);
    if (!suits)
        return false;
    strip->shortcut(columns[SPATIAL], columns[TEMPORAL], columns[HIGH_ERRORS], &slab);
    columns[SPATIAL][0] = columns[SPATIAL][grid->width - 1] = 0;
    return true;
}

static void add_slab(const Strip *strip, int plane, VxRange rows)
{
    const XpsnrPass *xpsnr = strip->pass->priv;
    const XpsnrGrid *grid = &xpsnr->grids[plane];
    const XpsnrSlab slab = describe_slab(strip, grid, rows, 1);

    if (try_shortcut(strip, plane, rows))
        return;
    if (!plane && xpsnr->cell)
        add_activity(strip, grid, rows, xpsnr->cell);
    else
        fetch_rows(strip, strip->ref[0], &strip->task->ref[plane], grid, rows);
    fetch_rows(strip, strip->dis, &strip->task->dis[plane], grid, rows);
    strip->error(strip->columns[LOW_ERRORS], strip->columns[HIGH_ERRORS], &slab);
}

static void add_columns(uint64_t *blocks, const uint32_t *columns, const XpsnrGrid *grid, int cell,
                        int shift)
{
    const int count = vx_ceil_div(grid->width, cell), per_block = grid->block_width / cell;

    for (int left = 0; left < count; left += per_block) {
        const int right = vx_min(left + per_block, count);
        uint64_t sum = 0;

        VX_UNROLL
        for (int x = left; x < right; x++)
            sum += columns[x];
        *blocks++ += sum << shift;
    }
}

static void add_block_row(const Strip *strip, int plane, int block_row)
{
    const XpsnrPass *xpsnr = strip->pass->priv;
    const XpsnrGrid *grid = &xpsnr->grids[plane];
    const int first = block_row * grid->block_height;
    const int end = vx_min(first + grid->block_height, grid->height);
    const ptrdiff_t run = xpsnr->nb_blocks;
    uint64_t *sums = strip->task->sums + (ptrdiff_t)block_row * grid->columns;

    for (int i = 0; i < NB_COLUMN_SUMS; i++)
        memset(strip->columns[i], 0, grid->width * sizeof(uint32_t));
    for (int top = first; top < end; top += XPSNR_SLAB_ROWS)
        add_slab(strip, plane, vx_range(top, vx_min(top + XPSNR_SLAB_ROWS, end)));

    add_columns(sums + (XPSNR_ERRORS + plane) * run, strip->columns[LOW_ERRORS], grid, 1, 0);
    add_columns(sums + (XPSNR_ERRORS + plane) * run, strip->columns[HIGH_ERRORS], grid, 1, 16);
    if (plane || !xpsnr->cell)
        return;
    add_columns(sums + XPSNR_SPATIAL * run, strip->columns[SPATIAL], grid, xpsnr->cell, 0);
    add_columns(sums + XPSNR_TEMPORAL * run, strip->columns[TEMPORAL], grid, xpsnr->cell, 0);
}

void vx_xpsnr_run_cpu(const VxPass *pass, const VxTask *task)
{
    const XpsnrPass *xpsnr = pass->priv;
    const VxRange block_rows = vx_task_rows(task, vx_range(0, xpsnr->grids->rows));
    const Strip strip = take_strip(&(VxArena){ task->scratch, 0 }, pass, task);

    for (int plane = 0; plane < pass->nb_planes; plane++)
        for (int row = block_rows.begin; row < block_rows.end; row++)
            add_block_row(&strip, plane, row);
}
