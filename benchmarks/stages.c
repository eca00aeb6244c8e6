/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Times features one by one on one thread, in cycles a pixel.
 *
 * Usage: stages WIDTH HEIGHT DISTORTED REFERENCE FEATURE...
 *
 * The clips are raw yuv420p. Features take turns frame by frame. Of each frame's times the least
 * counts, which leaves out most of what other users of the machine take.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/util/clock.h"
#include "host/vmafx_engine.h"

#define NB_FRAMES    12
#define NB_ROUNDS    10
#define MAX_FEATURES 16

typedef struct Stage {
    VmafxMetrics *metrics;
    VmafxScorer *scorer;
    double seconds[NB_FRAMES];
} Stage;

typedef struct Bench {
    VmafxFormat format;
    uint8_t *clips[2];
    VmafxBackend *backend;
    Stage stages[MAX_FEATURES];
    int nb_stages;
} Bench;

static void print_message(void *opaque, VmafxLevel level, const char *message)
{
    (void)opaque, (void)level;
    fprintf(stderr, "%s\n", message);
}

static const VmafxLogger logger = { print_message, NULL };

/* The clock rate, from a chain of multiplications that take three cycles each. */
static double cycles_per_second(void)
{
    enum { STEPS = 100000 };
    const double start = vx_clock();
    uint64_t value = 3;

#pragma GCC unroll 10
    for (int i = 0; i < STEPS; i++) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
    return 3 * STEPS / (vx_clock() - start);
}

static uint8_t *read_clip(const char *path, size_t frame_size)
{
    FILE *file = fopen(path, "rb");
    uint8_t *clip = malloc(NB_FRAMES * frame_size);

    if (!file || !clip || fread(clip, frame_size, NB_FRAMES, file) != NB_FRAMES) {
        fprintf(stderr, "cannot read %d frames from %s\n", NB_FRAMES, path);
        free(clip);
        clip = NULL;
    }
    if (file)
        fclose(file);
    return clip;
}

static VmafxPicture picture(const Bench *bench, int side, int frame)
{
    const ptrdiff_t width = bench->format.width, luma = width * bench->format.height;
    const uint8_t *data = bench->clips[side] + frame * luma * 3 / 2;

    return (VmafxPicture){
        .data = { data, data + luma, data + luma * 5 / 4 },
        .pitch = { width, width / 2, width / 2 },
    };
}

static bool time_frame(const Bench *bench, Stage *stage, int frame, bool is_first_round)
{
    const VmafxPair pair = { .distorted = picture(bench, 0, frame),
                             .reference = picture(bench, 1, frame) };
    const double start = vx_clock();
    VmafxScores scores;

    if (vmafx_scorer_send(stage->scorer, &pair))
        return false;
    while (!vmafx_scorer_receive(stage->scorer, &scores, true))
        continue;
    /* The first round pays for fresh memory, and motion has no work on the first frames. */
    stage->seconds[frame] =
        is_first_round ? INFINITY : fmin(stage->seconds[frame], vx_clock() - start);
    return true;
}

static bool open_stage(const Bench *bench, Stage *stage, const char *feature)
{
    VmafxScorerOptions options = { .backend = bench->backend,
                                   .distorted = bench->format,
                                   .reference = bench->format };

    if (vmafx_metrics_parse(&stage->metrics, NULL, feature, &logger))
        return false;
    options.metrics = stage->metrics;
    return !vmafx_scorer_open(&stage->scorer, &options, &logger);
}

static bool run(Bench *bench, char **features)
{
    const double pixels = (double)bench->format.width * bench->format.height;
    double clock_rate = 0;

    if (vmafx_backend_open_cpu(&bench->backend, &(VmafxCpuOptions){ .nb_threads = 1 }, &logger))
        return false;
    for (int i = 0; i < bench->nb_stages; i++)
        if (!open_stage(bench, &bench->stages[i], features[i]))
            return false;
    for (int step = 0; step < NB_ROUNDS * NB_FRAMES; step++) {
        /* Each stage has another frame, or one would bring it into the cache for the next. */
        for (int i = 0; i < bench->nb_stages; i++)
            if (!time_frame(bench, &bench->stages[i], (step + 5 * i) % NB_FRAMES, step < NB_FRAMES))
                return false;
        clock_rate = fmax(clock_rate, cycles_per_second());
    }

    printf("%s at %.2f GHz\n", vmafx_backend_describe(bench->backend), clock_rate / 1e9);
    for (int i = 0; i < bench->nb_stages; i++) {
        double seconds = 0;

        for (int frame = 0; frame < NB_FRAMES; frame++)
            seconds += bench->stages[i].seconds[frame] / NB_FRAMES;
        printf("%7.2f ms %7.2f cycles a pixel  %s\n", seconds * 1e3, seconds * clock_rate / pixels,
               features[i]);
    }
    return true;
}

int main(int argc, char **argv)
{
    Bench bench = {
        .format = { "yuv420p", 0, 0, 8, 0, 3, 1, 1, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },
        .nb_stages = argc - 5,
    };
    VmafxFormat *format = &bench.format;
    bool done;

    if (bench.nb_stages < 1 || bench.nb_stages > MAX_FEATURES ||
        (format->width = (int)strtol(argv[1], NULL, 10)) < 1 ||
        (format->height = (int)strtol(argv[2], NULL, 10)) < 1 ||
        (format->width | format->height) & 1) {
        fputs("Usage: stages WIDTH HEIGHT DISTORTED REFERENCE FEATURE..., with even sides\n",
              stderr);
        return 2;
    }
    for (int side = 0; side < 2; side++)
        bench.clips[side] =
            read_clip(argv[3 + side], (size_t)format->width * format->height * 3 / 2);
    done = bench.clips[0] && bench.clips[1] && run(&bench, argv + 5);

    for (int i = 0; i < bench.nb_stages; i++) {
        vmafx_scorer_close(&bench.stages[i].scorer);
        vmafx_metrics_free(&bench.stages[i].metrics);
    }
    vmafx_backend_close(&bench.backend);
    free(bench.clips[0]);
    free(bench.clips[1]);
    return !done;
}
