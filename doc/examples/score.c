/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Prints the VMAF of two raw yuv420p clips.
 *
 *     cc score.c $(pkg-config --cflags --libs vmafx-engine) -o score
 *     ./score 1920 1080 distorted.yuv reference.yuv
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <vmafx_engine.h>

static void print_message(void *opaque, VmafxLevel level, const char *message)
{
    (void)opaque;
    if (level <= VMAFX_WARNING)
        fprintf(stderr, "%s\n", message);
}

/* The default model reads only luma, so the pictures are described as grey. */
static bool read_picture(VmafxPicture *picture, FILE *file, size_t width, size_t height)
{
    const size_t size = width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2);
    uint8_t *data = malloc(size);

    *picture = (VmafxPicture){
        .data = { data }, .pitch = { (ptrdiff_t)width }, .release = free, .opaque = data
    };
    return data && fread(data, size, 1, file);
}

static int score(VmafxScorer *scorer, FILE *distorted, FILE *reference, const VmafxFormat *format)
{
    VmafxScores scores;
    int ret = 0;

    for (int64_t frame = 0; ret >= 0; frame++) {
        VmafxPair pair = { .origin = { frame, frame, 0 } };

        if (!read_picture(&pair.distorted, distorted, format->width, format->height) ||
            !read_picture(&pair.reference, reference, format->width, format->height)) {
            free(pair.distorted.opaque);
            free(pair.reference.opaque);
            break;
        }
        ret = vmafx_scorer_send(scorer, &pair); /* which releases the pictures in its own time */
        if (ret >= 0 && vmafx_scorer_is_full(scorer))
            ret = vmafx_scorer_receive(scorer, &scores, true);
    }
    vmafx_scorer_end(scorer);
    while (ret >= 0)
        ret = vmafx_scorer_receive(scorer, &scores, true);
    return ret == -EAGAIN && (feof(distorted) || feof(reference)) ? 0 : -1;
}

int main(int argc, char **argv)
{
    const VmafxLogger logger = { print_message, NULL };
    FILE *distorted = argc == 5 ? fopen(argv[3], "rb") : NULL;
    FILE *reference = distorted ? fopen(argv[4], "rb") : NULL;
    VmafxFormat format = {
        .name = "gray", .depth = 8, .nb_components = 1, .components = { { .step = 1 } }
    };
    VmafxMetrics *metrics = NULL;
    VmafxBackend *backend = NULL;
    VmafxScorer *scorer = NULL;
    int status = EXIT_FAILURE;

    if (!reference) {
        fputs("Usage: score WIDTH HEIGHT DISTORTED REFERENCE\n", stderr);
        return status;
    }
    format.width = (int)strtol(argv[1], NULL, 10);
    format.height = (int)strtol(argv[2], NULL, 10);

    if (!vmafx_metrics_parse(&metrics, "vmaf_v0.6.1", NULL, &logger) &&
        !vmafx_backend_open_auto(&backend, &(VmafxCpuOptions){ 0 }, &(VmafxCudaOptions){ 0 },
                                 &logger) &&
        !vmafx_scorer_open(
            &scorer,
            &(VmafxScorerOptions){
                .metrics = metrics, .backend = backend, .distorted = format, .reference = format },
            &logger) &&
        !score(scorer, distorted, reference, &format)) {
        printf("%f\n", vmafx_scorer_pool(scorer, vmafx_scorer_leading_metric(scorer),
                                         (VmafxPool){ .method = VMAFX_POOL_MEAN }));
        status = EXIT_SUCCESS;
    }

    vmafx_scorer_close(&scorer);
    vmafx_backend_close(&backend);
    vmafx_metrics_free(&metrics);
    fclose(distorted);
    fclose(reference);
    return status;
}
