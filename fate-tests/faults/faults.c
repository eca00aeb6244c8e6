/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Runs the engine again and again, and makes each of its calls fail in turn. A run must end with an
 * error and its message, or with the right scores, and hold nothing afterwards. It prints TAP.
 */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fate-tests/faults/inject.h"
#include "fate-tests/faults/libvmaf.h"
#include "fate-tests/faults/pipeline.h"
#include "host/backend/cuda/backend.h"
#include "host/score/scorer.h"

#define SIDE         48
#define NB_SCORERS   2
#define HANG_SECONDS 60
#define MILLION      1000000

typedef enum Where { CPU, CUDA, SELF_TESTED_CUDA, AUTO } Where;

typedef struct Scenario {
    const char *name;
    Where where;
    int nb_frames;
    const char *models, *features;
    void *context; /* of the pictures */
    const VxForm *form;
} Scenario;

static char other_context;

static const VxForm smaller_and_limited = {
    .width = SIDE - 8,
    .height = SIDE - 8,
    .from.range = VMAFX_RANGE_FULL,
    .to.range = VMAFX_RANGE_LIMITED,
};

static const Scenario scenarios[] = {
    { "the CPU", CPU, 6, "vmaf_v0.6.1", "psnr|ssim", NULL, NULL },
    { "the CPU, with CUDA frames", CPU, 4, NULL, "psnr|motion", &injector, NULL },
    { "CUDA, with frames in place", CUDA, 12, NULL, "psnr|motion|vif|adm", &injector, NULL },
    { "CUDA, with software frames", CUDA, 6, NULL, "psnr|motion", NULL, NULL },
    { "CUDA, with frames of another context", CUDA, 6, NULL, "psnr|motion", &other_context, NULL },
    { "the CPU, converting and scaling", CPU, 6, NULL, "psnr|motion", NULL, &smaller_and_limited },
    { "CUDA, converting and scaling", CUDA, 12, NULL, "psnr|motion", &injector,
      &smaller_and_limited },
    { "the CPU, with notes and aggregates", CPU, 4, NULL, "psnr|ssimulacra2|xpsnr", NULL, NULL },
    { "CUDA, with notes and aggregates", CUDA, 4, NULL, "psnr|ssimulacra2|xpsnr", &injector, NULL },
    { "a GPU that fails its self-test is refused", SELF_TESTED_CUDA, 1, NULL, "psnr", NULL, NULL },
    { "auto stays on the CPU", AUTO, 40, NULL, "psnr", NULL, NULL },
};

typedef struct Run {
    VmafxMetrics *metrics;
    VmafxGates *gates;
    VmafxBackend *backend;
    VmafxScorer *scorers[NB_SCORERS];
    VmafxLog *logs[NB_SCORERS];
    VmafxLogger logger;
    int nb_errors, nb_pictures;
    char error[256], info[256]; /* the last message of each level */
    double checksum;
} Run;

static char log_path[] = "faults-XXXXXX";
static uint8_t samples[2 * SIDE * SIDE];

static void keep_error(void *opaque, VmafxLevel level, const char *message)
{
    Run *run = opaque;

    if (level == VMAFX_INFO)
        snprintf(run->info, sizeof(run->info), "%s", message);

    if (level != VMAFX_ERROR)
        return;
    run->nb_errors++;
    snprintf(run->error, sizeof(run->error), "%s", message);
}

static void release(void *run)
{
    ((Run *)run)->nb_pictures--;
}

static VmafxFormat grey(int side)
{
    return (VmafxFormat){ "gray", side, side, 8, 0, 1, 0, 0, { { 0, 0, 1 } } };
}

static int open_backend(Run *run, Where where)
{
    const VmafxCpuOptions cpu = { .nb_threads = 3 };
    const VmafxCudaOptions cuda = { .nb_threads = 2 };
    int ret;

    if (where == CPU)
        return vmafx_backend_open_cpu(&run->backend, &cpu, &run->logger);
    if (where == AUTO)
        return vmafx_backend_open_auto(&run->backend, &cpu, &cuda, &run->logger);
    if ((ret = vmafx_backend_open_cuda(&run->backend, &cuda, &run->logger)) >= 0)
        ((VxCudaBackend *)run->backend)->skips_self_test = where == CUDA;
    return ret;
}

/* The second scorer scales, and shares work with the first. */
static int open_scorer(Run *run, int index, const VxForm *form)
{
    const VmafxScorerOptions options = {
        .metrics = run->metrics,
        .backend = run->backend,
        .distorted = grey(SIDE >> index),
        .reference = grey(SIDE),
        .max_in_flight = 6,
        .fingerprints = true,
        .window = 0.1,
        .gates = run->gates,
        .sibling = index ? run->scorers[0] : NULL,
    };
    const VmafxLogOptions log = { .path = log_path,
                                  .format = index ? "json" : "jsonl",
                                  .precision = 6 };
    const int ret = vx_scorer_open(&run->scorers[index], &options, form, &run->logger);

    return ret < 0 ? ret : vmafx_log_open(&run->logs[index], &log, &run->logger);
}

/* Returns -EAGAIN once there are no more for now. */
static int receive(Run *run, int index)
{
    VmafxScores scores;
    int count, ret = vmafx_scorer_receive(run->scorers[index], &scores, true);

    if (ret < 0)
        return ret;
    vmafx_scorer_metrics(run->scorers[index], &count);
    for (int i = 0; i < count; i++)
        run->checksum +=
            round(scores.values[i] * 1e6); /* whole, so that the order does not count */
    return vmafx_log_add(run->logs[index], run->scorers[index], &scores);
}

static int send_frame(Run *run, int index, int frame, void *context)
{
    VmafxPair pair = { .origin = { frame, frame, frame / 25.0 } };
    const int ret = vmafx_scorer_is_full(run->scorers[index]) ? receive(run, index) : 0;

    if (ret < 0)
        return ret;
    pair.reference =
        (VmafxPicture){ { samples + frame % SIDE }, { SIDE }, context, NULL, release, run };
    pair.distorted = pair.reference;
    pair.distorted.data[0] += SIDE;
    run->nb_pictures += 2;
    return vmafx_scorer_send(run->scorers[index], &pair);
}

static int finish(Run *run, int index)
{
    int ret;

    vmafx_scorer_end(run->scorers[index]);
    while ((ret = receive(run, index)) >= 0)
        ;
    /* A thread that cannot start gives -EAGAIN too, but with a message. */
    return run->nb_errors ? ret : vmafx_log_finish(run->logs[index], run->scorers[index], NULL);
}

static void close_run(Run *run)
{
    for (int i = 0; i < NB_SCORERS; i++) {
        vmafx_log_close(&run->logs[i]);
        vmafx_scorer_close(&run->scorers[i]);
    }
    vmafx_backend_close(&run->backend);
    vmafx_gates_free(&run->gates);
    vmafx_metrics_free(&run->metrics);
}

static int play(Run *run, const Scenario *scenario, long failing_call)
{
    int ret;

    *run = (Run){ .logger = { keep_error, run } };
    alarm(HANG_SECONDS);
    inject_at(failing_call);
    if ((ret = vmafx_metrics_parse(&run->metrics, scenario->models, scenario->features,
                                   &run->logger)) >= 0 &&
        (ret = vmafx_gates_parse(&run->gates, "p5(psnr_y)<3", NULL, 0, &run->logger)) >= 0)
        ret = open_backend(run, scenario->where);
    for (int i = 0; i < NB_SCORERS && ret >= 0; i++)
        ret = open_scorer(run, i, scenario->form);
    for (int i = 0; i < NB_SCORERS * scenario->nb_frames && ret >= 0; i++)
        ret = send_frame(run, i % NB_SCORERS, i / NB_SCORERS, scenario->context);
    for (int i = 0; i < NB_SCORERS && ret >= 0; i++)
        ret = finish(run, i);
    close_run(run);
    return ret;
}

static const char *find_fault(const Run *run, int status, const Run *clean, int clean_status)
{
    if (injector.nb_held || run->nb_pictures)
        return "something was not given back";
    if (run->nb_errors != (status < 0))
        return "an error and its one message did not come together";
    if (status >= 0 && (clean_status < 0 || run->checksum != clean->checksum))
        return "wrong scores came in silence";
    if (status < 0 && injector.struck_in_background)
        return "the CPU did not go on";
    return NULL;
}

static bool survives(const Scenario *scenario)
{
    Run clean, run;
    const int clean_status = play(&clean, scenario, 0);
    long call = 0, nb_errors = 0;

    if (scenario->where == SELF_TESTED_CUDA ? !strstr(clean.error, "self-test")
                                            : clean_status < 0) {
        printf("# without a failure: '%s'\n", clean.error);
        return false;
    }
    do {
        const int status = play(&run, scenario, ++call);
        const char *fault = find_fault(&run, status, &clean, clean_status);

        if (fault) {
            printf("# when call %ld failed, %s; the last error was '%s'\n", call, fault, run.error);
            injector.nb_held = 0;
            return false;
        }
        nb_errors += status < 0;
    } while (injector.has_struck);
    printf("# %ld calls, of which %ld ended the run\n", call - 1, nb_errors);
    return nb_errors > 0;
}

/* The other scenarios show that the CUDA backend opens, and runs the features that have kernels. */
static bool runs_only_on_the_cpu(const char *features, const char *message)
{
    Scenario scenario = { .where = CPU, .nb_frames = 40, .features = features };
    Run cpu, run;

    if (play(&cpu, &scenario, 0) < 0)
        return false;

    scenario.where = CUDA;
    if (play(&run, &scenario, 0) != -ENOSYS || !strstr(run.error, message) || injector.nb_held) {
        printf("# on CUDA: '%s'\n", run.error);
        return false;
    }

    scenario.where = AUTO;
    if (play(&run, &scenario, 0) < 0 || !strstr(run.info, message) || injector.nb_driver_loads) {
        printf("# with auto: '%s', after %ld starts of CUDA\n", run.info, injector.nb_driver_loads);
        return false;
    }
    return run.checksum == cpu.checksum;
}

/* PSNR stands in for a model: as the leading metric, it keeps every value for its percentiles. */
static bool a_million_frames_take_16_bytes_each(void)
{
    Run run = { .logger = { keep_error, &run } };
    VmafxScorerOptions options = { .distorted = grey(2), .reference = grey(2), .window = 2 };
    const long before = injector.nb_bytes;
    int ret;

    alarm(0);
    inject_at(0);
    if ((ret = vmafx_metrics_parse(&run.metrics, NULL, "psnr", &run.logger)) >= 0)
        ret = vmafx_backend_open_cpu(&run.backend, &(VmafxCpuOptions){ .nb_threads = 1 },
                                     &run.logger);
    options.metrics = run.metrics;
    options.backend = run.backend;
    if (ret >= 0 && (ret = vmafx_scorer_open(run.scorers, &options, &run.logger)) >= 0)
        ret = vmafx_log_open(run.logs, &(VmafxLogOptions){ .path = log_path }, &run.logger);
    for (int i = 0; i < MILLION && ret >= 0; i++)
        ret = send_frame(&run, 0, i, NULL);
    if (ret >= 0 && (ret = finish(&run, 0)) >= 0)
        ret =
            vmafx_scorer_pool(run.scorers[0], 0, (VmafxPool){ VMAFX_POOL_MEDIAN, 0 }) > 0 ? 0 : -1;
    close_run(&run);
    printf("# %ld bytes at most\n", injector.most_bytes - before);
    return ret >= 0 && injector.most_bytes - before <= 16L * MILLION;
}

static bool print_result(bool passed, const char *name)
{
    static int count;

    printf("%sok %d - faults: %s\n", passed ? "" : "not ", ++count, name);
    return passed;
}

int main(void)
{
    const int fd = mkstemp(log_path);
    bool passed = true;

    if (fd < 0 || close(fd))
        return 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < sizeof(samples); i++)
        samples[i] = (uint8_t)(i * i >> 7);
    printf("1..%d\n", VX_COUNT(scenarios) + 8);
    for (int i = 0; i < VX_COUNT(scenarios); i++)
        passed &= print_result(survives(&scenarios[i]), scenarios[i].name);
    passed &= print_result(runs_only_on_the_cpu("psnr|brightness", "brightness has no CUDA kernel"),
                           "a feature in plain C only");
    passed &= print_result(runs_only_on_the_cpu("ssim|psnr", "float_ssim has no CUDA kernel"),
                           "a feature whose kernels were not built");
    alarm(HANG_SECONDS);
    passed &= print_result(pipeline_survives_faults(log_path, false), "a pipeline");
    alarm(HANG_SECONDS);
    passed &= print_result(pipeline_survives_faults(log_path, true), "a pipeline that aligns");
    passed &= print_result(a_million_frames_take_16_bytes_each(), "a million frames");
    passed &= print_result(libvmaf_survives_faults(log_path, WITHOUT_GPU), "libvmaf");
    passed &= print_result(libvmaf_survives_faults(log_path, WITH_GPU), "libvmaf, with CUDA");
    passed &= print_result(libvmaf_survives_faults(log_path, WITH_FAULTY_GPU),
                           "libvmaf, with a GPU that fails its self-test");
    unlink(log_path);
    return !passed;
}
