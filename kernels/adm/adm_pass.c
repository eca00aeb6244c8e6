/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/adm/adm_pass.h"

static uint8_t ceil_log2(int64_t value)
{
    uint8_t bits = 0;

    while ((int64_t)1 << bits < value)
        bits++;
    return bits;
}

/* Returns the part of an axis that is pooled. About a tenth is left out at each end. */
static VxRange pooled(int length)
{
    const int margin = vx_max(length - 5, 0) / 10;

    return vx_range(margin, length - margin);
}

static AdmCube describe_cube(uint32_t square_bias, int square_shift, int term_shift, int row_shift)
{
    return (AdmCube){
        .square_bias = square_bias,
        .term_bias = 1u << term_shift >> 1,
        .term_fraction = (1u << term_shift) - 1,
        .square_shift = square_shift,
        .term_shift = term_shift,
        .row_shift = row_shift,
    };
}

static AdmScale describe_scale(const VxSetup *setup, int index)
{
    const int width = vx_ceil_div(setup->width, 2 << index);
    const int height = vx_ceil_div(setup->height, 2 << index);
    const int columns = vx_range_length(pooled(width)), rows = vx_range_length(pooled(height));
    const uint8_t square_shift = index == 2 ? 30 : 31;
    AdmScale scale = {
        .index = index,
        .width = width,
        .height = height,
        .columns = pooled(width),
        .rows = pooled(height),
    };

    if (index)
        scale.reference_cube =
            describe_cube(1u << square_shift, square_shift, ceil_log2(columns), ceil_log2(rows));
    else
        scale.reference_cube.row_shift = vx_max(ceil_log2((int64_t)columns * rows) - 20, 0);

    for (int band = 0; band < ADM_BANDS; band++) {
        const uint8_t shift = index || band == ADM_D ? 30 : 29;
        const int spare_bits = index ? 0 : 33 - shift;
        const int term_shift = vx_max(ceil_log2(width) - spare_bits, 0);

        scale.masked_cube[band] =
            describe_cube(1u << (shift - 1), shift, term_shift, ceil_log2(height));
    }
    return scale;
}

/* Widens a range by one, since a threshold reads the neighbouring coefficients. */
static VxRange with_neighbours(VxRange range, int length)
{
    return vx_range_clip(vx_range_grow(range, 1), length);
}

/*
 * Takes the range that each scale pools along an axis, and widens it to the range that must be
 * transformed for that scale and the next.
 */
static void widen_to_needed(VxRange ranges[ADM_SCALES], int picture_length)
{
    VxRange sources = { 0, 0 };

    for (int scale = ADM_SCALES - 1; scale >= 0; scale--) {
        const int length = vx_ceil_div(picture_length, 2 << scale);

        ranges[scale] =
            vx_range_hull(with_neighbours(ranges[scale], length), vx_range_clip(sources, length));
        sources = adm_sources(ranges[scale]);
    }
}

/*
 * CPU: a strip is the same share of every scale's pooled rows. A scale's rows are made as the next
 * scale calls for them, and pooled on the way.
 */

#define LEAST_STRIP_ROWS 8 /* rows of the last scale */
#define MIRROR_REACH     2

#define NB_SIDES (1 + VX_MAX_RUNGS) /* the reference, and then each rung */

typedef struct ScaleRows {
    VxRing sources[NB_SIDES]; /* the pictures, or the approximations of the scale before */
    AdmWeighted weighted[VX_MAX_RUNGS][ADM_MAX_MASKS][3]; /* rings of rows */
    VxRange share, unmade;
} ScaleRows;

typedef struct Workspace {
    const AdmPass *adm;
    const VxTask *task;
    ScaleRows scales[ADM_SCALES];
    int nb_fetched;      /* the next picture row to fetch, counted from the picture's top */
    AdmBands details[2]; /* of the reference, and of the rung whose turn it is */
    int32_t *temp[2], *last_approximation;
} Workspace;

static void take_bands(AdmBands *bands, VxArena *arena, int width)
{
    for (int band = 0; band < ADM_BANDS; band++)
        bands->band[band] = vx_row_take(arena, width, sizeof(int32_t));
}

static void take_scale(ScaleRows *rows, VxArena *arena, const VxPass *pass, int index, int nb_rungs)
{
    const int nb_masks = ((const AdmPass *)pass->priv)->nb_masks;
    const int width = vx_ceil_div(pass->setup->width, 1 << index);
    const int height = vx_ceil_div(pass->setup->height, 1 << index);
    const int band_width = vx_ceil_div(width, 2);

    for (int side = 0; side <= nb_rungs; side++)
        rows->sources[side] = vx_ring_take(
            arena, width, height, index ? sizeof(int32_t) : sizeof(uint16_t), ADM_TAPS, ADM_MIRROR);
    for (int rung = 0; rung < nb_rungs; rung++) {
        for (int i = 0; i < 3 * nb_masks; i++) {
            AdmWeighted *row = &rows->weighted[rung][i / 3][i % 3];

            take_bands(&row->signal, arena, band_width);
            row->spread = vx_row_take(arena, band_width, sizeof(int32_t));
            row->centre = vx_row_take(arena, band_width, sizeof(int32_t));
        }
    }
}

static void take_workspace(Workspace *work, VxArena *arena, const VxPass *pass, int nb_rungs)
{
    const AdmPass *adm = work->adm = pass->priv;

    for (int i = 0; i < ADM_SCALES; i++)
        take_scale(&work->scales[i], arena, pass, i, nb_rungs);
    for (int i = 0; i < 2; i++) {
        take_bands(&work->details[i], arena, adm->scales[0].width);
        work->temp[i] = vx_row_take(arena, pass->setup->width + VX_ROW_PADDING, sizeof(int32_t));
    }
    work->last_approximation =
        vx_row_take(arena, adm->scales[ADM_SCALES - 1].width, sizeof(int32_t));
}

static void fetch_rows(Workspace *work, int side, VxRange rows)
{
    const VxPlane *plane = vx_task_picture(work->task, side);

    for (int y = rows.begin; y < vx_min(rows.end, plane->height); y++) {
        uint16_t *row = vx_ring_row(&work->scales[0].sources[side], y);

        work->adm->fetch_row(row, plane, y);
        vx_row_mirror(row, plane->width, sizeof(*row), MIRROR_REACH, ADM_MIRROR);
    }
}

static void transform_row(Workspace *work, int index, int side, int y, bool with_details)
{
    const AdmPass *adm = work->adm;
    AdmWavelet wavelet = {
        .scale = index,
        .approximation = index + 1 < ADM_SCALES
                             ? vx_ring_row(&work->scales[index + 1].sources[side], y)
                             : work->last_approximation,
        .details = with_details ? &work->details[side > 0] : NULL,
        .columns = adm->columns[index],
        .temp = { work->temp[0], work->temp[1] },
    };

    if (!index)
        fetch_rows(work, side, vx_range(work->nb_fetched, adm_sources(vx_range(y, y + 1)).end));
    for (int k = 0; k < ADM_TAPS; k++)
        wavelet.src[k] = vx_ring_row(&work->scales[index].sources[side], 2 * y - 1 + k);
    adm->transform(&wavelet);
    vx_row_mirror(wavelet.approximation, adm->scales[index].width, sizeof(int32_t), MIRROR_REACH,
                  ADM_MIRROR);
}

static void weigh_row(Workspace *work, const AdmScale *scale, int rung, int y)
{
    const AdmPass *adm = work->adm;
    AdmWeighing weighing = {
        .ref = work->details[0],
        .dis = work->details[1],
        .scale = scale->index,
        .columns = with_neighbours(scale->columns, scale->width),
        .masks = adm->masks,
        .nb_masks = adm->nb_masks,
    };

    for (int mask = 0; mask < adm->nb_masks; mask++)
        weighing.dst[mask] = work->scales[scale->index].weighted[rung][mask][y % 3];
    adm->weigh(&weighing);
    for (int mask = 0; mask < adm->nb_masks; mask++)
        vx_row_mirror(weighing.dst[mask].spread, scale->width, sizeof(int32_t), 1, ADM_MIRROR);
}

/* `which` is 0 for the reference's sums, and 1 + i for those of mask i. */
static void add_row(const VxRung *rung, int index, ptrdiff_t which, const uint64_t row[ADM_BANDS],
                    AdmCube cube)
{
    uint64_t *sums = rung->sums + (ptrdiff_t)index * ADM_NB_SUMS + which * ADM_BANDS;

    for (int band = 0; band < ADM_BANDS; band++)
        sums[band] += vx_round_shift_unsigned(row[band], cube.row_shift);
}

static void pool_masked_row(const Workspace *work, const AdmScale *scale, int rung, int y)
{
    const ScaleRows *own = &work->scales[scale->index];

    for (int mask = 0; vx_range_has(own->share, y) && mask < work->adm->nb_masks; mask++) {
        const AdmWeighted *ring = own->weighted[rung][mask], *rows[3];
        uint64_t row[ADM_BANDS];

        for (int i = 0; i < 3; i++)
            rows[i] = &ring[vx_mirror(y - 1 + i, scale->height, ADM_MIRROR) % 3];
        work->adm->sum_masked(row, rows, scale);
        add_row(&work->task->rungs[rung], scale->index, 1 + mask, row, scale->masked_cube[0]);
    }
}

static void make_row(Workspace *work, const AdmScale *scale, int y)
{
    const VxRange share = work->scales[scale->index].share;
    const bool with_details = vx_range_has(vx_range_grow(share, 1), y);
    uint64_t reference[ADM_BANDS] = { 0 };

    transform_row(work, scale->index, 0, y, with_details);
    if (vx_range_has(share, y))
        work->adm->sum_reference(reference, &work->details[0], scale);
    for (int rung = 0; rung < work->task->nb_rungs; rung++) {
        add_row(&work->task->rungs[rung], scale->index, 0, reference, scale->reference_cube);
        transform_row(work, scale->index, 1 + rung, y, with_details);
        if (with_details)
            weigh_row(work, scale, rung, y);
        pool_masked_row(work, scale, rung, y - 1);
        if (y == scale->height - 1)
            pool_masked_row(work, scale, rung, y);
    }
}

static void make_rows(Workspace *work, int index, int end)
{
    VxRange *unmade = &work->scales[index].unmade;

    while (unmade->begin < vx_min(end, unmade->end)) {
        const int y = unmade->begin++, sources_end = adm_sources(vx_range(y, y + 1)).end;

        if (index)
            make_rows(work, index - 1, sources_end);
        make_row(work, &work->adm->scales[index], y);
        if (!index)
            work->nb_fetched = sources_end;
    }
}

void vx_adm_run_cpu(const VxPass *pass, const VxTask *task)
{
    VxArena arena = { task->scratch, 0 };
    VxRange needed[ADM_SCALES];
    Workspace work = { .task = task };

    take_workspace(&work, &arena, pass, task->nb_rungs);
    for (int i = 0; i < ADM_SCALES; i++)
        needed[i] = work.scales[i].share = vx_task_rows(task, work.adm->scales[i].rows);
    widen_to_needed(needed, pass->setup->height);
    for (int i = 0; i < ADM_SCALES; i++)
        work.scales[i].unmade = needed[i];
    work.nb_fetched = vx_max(adm_sources(needed[0]).begin, 0);
    for (int i = ADM_SCALES - 1; i >= 0; i--)
        make_rows(&work, i, pass->setup->height);
}

/* CUDA: one launch per scale, and one that pools the rows of all. */

const char *const vx_adm_cuda_kernels[] = {
    "adm_8bit",   "adm_8bit_two_masks",   "adm_16bit", "adm_16bit_two_masks",
    "adm_scale1", "adm_scale1_two_masks", "adm_later", "adm_later_two_masks",
    "adm_pool",
};

/* Describes a scale's launch and takes the memory that it writes. */
static void plan_launch(AdmKernelArgs *args, VxArena *arena, const VxPass *pass, int index,
                        int nb_frames)
{
    const AdmPass *adm = pass->priv;
    const AdmScale *scale = &adm->scales[index];
    const int bytes = index ? sizeof(int32_t) : sizeof(uint16_t);
    AdmPartials *partials = &args->partials;
    VxRange rows[ADM_SCALES];

    for (int i = 0; i < ADM_SCALES; i++)
        rows[i] = adm->scales[i].rows;
    widen_to_needed(rows, pass->setup->height);

    args->scale = *scale;
    args->columns = vx_range(adm->columns[index].begin & ~1, adm->columns[index].end);
    args->rows = rows[index];
    args->horizontal_bias = 1 << adm_horizontal_shift(index) >> 1;
    /* A warp transforms two rows more than it pools, but small bands need many warps. */
    args->warp_rows = vx_clamp(scale->height / 16, 6, 32);
    if (index + 1 < ADM_SCALES) {
        vx_batch_take_planes(&args->next_ref, arena, nb_frames, scale->width, scale->height, bytes);
        vx_batch_take_planes(&args->next_dis, arena, nb_frames, scale->width, scale->height, bytes);
    }
    partials->warp_columns = vx_ceil_div(vx_range_length(args->columns), ADM_WARP_COLUMNS);
    partials->rows = vx_range_length(scale->rows);
    partials->data = vx_arena_take(arena, sizeof(uint64_t) * nb_frames * ADM_KERNEL_SUMS *
                                              partials->warp_columns * partials->rows);
}

static int launch_masks(const VxPass *pass, const VxBatch *batch, int first)
{
    const AdmPass *adm = pass->priv;
    const int nb_masks = vx_min(adm->nb_masks - first, ADM_KERNEL_MASKS);
    VxArena arena = { batch->scratch, 0 };
    AdmKernelArgs args = {
        .ref = batch->ref[0],
        .dis = batch->dis[0],
        .masks = { adm->masks[first], adm->masks[first + 1] },
    };
    AdmPoolArgs pool_args = { .sums = batch->sums, .first_mask = first };
    const VxLaunch pool = {
        .kernel = ADM_NB_CUDA_KERNELS - 1,
        .blocks_x = ADM_BANDS * (1 + nb_masks),
        .blocks_y = ADM_SCALES * vx_ceil_div(vx_range_length(adm->scales[0].rows), ADM_THREADS),
        .threads = ADM_THREADS,
        .args = &pool_args,
    };

    for (int scale = 0; scale < ADM_SCALES; scale++) {
        const int source = scale ? 1 + vx_min(scale, 2) : !vx_batch_is_8bit(&args.ref, &args.dis);
        VxLaunch launch = { 2 * source + nb_masks - 1, .threads = ADM_THREADS, .args = &args };
        int ret;

        plan_launch(&args, &arena, pass, scale, batch->nb_frames);
        launch.blocks_x = args.partials.warp_columns;
        launch.blocks_y =
            vx_ceil_div(vx_range_length(args.rows), args.warp_rows * (ADM_THREADS / VX_WARP));
        ret = batch->launch(batch, &launch);
        if (ret < 0)
            return ret;
        pool_args.scales[scale] = args.scale;
        pool_args.partials[scale] = args.partials;
        args.ref = args.next_ref;
        args.dis = args.next_dis;
    }
    return batch->launch(batch, &pool);
}

int vx_adm_run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const AdmPass *adm = pass->priv;
    int ret = 0;

    for (int first = 0; first < adm->nb_masks && ret >= 0; first += ADM_KERNEL_MASKS)
        ret = launch_masks(pass, batch, first);
    return ret;
}

void vx_adm_init_pass(VxPass *pass)
{
    const VxSetup *setup = pass->setup;
    AdmPass *adm = pass->priv;
    VxArena cpu = { 0 }, cuda = { 0 };
    AdmKernelArgs args;
    Workspace work;

    adm->fetch_row = VX_SELECT(setup->cpu_flags, vx_fetch_row);
    adm->transform = VX_SELECT(setup->cpu_flags, vx_adm_transform);
    adm->weigh = VX_SELECT(setup->cpu_flags, vx_adm_weigh);
    adm->sum_reference = VX_SELECT(setup->cpu_flags, vx_adm_sum_reference);
    adm->sum_masked = VX_SELECT(setup->cpu_flags, vx_adm_sum_masked);

    for (int scale = 0; scale < ADM_SCALES; scale++) {
        adm->scales[scale] = describe_scale(setup, scale);
        adm->columns[scale] = adm->scales[scale].columns;
    }
    widen_to_needed(adm->columns, setup->width);

    pass->max_strips =
        vx_ceil_div(vx_range_length(adm->scales[ADM_SCALES - 1].rows), LEAST_STRIP_ROWS);
    take_workspace(&work, &cpu, pass, VX_MAX_RUNGS);
    for (int scale = 0; scale < ADM_SCALES; scale++)
        plan_launch(&args, &cuda, pass, scale, 1);

    pass->nb_sums = ADM_SCALES * ADM_NB_SUMS;
    pass->nb_planes = 1;
    pass->takes_rungs = true;
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = cuda.used;
}
