/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* CAMBI: options, the sizes that they lead to, and scores from sums. */

#include <math.h>

#include "kernels/cambi/cambi_pass.h"

enum {
    OPTION_CAMBI_EOTF,
    OPTION_SPEEDUP,
    OPTION_MAX_VALUE,
    OPTION_CAMBI_SHARE,
    OPTION_LEAST_LUMINANCE,
    OPTION_ENCODED_DEPTH,
    OPTION_ENCODED_HEIGHT,
    OPTION_ENCODED_WIDTH,
    OPTION_EOTF,
    OPTION_LOG_STEP,
    OPTION_SOURCE_HEIGHT,
    OPTION_SOURCE_WIDTH,
    OPTION_SHARE,
    OPTION_LEAST_CONTRAST,
    OPTION_WINDOW,
    OPTION_FULL_REFERENCE,
};

static const char *const curves[] = { "bt1886", "pq" };

static const VxOption options[] = {
    [OPTION_CAMBI_EOTF] = { "cambi_eotf", "ceot", VX_OPTION_CHOICE, 0, 0, 1 },
    [OPTION_SPEEDUP] = { "cambi_high_res_speedup", "hrs", VX_OPTION_INT, 0, 0, 2160 },
    [OPTION_MAX_VALUE] = { "cambi_max_val", "cmxv", VX_OPTION_REAL, 1000, 0, 1000 },
    [OPTION_CAMBI_SHARE] = { "cambi_topk", "ctpk", VX_OPTION_REAL, 0.6, 0.0001, 1 },
    [OPTION_LEAST_LUMINANCE] = { "cambi_vis_lum_threshold", "vlt", VX_OPTION_REAL, 0, 0, 300 },
    [OPTION_ENCODED_DEPTH] = { "enc_bitdepth", "encbd", VX_OPTION_INT, 0, 6, 16 },
    [OPTION_ENCODED_HEIGHT] = { "enc_height", "ench", VX_OPTION_INT, 0, 150, 7680 },
    [OPTION_ENCODED_WIDTH] = { "enc_width", "encw", VX_OPTION_INT, 0, 180, 7680 },
    [OPTION_EOTF] = { "eotf", "eotf", VX_OPTION_CHOICE, 0, 0, 1 },
    [OPTION_LOG_STEP] = { "max_log_contrast", "mlc", VX_OPTION_INT, 2, 0, 5 },
    [OPTION_SOURCE_HEIGHT] = { "src_height", "srch", VX_OPTION_INT, 0, 200, 4320 },
    [OPTION_SOURCE_WIDTH] = { "src_width", "srcw", VX_OPTION_INT, 0, 320, 7680 },
    [OPTION_SHARE] = { "topk", "topk", VX_OPTION_REAL, 0.6, 0.0001, 1 },
    [OPTION_LEAST_CONTRAST] = { "tvi_threshold", "tvit", VX_OPTION_REAL, 0.019, 0.0001, 1 },
    [OPTION_WINDOW] = { "window_size", "ws", VX_OPTION_INT, 65, 15, 127 },
    [OPTION_FULL_REFERENCE] = { "full_ref", NULL, VX_OPTION_EXTRA, 0, 0, 1 },
};

enum { OUT_DISTORTED, OUT_SOURCE, OUT_ADDED };

static const VxOutput outputs[] = {
    { "cambi", "Cambi_feature_cambi_score", VX_OUTPUT_LOWER_IS_BETTER },
    { "cambi_source", NULL, VX_OUTPUT_NO_SUFFIX | VX_OUTPUT_LOWER_IS_BETTER },
    { "cambi_full_reference", NULL, VX_OUTPUT_NO_SUFFIX | VX_OUTPUT_LOWER_IS_BETTER },
};

#define LEAST_LONG_SIDE 216
#define MAX_PIXELS      (1 << 26) /* in one scale, so that its sum fits 64 bits */

static uint32_t available(const double *values, const VxSetup *setup)
{
    (void)setup;
    return vx_outputs(0, values[OPTION_FULL_REFERENCE] ? OUT_ADDED : OUT_DISTORTED);
}

/* A size counts only if both sides are given, and an encode cannot be larger than its picture. */
static void find_sizes(CambiPass *cambi, const VxSetup *setup, const double *values)
{
    CambiGeometry *dis = &cambi->pictures[CAMBI_DISTORTED],
                  *ref = &cambi->pictures[CAMBI_REFERENCE];
    const int speedup = (int)values[OPTION_SPEEDUP];

    dis->width = (int)values[OPTION_ENCODED_WIDTH],
    dis->height = (int)values[OPTION_ENCODED_HEIGHT];
    ref->width = (int)values[OPTION_SOURCE_WIDTH], ref->height = (int)values[OPTION_SOURCE_HEIGHT];
    if (!dis->width || !dis->height || dis->width > setup->width || dis->height > setup->height)
        dis->width = setup->width, dis->height = setup->height;
    if (!ref->width || !ref->height)
        ref->width = setup->width, ref->height = setup->height;
    ref->first_index = dis->width + dis->height;
    cambi->setup.halves = (speedup == 1080 || speedup == 1440 || speedup == 2160) &&
                          dis->width * dis->height >= speedup * speedup * 16 / 9;
}

static int describe_picture(CambiGeometry *picture, bool halves, const double *values,
                            VxError *error)
{
    const double share =
        values[values[OPTION_SHARE] == options[OPTION_SHARE].fallback ? OPTION_CAMBI_SHARE
                                                                      : OPTION_SHARE];
    const int full_window = (int)values[OPTION_WINDOW] * (picture->width + picture->height) / 6000;
    const int window = (halves ? (full_window + 1) / 2 : full_window) | 1;
    int log2_blocks = 0;

    if (vx_max(picture->width, picture->height) < LEAST_LONG_SIDE)
        return vx_fail(error, "%dx%d is too small; one side must be at least %d", picture->width,
                       picture->height, LEAST_LONG_SIDE);
    if (window > CAMBI_MAX_WINDOW)
        return vx_fail(
            error,
            "at %dx%d the window is %d pixels wide, but the maximum is %d; lower window_size%s",
            picture->width, picture->height, window, CAMBI_MAX_WINDOW,
            halves ? "" : ", or set cambi_high_res_speedup=1080");
    if (picture->width * picture->height >> 2 * halves > MAX_PIXELS)
        return vx_fail(error, "%dx%d is too large; the maximum is %d pixels", picture->width,
                       picture->height, MAX_PIXELS << 2 * halves);

    while (1 << log2_blocks < picture->width / 64 * (picture->height / 64))
        log2_blocks++;
    picture->flat_threshold = (15 + 3 * log2_blocks) / 2;
    picture->radius = window / 2;
    for (int i = 0; i < CAMBI_SCALES; i++) {
        CambiScale *scale = &picture->scales[i];

        scale->width = vx_ceil_div(picture->width, 1 << (i + halves));
        scale->height = vx_ceil_div(picture->height, 1 << (i + halves));
        scale->nb_pooled = vx_max((int)(share * (scale->width * scale->height)), 1);
    }
    return 0;
}

static int describe(CambiPass *cambi, const VxSetup *setup, const double *values, VxError *error)
{
    const CambiGeometry *dis = &cambi->pictures[CAMBI_DISTORTED],
                        *ref = &cambi->pictures[CAMBI_REFERENCE];
    int ret = 0;

    cambi->setup.removes_dither =
        (values[OPTION_ENCODED_DEPTH] ? values[OPTION_ENCODED_DEPTH] : setup->depth) < 10;
    cambi->setup.max_step = 1 << (int)values[OPTION_LOG_STEP];
    cambi->viewing = (CambiViewing){
        .is_pq = values[OPTION_EOTF] || values[OPTION_CAMBI_EOTF],
        .least_contrast = values[OPTION_LEAST_CONTRAST],
        .least_luminance = values[OPTION_LEAST_LUMINANCE],
    };
    find_sizes(cambi, setup, values);
    if ((dis->width - ref->width) * (dis->height - ref->height) < 0)
        return vx_fail(
            error,
            "the encode is %dx%d and the source %dx%d, but the wider one must be at least as tall; "
            "check enc_width, enc_height, src_width and src_height",
            dis->width, dis->height, ref->width, ref->height);
    for (int i = 0; i < 2 && ret >= 0; i++)
        ret = describe_picture(&cambi->pictures[i], cambi->setup.halves, values, error);
    return ret;
}

static bool is_same_work(const CambiPass *a, const CambiPass *b)
{
    return a->setup.halves == b->setup.halves &&
           a->setup.removes_dither == b->setup.removes_dither &&
           a->setup.max_step == b->setup.max_step && a->viewing.is_pq == b->viewing.is_pq &&
           a->viewing.least_contrast == b->viewing.least_contrast &&
           a->viewing.least_luminance == b->viewing.least_luminance &&
           !memcmp(a->pictures, b->pictures, sizeof(a->pictures));
}

static int join(VxPass *pass, VxInstance *instance, VxError *error)
{
    CambiPass *cambi = pass->priv, wanted = { 0 };
    int ret = describe(&wanted, pass->setup, instance->options, error);

    if (ret < 0)
        return ret;
    if (pass->nb_instances && !is_same_work(cambi, &wanted))
        return VX_PASS_UNSUITED;
    if (!pass->nb_instances) {
        *cambi = wanted;
        if ((ret = vx_cambi_make_tables(pass, error)) < 0)
            return ret;
    }
    pass->max_strips = cambi->nb_pictures =
        vx_max(cambi->nb_pictures, instance->options[OPTION_FULL_REFERENCE] ? 2 : 1);
    pass->nb_sums = cambi->nb_pictures * CAMBI_SCALES;
    pass->nb_planes = 1;
    pass->cpu_scratch = vx_cambi_cpu_scratch(pass);
    pass->cuda_scratch = vx_cambi_cuda_scratch(pass);
    return 0;
}

static double score_picture(const CambiGeometry *picture, const uint64_t sums[CAMBI_SCALES])
{
    const int window = 2 * picture->radius + 1;
    double score = 0;

    for (int i = 0; i < CAMBI_SCALES; i++)
        score += (double)sums[i] / CAMBI_ONE / picture->scales[i].nb_pooled * (16 >> i);
    return score / (window * window);
}

static void finish(VxInstance *instance, const VxHistory *history, double *values)
{
    const CambiPass *cambi = instance->pass->priv;

    for (int i = 0; i < cambi->nb_pictures; i++)
        values[i] =
            score_picture(&cambi->pictures[i], vx_history_sums(history, 0) + i * CAMBI_SCALES);
    values[OUT_ADDED] = fmax(values[OUT_DISTORTED] - values[OUT_SOURCE], 0);
    for (int i = 0; i < VX_COUNT(outputs); i++)
        values[i] = fmin(values[i], instance->options[OPTION_MAX_VALUE]);
}

const VxFeature vx_cambi = {
    .name = "cambi",
    .min_size = 1, /* join() checks the longer side */
    .needs_true_size = true,
    .options = options,
    .nb_options = VX_COUNT(options),
    .choices = curves,
    .outputs = outputs,
    .nb_outputs = VX_COUNT(outputs),
    .pass_size = sizeof(CambiPass),
    .available = available,
    .join = join,
    .run_cpu = vx_cambi_run_cpu,
    .run_cuda = vx_cambi_run_cuda,
    .cuda_module = "cambi",
    .cuda_kernels = vx_cambi_cuda_kernels,
    .nb_cuda_kernels = CAMBI_NB_CUDA_KERNELS,
    .finish = finish,
};
