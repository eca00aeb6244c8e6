/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Usage: per_picture WIDTH HEIGHT DISTORTED REFERENCE COUNT
 * Scores the first frames of two raw 8-bit clips as libaom does, in COUNT contexts one after the
 * other. It prints the score, and the milliseconds that a context takes.
 */

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <libvmaf.h>

#define LIBAOM_THREADS 2

static double now(void)
{
    struct timespec time;

    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static uint8_t *read_luma(const char *path, size_t size)
{
    FILE *file = fopen(path, "rb");
    uint8_t *luma = malloc(size);

    if (!file || !luma || fread(luma, 1, size, file) != size) {
        fprintf(stderr, "cannot read a frame from %s\n", path);
        exit(1);
    }
    fclose(file);
    return luma;
}

static int make_picture(VmafPicture *picture, const uint8_t *luma, unsigned width, unsigned height)
{
    const int ret = vmaf_picture_alloc(picture, VMAF_PIX_FMT_YUV420P, 8, width, height);

    for (size_t y = 0; y < height && !ret; y++)
        memcpy((uint8_t *)picture->data[0] + y * picture->stride[0], luma + y * width, width);
    return ret;
}

static int score_once(VmafModel *model, uint8_t *const luma[2], unsigned width, unsigned height,
                      double *score)
{
    VmafPicture distorted, reference;
    VmafContext *context;

    return vmaf_init(&context,
                     (VmafConfiguration){ VMAF_LOG_LEVEL_ERROR, .n_threads = LIBAOM_THREADS }) ||
           vmaf_use_features_from_model(context, model) ||
           make_picture(&distorted, luma[0], width, height) ||
           make_picture(&reference, luma[1], width, height) ||
           vmaf_read_pictures(context, &reference, &distorted, 0) ||
           vmaf_read_pictures(context, NULL, NULL, 0) ||
           vmaf_score_at_index(context, model, score, 0) || vmaf_close(context);
}

int main(int argc, char **argv)
{
    VmafModelConfig config = { "vmaf", VMAF_MODEL_FLAG_DISABLE_CLIP };
    unsigned width, height, count;
    double score = 0, start;
    uint8_t *luma[2];
    VmafModel *model;
    int failed = 0;

    if (argc != 6 || vmaf_model_load(&model, &config, "vmaf_v0.6.1"))
        return 1;
    width = strtoul(argv[1], NULL, 10);
    height = strtoul(argv[2], NULL, 10);
    count = strtoul(argv[5], NULL, 10);
    for (int i = 0; i < 2; i++)
        luma[i] = read_luma(argv[3 + i], (size_t)width * height);

    start = now();
    for (unsigned i = 0; i < count && !failed; i++)
        failed = score_once(model, luma, width, height, &score);
    if (!failed)
        printf("%f %.3f\n", score, (now() - start) / count);
    vmaf_model_destroy(model);
    free(luma[0]);
    free(luma[1]);
    return failed;
}
