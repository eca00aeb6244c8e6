/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kernels/adm/adm_pass.h"

static uint8_t ceil_log2(int64_t value)
{
    uint8_t bits = 0;

    while ((int64_t)1 << bits < value)
        bits++;
    return bits;
}

/* About a tenth is left out at both ends. */
static VxRange pooled(int length)
{
    const int margin = vx_max(length - 5, 0) / 10;

    return vx_range(margin, length - margin);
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
            (AdmCube){ 1u << square_shift, square_shift, ceil_log2(columns), ceil_log2(rows) };
    else
        scale.reference_cube.row_shift = vx_max(ceil_log2((int64_t)columns * rows) - 20, 0);

    for (int band = 0; band < ADM_BANDS; band++) {
        const uint8_t shift = index || band == ADM_D ? 30 : 29;
        const int spare_bits = index ? 0 : 33 - shift;

        scale.masked_cube[band] =
            (AdmCube){ 1u << (shift - 1), shift, ceil_log2(width) - spare_bits, ceil_log2(height) };
    }
    return scale;
}

/* Thresholds look one coefficient further. */
static VxRange with_neighbours(VxRange range, int length)
{
    return vx_range_clip(vx_range_grow(range, 1), length);
}

/* Turns what each scale pools along an axis into what it transforms, for itself and the next. */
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

/* CPU: a strip is the same share of every scale's pooled rows. */

#define STRIP_ROWS   20 /* of the last scale */
#define MIRROR_REACH 2

typedef struct Workspace {
    uint16_t *picture[2][ADM_TAPS]; /* rings of rows */
    VxStrip approximation[ADM_SCALES][2];
    AdmBands details[2];
    AdmWeighted weighted[ADM_MAX_MASKS][3]; /* rings of rows */
    int32_t *temp[2];
} Workspace;

static void take_bands(AdmBands *bands, VxArena *arena, int width)
{
    for (int band = 0; band < ADM_BANDS; band++)
        bands->band[band] = vx_row_take(arena, width, sizeof(int32_t));
}

static void take_workspace(Workspace *work, VxArena *arena, const VxPass *pass)
{
    const AdmPass *adm = pass->priv;
    const int width = adm->scales[0].width;

    for (int side = 0; side < 2; side++) {
        for (int k = 0; k < ADM_TAPS; k++)
            work->picture[side][k] = vx_row_take(arena, pass->setup->width, sizeof(uint16_t));
        for (int i = 0; i < ADM_SCALES; i++)
            work->approximation[i][side] =
                vx_strip_take(arena, adm->scales[i].width, adm->scales[i].height,
                              adm->strip_rows[i], sizeof(int32_t));
        take_bands(&work->details[side], arena, width);
        work->temp[side] = vx_row_take(arena, pass->setup->width, sizeof(int32_t));
    }
    for (int i = 0; i < 3 * ADM_MAX_MASKS; i++) {
        AdmWeighted *row = &work->weighted[i / 3][i % 3];

        take_bands(&row->signal, arena, width);
        row->spread = vx_row_take(arena, width, sizeof(int32_t));
        row->centre = vx_row_take(arena, width, sizeof(int32_t));
    }
}

static VxRange strip_share(const VxPass *pass, int strip, int scale)
{
    const VxRange rows = ((const AdmPass *)pass->priv)->scales[scale].rows;
    const VxRange part = vx_range_part(vx_range_length(rows), pass->nb_strips, strip);

    return vx_range(rows.begin + part.begin, rows.begin + part.end);
}

static void strip_needs(const VxPass *pass, int strip, VxRange rows[ADM_SCALES])
{
    for (int scale = 0; scale < ADM_SCALES; scale++)
        rows[scale] = strip_share(pass, strip, scale);
    widen_to_needed(rows, pass->setup->height);
}

/* Makes row y of one picture's bands. Rows come in order, from the strip's first. */
static void transform_row(const AdmPass *adm, Workspace *work, const VxPlane *plane, int side,
                          int scale, int y, bool with_details)
{
    const VxStrip *dst = &work->approximation[scale][side];
    AdmWavelet wavelet = {
        .scale = scale,
        .approximation = vx_strip_row(dst, y),
        .details = with_details ? &work->details[side] : NULL,
        .columns = adm->columns[scale],
        .temp = { work->temp[0], work->temp[1] },
    };

    for (int k = 0; k < ADM_TAPS; k++) {
        const int row = 2 * y - 1 + k;

        if (scale) {
            const VxStrip *src = &work->approximation[scale - 1][side];

            wavelet.src[k] = vx_strip_row(src, vx_mirror(row, src->height, ADM_MIRROR));
        } else {
            uint16_t *samples = work->picture[side][(row + ADM_TAPS) % ADM_TAPS];

            if (k >= 2 || y == dst->rows.begin) {
                adm->fetch_row(samples, plane, vx_mirror(row, plane->height, ADM_MIRROR));
                vx_row_mirror(samples, plane->width, sizeof(*samples), MIRROR_REACH, ADM_MIRROR);
            }
            wavelet.src[k] = samples;
        }
    }
    adm->transform(&wavelet);
    vx_row_mirror(wavelet.approximation, dst->width, sizeof(int32_t), MIRROR_REACH, ADM_MIRROR);
}

static void add_row(uint64_t *sums, const uint64_t row[ADM_BANDS], AdmCube cube)
{
    for (int band = 0; band < ADM_BANDS; band++)
        sums[band] += vx_round_shift_unsigned(row[band], cube.row_shift);
}

static void pool_masked_row(const AdmPass *adm, const Workspace *work, const AdmScale *scale, int y,
                            uint64_t *sums)
{
    for (ptrdiff_t mask = 0; mask < adm->nb_masks; mask++) {
        const AdmWeighted *rows[3];
        uint64_t row[ADM_BANDS];

        for (int i = 0; i < 3; i++)
            rows[i] = &work->weighted[mask][vx_mirror(y - 1 + i, scale->height, ADM_MIRROR) % 3];
        adm->sum_masked(row, rows, scale);
        add_row(sums + ADM_BANDS * (1 + mask), row, scale->masked_cube[0]);
    }
}

static void run_scale(const VxPass *pass, const VxTask *task, Workspace *work, int index,
                      VxRange needed)
{
    const AdmPass *adm = pass->priv;
    const AdmScale *scale = &adm->scales[index];
    const VxRange share = strip_share(pass, task->strip, index);
    uint64_t *sums = task->sums + (ptrdiff_t)index * ADM_NB_SUMS;

    work->approximation[index][0].rows = work->approximation[index][1].rows = needed;
    for (int y = needed.begin; y < needed.end; y++) {
        const bool with_details = vx_range_has(vx_range_grow(share, 1), y);
        uint64_t row[ADM_BANDS];

        transform_row(adm, work, task->ref, 0, index, y, with_details);
        transform_row(adm, work, task->dis, 1, index, y, with_details);
        for (int mask = 0; with_details && mask < adm->nb_masks; mask++) {
            const AdmWeighted *weighted = &work->weighted[mask][y % 3];

            adm->weigh(weighted, &work->details[0], &work->details[1], index, &adm->masks[mask],
                       with_neighbours(scale->columns, scale->width));
            vx_row_mirror(weighted->spread, scale->width, sizeof(int32_t), 1, ADM_MIRROR);
        }
        if (vx_range_has(share, y)) {
            adm->sum_reference(row, &work->details[0], scale);
            add_row(sums, row, scale->reference_cube);
        }
        if (vx_range_has(share, y - 1))
            pool_masked_row(adm, work, scale, y - 1, sums);
    }
    if (share.end == scale->height)
        pool_masked_row(adm, work, scale, scale->height - 1, sums);
}

void vx_adm_run_cpu(const VxPass *pass, const VxTask *task)
{
    VxArena arena = { task->scratch, 0 };
    VxRange needed[ADM_SCALES];
    Workspace work;

    take_workspace(&work, &arena, pass);
    strip_needs(pass, task->strip, needed);
    for (int scale = 0; scale < ADM_SCALES; scale++)
        run_scale(pass, task, &work, scale, needed[scale]);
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
    /* A warp transforms two rows more than it pools, but small bands need many warps. */
    args->warp_rows = vx_clamp(scale->height / 16, 6, 32);
    if (index + 1 < ADM_SCALES) {
        vx_batch_take_planes(&args->next_ref, arena, nb_frames, scale->width, scale->height, bytes);
        vx_batch_take_planes(&args->next_dis, arena, nb_frames, scale->width, scale->height, bytes);
    }
    partials->warp_columns = vx_ceil_div(vx_range_length(args->columns), ADM_WARP_COLUMNS);
    partials->rows = vx_range_length(scale->rows);
    partials->data = vx_arena_take(arena, sizeof(uint64_t) * nb_frames * ADM_NB_SUMS *
                                              partials->warp_columns * partials->rows);
}

int vx_adm_run_cuda(const VxPass *pass, const VxBatch *batch)
{
    const AdmPass *adm = pass->priv;
    VxArena arena = { batch->scratch, 0 };
    AdmKernelArgs args = {
        .ref = batch->ref[0],
        .dis = batch->dis[0],
        .masks = { adm->masks[0], adm->masks[1] },
    };
    AdmPoolArgs pool_args = { .sums = batch->sums };
    const VxLaunch pool = {
        .kernel = ADM_NB_CUDA_KERNELS - 1,
        .blocks_x = ADM_BANDS * (1 + adm->nb_masks),
        .blocks_y = ADM_SCALES,
        .threads = ADM_THREADS,
        .args = &pool_args,
    };

    for (int scale = 0; scale < ADM_SCALES; scale++) {
        const int source = scale ? 1 + vx_min(scale, 2) : !vx_batch_is_8bit(&args.ref, &args.dis);
        VxLaunch launch = { 2 * source + adm->nb_masks - 1, .threads = ADM_THREADS, .args = &args };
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

    pass->nb_strips = vx_ceil_div(vx_range_length(adm->scales[ADM_SCALES - 1].rows), STRIP_ROWS);
    for (int strip = 0; strip < pass->nb_strips; strip++) {
        VxRange rows[ADM_SCALES];

        strip_needs(pass, strip, rows);
        for (int scale = 0; scale < ADM_SCALES; scale++)
            adm->strip_rows[scale] = vx_max(adm->strip_rows[scale], vx_range_length(rows[scale]));
    }
    take_workspace(&work, &cpu, pass);
    for (int scale = 0; scale < ADM_SCALES; scale++)
        plan_launch(&args, &cuda, pass, scale, 1);

    pass->nb_sums = ADM_SCALES * ADM_NB_SUMS;
    pass->nb_planes = 1;
    pass->cpu_scratch = cpu.used;
    pass->cuda_scratch = cuda.used;
}
