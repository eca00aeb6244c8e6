/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The files are raw yuv420p clips of at least 12 frames, 1920x1080 unless --size says otherwise.
 * Without them the pictures are drawn; the time of some features depends on the content, so compare
 * only runs on the same pictures. Without a FEATURE, every feature is timed with its defaults.
 *
 * Features take turns frame by frame. Each frame is timed in several rounds and its shortest time
 * counts, which leaves out most of the time that other processes take.
 */

#include "fate-tests/checker/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fate-tests/checker/pictures.h"
#include "host/score/plan.h"
#include "host/util/clock.h"

#define NB_FRAMES    12
#define NB_ROUNDS    10
#define MAX_FEATURES 32
#define YUV420P      0 /* the index of that layout for test_format() */

typedef struct Timing {
    const char *feature;
    VmafxMetrics *metrics;
    VmafxScorer *scorer;
    double seconds[NB_FRAMES];
} Timing;

typedef struct Bench {
    const VmafxLogger *logger;
    VmafxFormat format;
    const char *paths[VX_NB_INPUTS];
    uint8_t *clips[VX_NB_INPUTS];
    VmafxBackend *backend;
    Timing timings[MAX_FEATURES];
    int nb_timings;
} Bench;

/* Measures the clock rate with a chain of multiplications, which take three cycles each. */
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

/* Draws gradients with some grain, and adds more noise to the distorted clip. */
static void draw_clip(uint8_t *clip, size_t size, int width, int input)
{
    Random grain = { 0 }, noise = { size };

    for (size_t i = 0; i < size; i++) {
        clip[i] = (uint8_t)(32 + (i % width + i / width) / 8 % 160 + random_between(&grain, 0, 15));
        if (input == VX_DISTORTED)
            clip[i] += random_between(&noise, -3, 3);
    }
}

static bool load_clip(Bench *bench, int input)
{
    const size_t size = (size_t)bench->format.width * bench->format.height * 3 / 2 * NB_FRAMES;
    const char *path = bench->paths[input];
    bool is_read;
    FILE *file;

    if (!(bench->clips[input] = malloc(size))) {
        fputs("out of memory\n", stderr);
        return false;
    }
    if (!path) {
        draw_clip(bench->clips[input], size, bench->format.width, input);
        return true;
    }

    file = fopen(path, "rb");
    is_read = file && fread(bench->clips[input], size, 1, file);
    if (!is_read)
        fprintf(stderr, "cannot read %d frames from %s\n", NB_FRAMES, path);
    if (file)
        fclose(file);
    return is_read;
}

static VmafxPicture picture(const Bench *bench, int input, int frame)
{
    const ptrdiff_t width = bench->format.width, luma = width * bench->format.height;
    const uint8_t *data = bench->clips[input] + frame * luma * 3 / 2;

    return (VmafxPicture){
        .data = { data, data + luma, data + luma * 5 / 4 },
        .pitch = { width, width / 2, width / 2 },
    };
}

static bool time_frame(const Bench *bench, Timing *timing, int frame, bool is_first_round)
{
    const VmafxPair pair = { .distorted = picture(bench, VX_DISTORTED, frame),
                             .reference = picture(bench, VX_REFERENCE, frame) };
    const double start = vx_clock();
    VmafxScores scores;

    if (vmafx_scorer_send(timing->scorer, &pair))
        return false;
    while (!vmafx_scorer_receive(timing->scorer, &scores, true))
        continue;
    /* The first round pays for fresh memory, and motion has no work on the first frames. */
    timing->seconds[frame] =
        is_first_round ? INFINITY : fmin(timing->seconds[frame], vx_clock() - start);
    return true;
}

static bool open_timing(const Bench *bench, Timing *timing)
{
    VmafxScorerOptions options = { .backend = bench->backend,
                                   .distorted = bench->format,
                                   .reference = bench->format };

    if (vmafx_metrics_parse(&timing->metrics, NULL, timing->feature, bench->logger))
        return false;
    options.metrics = timing->metrics;
    return !vmafx_scorer_open(&timing->scorer, &options, bench->logger);
}

static bool run(Bench *bench)
{
    const double pixels = (double)bench->format.width * bench->format.height;
    double clock_rate = 0;

    if (!load_clip(bench, VX_DISTORTED) || !load_clip(bench, VX_REFERENCE) ||
        vmafx_backend_open_cpu(&bench->backend, &(VmafxCpuOptions){ .nb_threads = 1 },
                               bench->logger))
        return false;
    for (int i = 0; i < bench->nb_timings; i++)
        if (!open_timing(bench, &bench->timings[i]))
            return false;
    for (int step = 0; step < NB_ROUNDS * NB_FRAMES; step++) {
        /* Features get different frames, so that none finds its frame already in the cache. */
        for (int i = 0; i < bench->nb_timings; i++)
            if (!time_frame(bench, &bench->timings[i], (step + 5 * i) % NB_FRAMES,
                            step < NB_FRAMES))
                return false;
        clock_rate = fmax(clock_rate, cycles_per_second());
    }

    printf("%s at %.2f GHz\n", vmafx_backend_describe(bench->backend), clock_rate / 1e9);
    for (const Timing *timing = bench->timings; timing < bench->timings + bench->nb_timings;
         timing++) {
        double seconds = 0;

        for (int frame = 0; frame < NB_FRAMES; frame++)
            seconds += timing->seconds[frame] / NB_FRAMES;
        printf("%7.2f ms %7.2f cycles a pixel  %s\n", seconds * 1e3, seconds * clock_rate / pixels,
               timing->feature);
    }
    return true;
}

static bool add_feature(Bench *bench, const char *feature)
{
    if (bench->nb_timings == MAX_FEATURES)
        return false;
    bench->timings[bench->nb_timings++].feature = feature;
    return true;
}

static bool parse_size(VmafxFormat *format, const char *text)
{
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;

    *format = test_format(YUV420P, (int)width, (int)height);
    return !*end && width > 0 && width <= VX_MAX_SIDE && width % 2 == 0 && height > 0 &&
           height <= VX_MAX_SIDE && height % 2 == 0;
}

static bool parse_argument(Bench *bench, const char *argument)
{
    const char *value = strchr(argument, '=');

    if (!strncmp(argument, "--size=", strlen("--size=")))
        return parse_size(&bench->format, value + 1);
    if (!strncmp(argument, "--distorted=", strlen("--distorted=")))
        bench->paths[VX_DISTORTED] = value + 1;
    else if (!strncmp(argument, "--reference=", strlen("--reference=")))
        bench->paths[VX_REFERENCE] = value + 1;
    else
        return argument[0] != '-' && add_feature(bench, argument);
    return true;
}

static bool parse_arguments(Bench *bench, int argc, char **argv)
{
    bool has_features;

    for (int i = 0; i < argc; i++)
        if (!parse_argument(bench, argv[i]))
            return false;
    has_features = bench->nb_timings > 0;
    for (int i = 0; !has_features && vx_features[i]; i++)
        if (vx_features[i]->nb_outputs && !add_feature(bench, vx_features[i]->name))
            return false;
    return !bench->paths[VX_DISTORTED] == !bench->paths[VX_REFERENCE];
}

int bench_main(int argc, char **argv, const VmafxLogger *logger)
{
    Bench bench = { .logger = logger, .format = test_format(YUV420P, 1920, 1080) };
    bool done;

    if (!parse_arguments(&bench, argc, argv)) {
        fputs("Usage: " BENCH_USAGE "\nThe width and the height must be even.\n", stderr);
        return 2;
    }
    done = run(&bench);

    for (int i = 0; i < bench.nb_timings; i++) {
        vmafx_scorer_close(&bench.timings[i].scorer);
        vmafx_metrics_free(&bench.timings[i].metrics);
    }
    vmafx_backend_close(&bench.backend);
    for (int input = 0; input < VX_NB_INPUTS; input++)
        free(bench.clips[input]);
    return !done;
}
