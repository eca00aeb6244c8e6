/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Compares the integer sums of the vector and CUDA kernels with those of plain C, which must be
 * equal, on random and extreme pictures. It prints TAP.
 *
 * Usage: checker [--seed=N] [--trials=N] [--widths=N] [--only=TEXT] [--need=cuda]
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fate-tests/checker/trial.h"
#include "host/cuda/backend.h"

#define ALL_TRIALS 56  /* each pattern meets each kind of size */
#define ALL_WIDTHS 264 /* every remainder of the widest vector, at the smallest scale too */

/* Between them they reach every kernel and each of its branches. */
static const char *const feature_lists[] = {
    "vif",
    "vif|vif:vif_enhn_gain_limit=1",
    "vif:vif_enhn_gain_limit=1.37:vif_skip_scale0=true",
    "adm:adm_skip_aim=true",
    "adm:adm_skip_aim=true|adm:adm_skip_aim=true:adm_enhn_gain_limit=1",
    "adm",
    "adm|adm:adm_enhn_gain_limit=1.21",
    "adm:adm_csf_mode=2:adm_norm_view_dist=5:adm_skip_scale0=true",
    "motion|motion:motion_five_frame_window=true",
    "psnr",
    "ssim",
    "ssim:scale=2",
    "ssim:scale=4",
    "ssim:scale=6",
    "ssim:enable_lcs=true:scale=3",
};

enum { PLAIN, NEON, AVX2, AVX2_VNNI, AVX512, AVX512_VNNI, CUDA, NB_BACKENDS };

static const char *const backend_names[] = { "c",      "neon",        "avx2", "avx2 vnni",
                                             "avx512", "avx512 vnni", "cuda" };
static const unsigned backend_flags[] = {
    0, VX_CPU_NEON, VX_CPU_AVX2, VX_CPU_AVX2_VNNI, VX_CPU_AVX512, VX_CPU_AVX512_VNNI
};

typedef struct Checker {
    VmafxBackend *backends[NB_BACKENDS]; /* NULL where one cannot run */
    uint64_t seed;
    int nb_trials;
    int nb_widths; /* further trials, one at each width from the least on */
    const char *only;
    const char *need; /* the backend that must not be skipped */
    int nb_tests, nb_failed;
} Checker;

static void print_message(void *opaque, VmafxLevel level, const char *message)
{
    (void)opaque, (void)level;
    printf("# %s\n", message);
}

static const VmafxLogger logger = { print_message, NULL };

static void report(Checker *checker, int backend, const char *name, bool passed)
{
    const bool skipped =
        !checker->backends[backend] && strcmp(backend_names[backend], checker->need) != 0;

    passed = skipped || (passed && checker->backends[backend]);
    checker->nb_failed += !passed;
    printf("%sok %d - %s: %s%s\n", passed ? "" : "not ", ++checker->nb_tests,
           backend_names[backend], name, skipped ? " # SKIP it cannot run here" : "");
}

/* PSNR needs a whole chroma sample, and SSIM's window must fit after its reduction. */
static int least_side(const VxRequest *request)
{
    int factor = 1;

    for (int i = 0; i < request->feature->nb_options; i++)
        if (!strcmp(request->feature->options[i].name, "scale"))
            factor = vx_max((int)request->options[i], 1);
    return vx_max(request->feature->min_size * factor, 2);
}

/* Mostly small, for borders and tails; some span several strips, blocks and tiles. */
static void choose_size(int index, int least, int *width, int *height, Random *random)
{
    static const int most[][2] = {
        { 0, 0 }, { 70, 70 }, { 300, 200 }, { 2100, 40 }, { 40, 700 }, { 140, 140 }, { 700, 560 },
    };
    const int *limit = most[index % VX_COUNT(most)];

    *width = random_between(random, vx_max(least, limit[0] / 2), vx_max(least + 2, limit[0]));
    *height = random_between(random, vx_max(least, limit[1] / 2), vx_max(least + 2, limit[1]));
}

static bool sums_agree(const Sums *expected, const Sums *actual)
{
    for (int frame = 0; frame < MAX_FRAMES; frame++) {
        for (int i = 0; i < MAX_SUMS; i++) {
            if (expected->of_frame[frame][i] == actual->of_frame[frame][i])
                continue;
            printf("# frame %d, sum %d: %" PRIu64 " where plain C has %" PRIu64 "\n", frame, i,
                   actual->of_frame[frame][i], expected->of_frame[frame][i]);
            return false;
        }
    }
    return true;
}

/* Clears the entries of the backends that go wrong. */
static void check_trial(const Checker *checker, const VmafxMetrics *metrics, int index,
                        Random *random, bool passed[NB_BACKENDS])
{
    const int least = least_side(&metrics->requests[0]);
    Sums expected, actual;
    int width, height;
    Trial trial;
    bool has_expected;

    if (index < checker->nb_trials) {
        choose_size(index, least, &width, &height, random);
    } else {
        width = least + index - checker->nb_trials;
        height = random_between(random, least, least + 3);
    }
    has_expected = trial_make(&trial, width, height, index % NB_PATTERNS, random) &&
                   trial_run(&trial, metrics, checker->backends[PLAIN], &expected, &logger);
    for (int i = PLAIN + 1; i < NB_BACKENDS; i++) {
        if (!checker->backends[i] || !passed[i])
            continue;
        passed[i] = has_expected &&
                    trial_run(&trial, metrics, checker->backends[i], &actual, &logger) &&
                    sums_agree(&expected, &actual);
        if (!passed[i])
            printf("# %s, trial %d: %dx%d %s against %s, %s\n", backend_names[i], index, width,
                   height, trial.formats[0].name, trial.formats[1].name,
                   pattern_name(trial.pattern));
    }
    trial_free(&trial);
}

static void check_features(Checker *checker, int list)
{
    Random random = { (checker->seed * 100 + list) << 32 };
    VmafxMetrics *metrics;
    const bool parsed = !vmafx_metrics_parse(&metrics, NULL, feature_lists[list], &logger);
    bool passed[NB_BACKENDS];

    for (int i = 0; i < NB_BACKENDS; i++)
        passed[i] = parsed;
    for (int i = 0; parsed && i < checker->nb_trials + checker->nb_widths; i++)
        check_trial(checker, metrics, i, &random, passed);
    for (int i = PLAIN + 1; i < NB_BACKENDS; i++)
        report(checker, i, feature_lists[list], passed[i]);
    vmafx_metrics_free(&metrics);
}

static bool launched_every_kernel(const VxCudaBackend *cuda)
{
    bool all = true;

    for (int i = 0; cuda && vx_features[i]; i++) {
        for (int k = 0; k < vx_features[i]->nb_cuda_kernels; k++) {
            if (!cuda->modules[i].kernels[k])
                printf("# %s did not run\n", vx_features[i]->cuda_kernels[k]);
            all &= cuda->modules[i].kernels[k] != NULL;
        }
    }
    return all;
}

static bool parse_argument(Checker *checker, const char *argument)
{
    const char *value = strchr(argument, '=');

    if (!strncmp(argument, "--seed=", strlen("--seed=")))
        checker->seed = strtoull(value + 1, NULL, 10);
    else if (!strncmp(argument, "--trials=", strlen("--trials=")))
        checker->nb_trials = (int)strtol(value + 1, NULL, 10);
    else if (!strncmp(argument, "--widths=", strlen("--widths=")))
        checker->nb_widths = (int)strtol(value + 1, NULL, 10);
    else if (!strncmp(argument, "--only=", strlen("--only=")))
        checker->only = value + 1;
    else if (!strncmp(argument, "--need=", strlen("--need=")))
        checker->need = value + 1;
    else
        return false;
    return checker->nb_trials > 0;
}

int main(int argc, char **argv)
{
    Checker checker = {
        .seed = time(NULL) % 1000000, .nb_trials = ALL_TRIALS, .nb_widths = ALL_WIDTHS, .need = ""
    };
    VmafxBackend **backends = checker.backends;

    for (int i = 1; i < argc; i++) {
        if (!parse_argument(&checker, argv[i])) {
            fputs(
                "Usage: checker [--seed=N] [--trials=N] [--widths=N] [--only=TEXT] [--need=cuda]\n",
                stderr);
            return 2;
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("# --seed=%" PRIu64 "\n", checker.seed);
    for (int i = PLAIN; i < CUDA; i++) {
        /* More threads mean other strips, which must not show. */
        const VmafxCpuOptions options = { .nb_threads = i == PLAIN ? 1 : 7 };

        if (backend_flags[i] & ~vx_cpu_flags())
            continue;
        if (vmafx_backend_open_cpu(&backends[i], &options, &logger))
            return 1;
        backends[i]->cpu_flags = backend_flags[i];
    }
    if (!vmafx_backend_open_cuda(&backends[CUDA], &(VmafxCudaOptions){ 0 }, &logger))
        ((VxCudaBackend *)backends[CUDA])->is_trusted = true; /* its self-test would say less */

    for (int i = 0; i < VX_COUNT(feature_lists); i++)
        if (!checker.only || strstr(feature_lists[i], checker.only))
            check_features(&checker, i);
    if (!checker.only && checker.nb_trials >= ALL_TRIALS)
        report(&checker, CUDA, "every kernel ran", launched_every_kernel((void *)backends[CUDA]));
    printf("1..%d\n", checker.nb_tests);

    for (int i = 0; i < NB_BACKENDS; i++)
        vmafx_backend_close(&backends[i]);
    return checker.nb_failed || !checker.nb_tests;
}
