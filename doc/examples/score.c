/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Prints the VMAF of two raw yuv420p clips. Warnings, such as that the clips are a few frames
 * apart, go to stderr. Further arguments are options of the vmafx filter, each with its value.
 *
 *     cc score.c $(pkg-config --cflags --libs vmafx-engine) -o score
 *     ./score 1920 1080 distorted.yuv reference.yuv
 *     ./score 1920 1080 distorted.yuv reference.yuv offset auto log_path scores.json
 */

#include <stdio.h>
#include <stdlib.h>

#include <vmafx_pipeline.h>

enum { DISTORTED, REFERENCE, NB_INPUTS };

typedef struct Clip {
    FILE *file;
    int width, height;
    int64_t nb_frames;
} Clip;

static void print_message(void *opaque, VmafxLevel level, const char *message)
{
    (void)opaque;
    if (level <= VMAFX_WARNING)
        fprintf(stderr, "%s\n", message);
}

static int describe(VmafxPipeline *pipeline, int input, const Clip *clip)
{
    const VmafxInput description = {
        .size = sizeof(description),
        .format = {
            .name = "yuv420p",
            .width = clip->width,
            .height = clip->height,
            .depth = 8,
            .nb_components = 3,
            .log2_chroma_w = 1,
            .log2_chroma_h = 1,
            .components = { { .plane = 0, .step = 1 }, { .plane = 1, .step = 1 }, { .plane = 2, .step = 1 } },
        },
        .frame_rate = { 25, 1 }, /* which also makes timestamps count frames */
    };

    return vmafx_pipeline_set_input(pipeline, input, &description);
}

/* Pushes the clip's next frame, or its end. The pipeline frees the picture when it is done. */
static int push_frame(VmafxPipeline *pipeline, int input, Clip *clip)
{
    const int chroma_width = (clip->width + 1) / 2;
    const size_t luma = (size_t)clip->width * clip->height;
    const size_t chroma = (size_t)chroma_width * ((clip->height + 1) / 2);
    uint8_t *data = malloc(luma + 2 * chroma);
    const size_t nb_read = data ? fread(data, 1, luma + 2 * chroma, clip->file) : 0;
    VmafxFrame frame = { .size = sizeof(frame), .pts = clip->nb_frames++ };

    if (nb_read < luma + 2 * chroma) {
        free(data);
        if (!nb_read && feof(clip->file))
            return vmafx_pipeline_push(pipeline, input, NULL);
        fprintf(stderr, "cannot read frame %lld of input %d; is the size right?\n",
                (long long)frame.pts, input);
        return -EIO;
    }
    frame.picture = (VmafxPicture){
        .data = { data, data + luma, data + luma + chroma },
        .pitch = { clip->width, chroma_width, chroma_width },
        .release = free,
        .opaque = data,
    };
    return vmafx_pipeline_push(pipeline, input, &frame);
}

static int score(VmafxPipeline *pipeline, Clip *clips)
{
    const VmafxScoredFrame *scored;
    int ret;

    while ((ret = vmafx_pipeline_pull(pipeline, &scored, false)) != VMAFX_EOF) {
        if (ret >=
            0) { /* scored->values[0] has the frame's scores, and its picture is ours again */
            free(scored->picture.opaque);
            continue;
        }
        if (ret != -EAGAIN)
            return ret;
        for (int i = 0; i < NB_INPUTS; i++)
            if (vmafx_pipeline_wants(pipeline, i) && (ret = push_frame(pipeline, i, &clips[i])) < 0)
                return ret;
    }
    return vmafx_pipeline_finish(pipeline);
}

static int open_clip(Clip *clip, const char *path, const char *width, const char *height)
{
    clip->width = (int)strtol(width, NULL, 10);
    clip->height = (int)strtol(height, NULL, 10);
    if ((clip->file = fopen(path, "rb")))
        return 0;
    perror(path);
    return -EIO;
}

int main(int argc, char **argv)
{
    const VmafxLogger logger = { print_message, NULL };
    VmafxPipeline *pipeline;
    Clip clips[NB_INPUTS] = { 0 };
    double mean;
    int ret;

    if (argc < 5 || argc % 2 == 0) {
        fputs("Usage: score WIDTH HEIGHT DISTORTED REFERENCE [OPTION VALUE]...\n", stderr);
        return EXIT_FAILURE;
    }
    ret = vmafx_pipeline_alloc(&pipeline, VMAFX_DIALECT_OWN, &logger);
    for (int i = 5; i < argc && ret >= 0; i += 2)
        ret = vmafx_pipeline_set(pipeline, argv[i], argv[i + 1]);
    if (ret >= 0)
        ret = vmafx_pipeline_init(pipeline);
    for (int i = 0; i < NB_INPUTS && ret >= 0; i++) {
        ret = open_clip(&clips[i], argv[3 + i], argv[1], argv[2]);
        if (ret >= 0)
            ret = describe(pipeline, i, &clips[i]);
    }
    if (ret >= 0)
        ret = vmafx_pipeline_start(pipeline, NULL);
    if (ret >= 0)
        ret = score(pipeline, clips);
    if (ret >= 0)
        ret = vmafx_pipeline_pool(pipeline, 0, NULL, "mean", &mean);
    if (ret >= 0)
        printf("%f\n", mean);

    vmafx_pipeline_free(&pipeline);
    for (int i = 0; i < NB_INPUTS; i++)
        if (clips[i].file)
            fclose(clips[i].file);
    return ret < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
