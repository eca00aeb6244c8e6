/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Usage: client METHOD WIDTH HEIGHT DEPTH FEATURE LOG
 * Scores drawn 4:2:0 pictures with vmaf_v0.6.1 and the feature, and writes a JSON log. The pictures
 * come from vmaf_cuda_fetch_preallocated_picture() by the method with that number. With 0 they come
 * from vmaf_picture_alloc(), and there is no CUDA state.
 */

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <libvmaf_cuda.h>

#define NB_PAIRS   150 /* more than a GPU has in flight, so that pictures are reused */
#define NB_STEPPED 20  /* these first pairs are read as they come, as GStreamer does */

#define MUST(call)                                                                                 \
    do {                                                                                           \
        if ((call) != 0) {                                                                         \
            fprintf(stderr, "failed: %s\n", #call);                                                \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static VmafCudaPictureConfiguration config;
static int (*upload)(void *to, const void *from, size_t size);

/* Makes a context of our own current, as FFmpeg has one. */
static void *start_cuda(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context;

    MUST(!driver);
    MUST(((int (*)(unsigned))dlsym(driver, "cuInit"))(0));
    MUST(((int (*)(void **, unsigned, int))dlsym(driver, "cuCtxCreate_v2"))(&context, 0, 0));
    upload = (int (*)(void *, const void *, size_t))dlsym(driver, "cuMemcpyHtoD_v2");
    return context;
}

static void draw_plane(uint8_t *to, const VmafPicture *picture, int plane, unsigned seed,
                       bool is_distorted)
{
    for (unsigned y = 0; y < picture->h[plane]; y++) {
        uint8_t *row = to + y * picture->stride[plane];

        for (unsigned x = 0; x < picture->w[plane]; x++) {
            const unsigned u = x + seed * seed % 23 + 5 * plane;
            const unsigned value =
                40 + (u * u + 3 * y * y) / 64 % 160 + is_distorted * ((u ^ y) % 11);

            if (picture->bpc == 8)
                row[x] = (uint8_t)value;
            else
                ((uint16_t *)row)[x] = (uint16_t)(value << (picture->bpc - 8) | (x & 3));
        }
    }
}

static void make_picture(VmafContext *context, VmafPicture *picture, unsigned index,
                         bool is_distorted)
{
    uint8_t *luma;

    if (config.pic_prealloc_method)
        MUST(vmaf_cuda_fetch_preallocated_picture(context, picture));
    else
        MUST(vmaf_picture_alloc(picture, config.pic_params.pix_fmt, config.pic_params.bpc,
                                config.pic_params.w, config.pic_params.h));
    if (config.pic_prealloc_method != VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE) {
        MUST(*(uint8_t *)picture->data[2]); /* it has been cleared */
        for (int plane = 0; plane < 3; plane++)
            draw_plane(picture->data[plane], picture, plane, index, is_distorted);
        return;
    }
    MUST(!(luma = calloc(picture->h[0], picture->stride[0])));
    draw_plane(luma, picture, 0, index, is_distorted);
    MUST(upload(picture->data[0], luma, picture->h[0] * picture->stride[0]));
    free(luma);
}

static void use_cuda(VmafContext *context)
{
    VmafCudaState *state;

    MUST(vmaf_cuda_state_init(&state, (VmafCudaConfiguration){ start_cuda() }));
    MUST(vmaf_cuda_import_state(context, state));
    MUST(vmaf_cuda_preallocate_pictures(context, config));
}

int main(int argc, char **argv)
{
    VmafPicture reference, distorted;
    VmafContext *context;
    VmafModel *model;
    double score;

    MUST(argc - 7);
    config.pic_prealloc_method = strtoul(argv[1], NULL, 10);
    config.pic_params.w = strtoul(argv[2], NULL, 10);
    config.pic_params.h = strtoul(argv[3], NULL, 10);
    config.pic_params.bpc = strtoul(argv[4], NULL, 10);
    config.pic_params.pix_fmt = VMAF_PIX_FMT_YUV420P;

    MUST(vmaf_init(&context, (VmafConfiguration){ .log_level = VMAF_LOG_LEVEL_DEBUG }));
    if (config.pic_prealloc_method)
        use_cuda(context);
    MUST(vmaf_model_load(&model, &(VmafModelConfig){ 0 }, "vmaf_v0.6.1"));
    MUST(vmaf_use_features_from_model(context, model));
    MUST(vmaf_use_feature(context, argv[5], NULL));
    for (unsigned i = 0; i < NB_PAIRS; i++) {
        make_picture(context, &reference, i, false);
        make_picture(context, &distorted, i, true);
        MUST(vmaf_read_pictures(context, &reference, &distorted, i));
        if (i && i < NB_STEPPED)
            MUST(vmaf_score_at_index(context, model, &score, i - 1));
    }
    make_picture(context, &reference, 0, false); /* this one outlives the context */
    MUST(vmaf_read_pictures(context, NULL, NULL, 0));
    MUST(vmaf_score_pooled(context, model, VMAF_POOL_METHOD_MEAN, &score, 0, NB_PAIRS - 1));
    MUST(vmaf_write_output(context, argv[6], VMAF_OUTPUT_FORMAT_JSON));
    MUST(vmaf_close(context));
    MUST(vmaf_picture_unref(&reference));
    vmaf_model_destroy(model);
    printf("%.17g\n", score);
    return 0;
}
