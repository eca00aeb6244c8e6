/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * CAMBI on the CPU. A task takes a whole picture, since the windows of the last scale reach too
 * far for strips. Its cost follows the number of flat runs, not of pixels.
 */

#include "kernels/cambi/cambi_pass.h"

typedef struct Kernels {
    VxFetchRow *fetch_row;
    CambiConvert *convert;
    CambiCompare *compare;
    CambiMask *mask;
    CambiHalve *halve;
    CambiMode *mode;
    CambiFindRuns *find_runs;
    CambiCount *count;
    CambiRate *rate;
} Kernels;

#define RUN_SLOTS (CAMBI_MAX_WINDOW + 1)

typedef struct Work {
    Kernels kernels;
    const CambiSetup *setup;
    const CambiGeometry *geometry;
    const CambiTables *tables;

    uint16_t *row, *zeros;
    VxRing samples, levels, equal; /* for masking */
    VxRing across;                 /* filtered along the rows */
    VxRing planes[2];              /* whole: this scale's pixels, and the next one's */
    CambiRun *runs[RUN_SLOTS];     /* a ring */
    int nb_runs[RUN_SLOTS];
    CambiCounts counts;
    float *strengths;
} Work;

static VxRing take_words(VxArena *arena, int width, int height, int nb_slots)
{
    return vx_ring_take(arena, width, height, sizeof(uint16_t), nb_slots, VX_MIRROR_REPEAT_BOTH);
}

static void take_work(Work *work, VxArena *arena, const VxPass *pass, int picture)
{
    const CambiPass *cambi = pass->priv;
    const CambiGeometry *geometry = work->geometry = &cambi->pictures[picture];
    const CambiScale *scales = geometry->scales;
    const int width = geometry->width, height = geometry->height;
    VxRing counts;

    work->setup = &cambi->setup;
    work->tables = pass->tables;
    work->row = vx_row_take(arena, vx_max(width, pass->setup->width), sizeof(uint16_t));
    work->zeros = vx_row_take(arena, width, sizeof(uint16_t));
    work->samples = take_words(arena, width, height, 2);
    work->levels = take_words(arena, width, height, 8);
    work->equal = take_words(arena, width, height, 8);
    work->across = take_words(arena, scales[0].width, scales[0].height, 4);
    for (int i = 0; i < 2; i++)
        work->planes[i] = take_words(arena, scales[i].width, scales[i].height, scales[i].height);
    for (int i = 0; i < RUN_SLOTS; i++)
        work->runs[i] = vx_arena_take(arena, (scales[0].width + 1) * sizeof(CambiRun));
    counts = take_words(arena, scales[0].width, 1, cambi->setup.nb_keys + 1);
    work->counts = (CambiCounts){ (uint16_t *)counts.data, counts.pitch / (int)sizeof(uint16_t), 0,
                                  geometry->radius };
    work->strengths = vx_row_take(arena, scales[0].width * scales[0].height, sizeof(float));
}

static uint16_t *plane_row(const VxRing *plane, int y)
{
    return (uint16_t *)(plane->data + y * plane->pitch);
}

/* Masking. Past the right and the bottom edge, the last column and row are repeated. */

static void fetch_resized(const Work *work, const VxPlane *plane, int y)
{
    const uint16_t *columns = cambi_picked(work->tables, work->geometry);
    const int width = work->geometry->width;
    uint16_t *dst = vx_ring_row(&work->samples, y);

    work->kernels.fetch_row(width == plane->width ? dst : work->row, plane, columns[width + y]);
    for (int x = 0; width != plane->width && x < width; x++)
        dst[x] = work->row[columns[x]];
    dst[width] = dst[width - 1];
}

static void make_levels(const Work *work, int y)
{
    const int width = work->geometry->width;
    uint16_t *dst = vx_ring_row(&work->levels, y);

    work->kernels.convert(dst, vx_ring_row(&work->samples, y),
                          work->setup->removes_dither ? vx_ring_row(&work->samples, y + 1) : NULL,
                          width);
    dst[width] = dst[width - 1];
}

static void compare_levels(const Work *work, int y)
{
    const int width = work->geometry->width;
    uint16_t *dst = vx_ring_row(&work->equal, y);

    work->kernels.compare(dst, vx_ring_row(&work->levels, y), vx_ring_row(&work->levels, y + 1),
                          width);
    memset(dst - CAMBI_FLAT_RADIUS, 0, CAMBI_FLAT_RADIUS * sizeof(*dst));
    memset(dst + width, 0, CAMBI_FLAT_RADIUS * sizeof(*dst));
}

static void mask_row(const Work *work, int y)
{
    const CambiGeometry *geometry = work->geometry;
    const bool halves = work->setup->halves;
    uint16_t *dst = plane_row(&work->planes[0], y >> halves);
    const uint16_t *equal[CAMBI_FLAT_TAPS];

    for (int k = 0, row = y - CAMBI_FLAT_RADIUS; k < CAMBI_FLAT_TAPS; k++, row++)
        equal[k] =
            row >= 0 && row < geometry->height ? vx_ring_row(&work->equal, row) : work->zeros;
    work->kernels.mask(halves ? work->row : dst, vx_ring_row(&work->levels, y), equal,
                       geometry->flat_threshold, geometry->width);
    if (halves)
        work->kernels.halve(dst, work->row, geometry->scales[0].width);
}

/* Each step lags behind the one before by the rows that it looks ahead. */
static void mask_picture(const Work *work, const VxPlane *plane)
{
    const VxRange rows = { 0, work->geometry->height };

    memset(work->zeros - VX_ROW_PADDING, 0,
           (work->geometry->width + 2 * VX_ROW_PADDING) * sizeof(uint16_t));
    for (int y = 0, masked = -2 - CAMBI_FLAT_RADIUS; masked < rows.end; y++, masked++) {
        if (vx_range_has(rows, y))
            fetch_resized(work, plane, y);
        if (vx_range_has(rows, y - 1))
            make_levels(work, y - 1);
        if (vx_range_has(rows, y - 2))
            compare_levels(work, y - 2);
        if (masked >= 0 && !(masked & work->setup->halves))
            mask_row(work, masked);
    }
}

/* One scale */

static void filter_across(const Work *work, const VxRing *plane, int width, int y)
{
    const uint16_t *src = plane_row(plane, y);
    uint16_t *dst = plane_row(&work->across, y % 4);

    work->kernels.mode(dst, src - 1, src, src + 1, width);
    dst[0] = src[0];
    dst[width - 1] = src[width - 1];
}

/* Rows come in order. The first and the last are not filtered at all. */
static uint16_t *filter_row(const Work *work, const VxRing *plane, const CambiScale *scale, int y)
{
    if (y == 0)
        filter_across(work, plane, scale->width, y);
    if (y + 1 < scale->height)
        filter_across(work, plane, scale->width, y + 1);
    if (y == 0 || y + 1 == scale->height)
        return plane_row(plane, y);
    work->kernels.mode(work->row, plane_row(&work->across, (y - 1) % 4),
                       plane_row(&work->across, y % 4), plane_row(&work->across, (y + 1) % 4),
                       scale->width);
    return work->row;
}

static void count_row(const Work *work, int y, int sign)
{
    work->kernels.count(&work->counts, work->runs[y % RUN_SLOTS], work->nb_runs[y % RUN_SLOTS],
                        sign);
}

/* Lists the strengths and returns their number. It leaves the counts at zero, as it finds them. */
static int rate_scale(Work *work, int index)
{
    const CambiScale *scale = &work->geometry->scales[index];
    const VxRange rows = { 0, scale->height };
    const int radius = work->geometry->radius;
    float *end = work->strengths;

    work->counts.width = scale->width;
    for (int y = 0; y < rows.end + 2 * radius; y++) {
        const int entering = y % RUN_SLOTS, middle = (y - radius) % RUN_SLOTS;

        if (y < rows.end) {
            uint16_t *pixels = filter_row(work, &work->planes[index % 2], scale, y);

            if (y % 2 == 0 && index + 1 < CAMBI_SCALES)
                work->kernels.halve(plane_row(&work->planes[!(index % 2)], y / 2), pixels,
                                    scale[1].width);
            work->nb_runs[entering] =
                work->kernels.find_runs(work->runs[entering], pixels, scale->width, work->setup);
            count_row(work, y, 1);
        }
        if (vx_range_has(rows, y - radius))
            end = work->kernels.rate(end, &work->counts, work->runs[middle], work->nb_runs[middle],
                                     work->tables);
        if (y >= 2 * radius)
            count_row(work, y - 2 * radius, -1);
    }
    return (int)(end - work->strengths);
}

/* The sum of the `wanted` largest. It reorders the list. */
static uint64_t pool(float *list, int length, int wanted)
{
    uint64_t sum = 0;

    for (int shift = CAMBI_RANK_BITS; length > wanted && (shift -= CAMBI_DIGIT_BITS) >= 0;) {
        int counts[CAMBI_DIGITS] = { 0 }, boundary, kept = 0;

        for (int i = 0; i < length; i++)
            counts[(cambi_rank(list[i]) >> shift) % CAMBI_DIGITS]++;
        boundary = cambi_boundary_digit(counts, &wanted);
        for (int i = 0; i < length; i++) {
            const float strength = list[kept] = list[i];
            const int digit = (cambi_rank(strength) >> shift) % CAMBI_DIGITS;

            sum += cambi_fixed(strength) & -(uint64_t)(digit > boundary);
            kept += digit == boundary;
        }
        length = kept;
    }
    for (int i = 0; i < vx_min(length, wanted); i++)
        sum += cambi_fixed(list[i]);
    return sum;
}

size_t vx_cambi_cpu_scratch(const VxPass *pass)
{
    size_t size = 0;

    for (int i = 0; i < ((const CambiPass *)pass->priv)->nb_pictures; i++) {
        VxArena arena = { 0 };
        Work work;

        take_work(&work, &arena, pass, i);
        size = arena.used > size ? arena.used : size;
    }
    return size;
}

static Kernels select_kernels(unsigned flags)
{
    return (Kernels){
        .fetch_row = VX_SELECT(flags, vx_fetch_row),
        .convert = VX_SELECT(flags, vx_cambi_convert),
        .compare = VX_SELECT(flags, vx_cambi_compare),
        .mask = VX_SELECT(flags, vx_cambi_mask),
        .halve = VX_SELECT(flags, vx_cambi_halve),
        .mode = VX_SELECT(flags, vx_cambi_mode),
        .find_runs = VX_SELECT(flags, vx_cambi_find_runs),
        .count = VX_SELECT(flags, vx_cambi_count),
        .rate = VX_SELECT(flags, vx_cambi_rate),
    };
}

void vx_cambi_run_cpu(const VxPass *pass, const VxTask *task)
{
    const VxRange pictures =
        vx_task_rows(task, vx_range(0, ((const CambiPass *)pass->priv)->nb_pictures));
    Work work = { .kernels = select_kernels(pass->setup->cpu_flags) };

    for (int picture = pictures.begin; picture < pictures.end; picture++) {
        VxArena arena = { task->scratch, 0 };

        take_work(&work, &arena, pass, picture);
        mask_picture(&work, picture == CAMBI_DISTORTED ? task->dis : task->ref);
        memset(work.counts.data, 0, work.setup->nb_keys * work.counts.pitch * sizeof(uint16_t));
        for (int i = 0; i < CAMBI_SCALES; i++)
            task->sums[picture * CAMBI_SCALES + i] =
                pool(work.strengths, rate_scale(&work, i), work.geometry->scales[i].nb_pooled);
    }
}
