/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Compares the integer sums of the vector and CUDA kernels with those of plain C, which must be
 * equal, on random and extreme pictures. It prints TAP. With --bench it times the features instead;
 * see bench.c.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fate-tests/checker/bench.h"
#include "fate-tests/checker/trial.h"
#include "host/backend/cuda/backend.h"

#define CHECK_USAGE "checker [--seed=N] [--trials=N] [--widths=N] [--only=TEXT] [--need=cuda]"

#define ALL_TRIALS 63  /* each pattern meets each kind of size */
#define ALL_WIDTHS 264 /* every remainder of the widest vector, at the smallest scale too */

typedef struct Subject {
    const char *features;
    int least_side, least_long_side;
    int cost;       /* it gets one in so many trials */
    unsigned steps; /* see trial.h */
} Subject;

/* Between them they reach every kernel and each of its branches. */
static const Subject subjects[] = {
    { "vif", 16, 0, 1, 0 },
    { "vif|vif:vif_enhn_gain_limit=1", 16, 0, 1, 0 },
    { "vif:vif_enhn_gain_limit=1.37:vif_skip_scale0=true|vif:vif_enhn_gain_limit=2", 16, 0, 1, 0 },
    { "adm:adm_skip_aim=true", 33, 0, 1, 0 },
    { "adm:adm_skip_aim=true|adm:adm_skip_aim=true:adm_enhn_gain_limit=1", 33, 0, 1, 0 },
    { "adm", 33, 0, 1, 0 },
    { "adm|adm:adm_enhn_gain_limit=1.21", 33, 0, 1, 0 },
    { "adm:adm_csf_mode=2:adm_norm_view_dist=5:adm_skip_scale0=true|adm:adm_enhn_gain_limit=1|adm:"
      "adm_enhn_gain_limit=3",
      33, 0, 2, 0 },
    { "motion|motion:motion_five_frame_window=true", 3, 0, 1, 0 },
    { "psnr", 2, 0, 1, 0 },
    { "psnr:enable_mse=true", 2, 0, 1, SCALES_DISTORTED },
    { "vif|ciede", 16, 0, 4, SCALES_DISTORTED },
    { "psnr|motion", 3, 0, 1, CONVERTS },
    { "vif|adm|motion:motion_five_frame_window=true", 33, 0, 4, SCALES_REFERENCE | CONVERTS },
    { "ciede|motion", 3, 0, 4, SCALES_DISTORTED | SCALES_REFERENCE | CONVERTS },
    { "ssim", 11, 0, 1, 0 },
    { "ssim:scale=2", 22, 0, 1, 0 },
    { "ssim:scale=4", 44, 0, 1, 0 },
    { "ssim:scale=6", 66, 0, 1, 0 },
    { "ssim:enable_lcs=true:scale=3", 33, 0, 1, 0 },
    { "ms_ssim", 176, 0, 4, 0 },
    { "psnr_hvs", 16, 0, 1, 0 },
    { "ciede", 1, 0, 2, 0 },
    { "cambi:window_size=127:full_ref=true", 1, 216, 1, 0 },
    { "cambi:eotf=pq:max_log_contrast=5:topk=0.05|cambi:max_log_contrast=0:vlt=2:enc_bitdepth=8",
      30, 300, 3, 0 },
    { "cambi:enc_width=217:enc_height=151:src_width=2011:src_height=1200:window_size=127:full_ref="
      "true",
      151, 217, 32, 0 },
    { "cambi:cambi_high_res_speedup=1080:vlt=0.06", 1081, 1921, 63, 0 },
    { "speed_chroma|speed_chroma:snn=0.19:nnf=0.1:wvm=5", 322, 0, 7, 0 },
    { "speed_chroma:ps=0.6:psm=bilinear:ks=0.5|speed_chroma:ps=0.6:wvm=3", 536, 0, 14, 0 },
    { "speed_chroma:ps=3.3:psm=bicubic:ks=3.711|speed_chroma:ps=3.3:psm=lanczos4", 98, 0, 7, 0 },
    { "ssimulacra2", 8, 0, 2, 0 },
    { "ssimulacra2:transfer=bt1886", 57, 0, 7, SCALES_DISTORTED | SCALES_REFERENCE | CONVERTS },
    { "xpsnr", 1, 0, 1, 0 },
    { "xpsnr|motion", 45, 0, 4, SCALES_DISTORTED | SCALES_REFERENCE | CONVERTS },
    { "xpsnr", 1153, 2049, 32, 0 },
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

/* With a reason to skip it, the test counts as passed. */
static void print_result(Checker *checker, int backend, const char *name, bool passed,
                         const char *skip_reason)
{
    if (!checker->backends[backend]) {
        passed = false;
        skip_reason =
            strcmp(backend_names[backend], checker->need) != 0 ? "it cannot run here" : NULL;
    }
    passed |= skip_reason != NULL;
    checker->nb_failed += !passed;
    printf("%sok %d - %s: %s%s%s\n", passed ? "" : "not ", ++checker->nb_tests,
           backend_names[backend], name, skip_reason ? " # SKIP " : "",
           skip_reason ? skip_reason : "");
}

/* A feature that declares CUDA kernels must have them: its test fails if the build lacks them. */
static bool is_cpu_only(const VmafxMetrics *metrics)
{
    for (int i = 0; i < metrics->nb_requests; i++)
        if (!metrics->requests[i].feature->run_cuda)
            return true;
    return false;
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

/* What the trials of a subject have shown so far. */
typedef struct Verdict {
    bool passed[NB_BACKENDS];
    bool sums_vary; /* from frame to frame; if they never do, equal sums prove nothing */
} Verdict;

static bool make_trial(Trial *trial, const Checker *checker, const Subject *subject,
                       const VmafxMetrics *metrics, int index, Random *random)
{
    const int least = subject->least_side,
              nb_trials = vx_ceil_div(checker->nb_trials, subject->cost);
    int width, height;

    if (index < nb_trials) {
        choose_size(index, least, &width, &height, random);
    } else {
        width = vx_max(least, subject->least_long_side) + index - nb_trials;
        height = random_between(random, least, least + 3);
    }
    if (vx_max(width, height) < subject->least_long_side)
        width = subject->least_long_side + width % 16;
    return trial_make(trial, metrics, width, height, index % NB_PATTERNS, subject->steps, random);
}

static void check_trial(const Checker *checker, const Subject *subject, const VmafxMetrics *metrics,
                        int index, Random *random, Verdict *verdict)
{
    bool *passed = verdict->passed;
    Sums expected, actual;
    Trial trial;
    const bool has_expected =
        make_trial(&trial, checker, subject, metrics, index, random) &&
        trial_run(&trial, metrics, checker->backends[PLAIN], true, &expected, &logger);

    verdict->sums_vary |= has_expected && memcmp(expected.of_frame[0], expected.of_frame[2],
                                                 expected.nb_measured * sizeof(uint64_t)) != 0;
    for (int i = PLAIN + 1; i < NB_BACKENDS; i++) {
        if (!checker->backends[i] || !passed[i])
            continue;
        passed[i] = has_expected &&
                    trial_run(&trial, metrics, checker->backends[i], false, &actual, &logger) &&
                    sums_agree(&expected, &actual);
        if (!passed[i])
            printf("# %s, trial %d: %dx%d %s against %dx%d %s, %s\n", backend_names[i], index,
                   trial.formats[0].width, trial.formats[0].height, trial.formats[0].name,
                   trial.formats[1].width, trial.formats[1].height, trial.formats[1].name,
                   pattern_name(trial.pattern));
    }
    trial_free(&trial);
}

typedef struct Name {
    char text[256];
} Name;

static Name name_of(const Subject *subject)
{
    Name name;

    snprintf(name.text, sizeof(name.text), "%s%s%s%s", subject->features,
             subject->least_long_side > 1920 ? ", large" : "",
             subject->steps & CONVERTS ? ", converted" : "",
             subject->steps & (SCALES_DISTORTED | SCALES_REFERENCE) ? ", scaled" : "");
    return name;
}

static void check_subject(Checker *checker, int index)
{
    const Subject *subject = &subjects[index];
    const Name name = name_of(subject);
    const int nb_trials = vx_ceil_div(checker->nb_trials, subject->cost) +
                          checker->nb_widths / subject->cost / subject->cost;
    Random random = { (checker->seed * 100 + index) << 32 };
    VmafxMetrics *metrics;
    Verdict verdict = { 0 };
    bool parsed, skips_cuda;

    if (checker->only && !strstr(name.text, checker->only))
        return;
    parsed = !vmafx_metrics_parse(&metrics, NULL, subject->features, &logger);
    skips_cuda = parsed && is_cpu_only(metrics);
    for (int i = 0; i < NB_BACKENDS; i++)
        verdict.passed[i] = parsed && !(i == CUDA && skips_cuda);
    for (int i = 0; parsed && i < nb_trials; i++)
        check_trial(checker, subject, metrics, i, &random, &verdict);
    /* A short run may not have met a pattern that this feature sees. */
    for (int i = 0; parsed && !verdict.sums_vary && i < ALL_TRIALS; i++)
        check_trial(checker, subject, metrics, i, &random, &verdict);
    if (!verdict.sums_vary)
        printf("# the sums never varied\n");
    for (int i = PLAIN + 1; i < NB_BACKENDS; i++)
        print_result(checker, i, name.text, verdict.passed[i] && verdict.sums_vary,
                     i == CUDA && skips_cuda ? "it has no CUDA kernel" : NULL);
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

    if (argc > 1 && !strcmp(argv[1], "--bench"))
        return bench_main(argc - 2, argv + 2, &logger);
    for (int i = 1; i < argc; i++) {
        if (!parse_argument(&checker, argv[i])) {
            fputs("Usage: " CHECK_USAGE "\n       " BENCH_USAGE "\n", stderr);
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
        ((VxCudaBackend *)backends[CUDA])->skips_self_test =
            true; /* its self-test would say less */

    for (int i = 0; i < VX_COUNT(subjects); i++)
        check_subject(&checker, i);
    if (!checker.only && checker.nb_trials >= ALL_TRIALS)
        print_result(&checker, CUDA, "every kernel ran",
                     launched_every_kernel((void *)backends[CUDA]), NULL);
    printf("1..%d\n", checker.nb_tests);

    for (int i = 0; i < NB_BACKENDS; i++)
        vmafx_backend_close(&backends[i]);
    return checker.nb_failed || !checker.nb_tests;
}
