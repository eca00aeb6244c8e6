/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A program written for release 1.0.0, which calls every function of that release's header. It
 * writes log.json, live.jsonl and part.json to the current folder, and exits with 1 at the first
 * wrong value.
 */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <vmafx_engine.h>

#define WIDTH     320
#define HEIGHT    180
#define NB_FRAMES 3

/* The pictures are those of the FATE case drawn-checkers, and these are libvmaf's scores of them.
 */
static const double libvmaf_vmaf[NB_FRAMES] = { 97.419963487127, 21.205935225578, 45.561086002600 };
static const double libvmaf_psnr[NB_FRAMES] = { 60, 6.020599913280, 3.010299956640 };
#define LIBVMAF_MEAN          54.728994905101
#define LIBVMAF_HARMONIC_MEAN 38.128372266286

#define CHECK(condition)   check(condition, #condition, __LINE__)
#define CHECK_NEAR(a, b)   CHECK(fabs((a) - (b)) <= 1e-8)
#define CHECK_TEXT(a, b)   CHECK(!strcmp(a, b))
#define GUARDED(type, ...) ((type *)guard(&(type){ __VA_ARGS__ }, sizeof(type)))

static char last_message[1024];
static VmafxLevel last_level;
static const VmafxLogger *logger;
static int nb_held_pictures;

static void check(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: not true: %s\nthe last message: %s\n", line, condition, last_message);
    exit(1);
}

/*
 * Copies a struct to just before a page that cannot be accessed. A library that takes the struct
 * for larger than it was in the release crashes there.
 */
static void *guard(const void *object, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(memory != MAP_FAILED && !mprotect(memory + page, page, PROT_NONE));
    return memcpy(memory + page - size, object, size);
}

static void keep_message(void *buffer, VmafxLevel level, const char *message)
{
    snprintf(buffer, sizeof(last_message), "%s", message);
    last_level = level;
}

static void release(void *data)
{
    free(data);
    nb_held_pictures--;
}

/* Draws a checkerboard of 4 x 4 squares that is moved to the left, with grey chroma. */
static VmafxPicture draw(int shift)
{
    const size_t luma_size = (size_t)WIDTH * HEIGHT;
    uint8_t *data = malloc(luma_size * 3 / 2);

    CHECK(data != NULL);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        data[i] = ((i % WIDTH + shift) / 4 + i / WIDTH / 4) % 2 ? 255 : 0;
    memset(data + luma_size, 128, luma_size / 2);
    nb_held_pictures++;
    return (VmafxPicture){ .data = { data, data + luma_size },
                           .pitch = { WIDTH, WIDTH },
                           .release = release,
                           .opaque = data };
}

static VmafxScorerOptions *scorer_options(const VmafxMetrics *metrics, VmafxBackend *backend)
{
    const VmafxFormat nv12 = { "nv12", WIDTH, HEIGHT,
                               8,      0,     3,
                               1,      1,     { { 0, 0, 1 }, { 1, 0, 2 }, { 1, 1, 2 } } };

    return GUARDED(VmafxScorerOptions, .metrics = metrics, .backend = backend, .distorted = nv12,
                   .reference = nv12, .max_in_flight = 1, .scale = VMAFX_SCALE_NONE);
}

static void send_frame(VmafxScorer *scorer, int frame, VmafxRole role)
{
    const VmafxPair *pair = GUARDED(VmafxPair, .distorted = draw(frame), .reference = draw(0),
                                    .origin = { frame, frame + 10, frame * 0.5 }, .role = role);

    CHECK(!vmafx_scorer_send(scorer, pair));
}

static int find_metric(const VmafxScorer *scorer, const char *name, VmafxMetricKind kind)
{
    int count, index = 0;
    const VmafxMetric *metrics = vmafx_scorer_metrics(scorer, &count);

    while (index < count && strcmp(metrics[index].name, name) != 0)
        index++;
    CHECK(index < count && metrics[index].kind == kind && !metrics[index].lower_is_better);
    return index;
}

/* A checkerboard's fingerprint averages to about half of the 16-bit range. */
static bool is_mid_grey(const VmafxFingerprint *fingerprint)
{
    double sum = 0;

    for (int i = 0; i < VMAFX_FINGERPRINT_SIZE; i++)
        sum += fingerprint->means[i];
    return fabs(sum / VMAFX_FINGERPRINT_SIZE - 32768) < 1024;
}

static void check_frame(const VmafxScorer *scorer, const VmafxScores *scores, int frame)
{
    CHECK(frame < NB_FRAMES && scores->origin.frame == frame);
    CHECK(scores->origin.reference_frame == frame + 10 && scores->origin.time == frame * 0.5);
    CHECK_NEAR(scores->values[find_metric(scorer, "vmaf", VMAFX_METRIC_MODEL)],
               libvmaf_vmaf[frame]);
    CHECK_NEAR(scores->values[find_metric(scorer, "psnr_y", VMAFX_METRIC_FEATURE)],
               libvmaf_psnr[frame]);
    CHECK_NEAR(scores->values[find_metric(scorer, "integer_motion2", VMAFX_METRIC_MODEL_INPUT)], 0);
    CHECK(!scores->witnessed);
    CHECK(is_mid_grey(scores->distorted_print) && is_mid_grey(scores->reference_print));
}

static double pool(VmafxScorer *scorer, VmafxPoolMethod method, double percent)
{
    return vmafx_scorer_pool(scorer, vmafx_scorer_leading_metric(scorer),
                             (VmafxPool){ method, percent });
}

static void check_pools_and_gates(VmafxScorer *scorer)
{
    const int vmaf = find_metric(scorer, "vmaf", VMAFX_METRIC_MODEL);
    int count;
    const VmafxVerdict *verdicts = vmafx_scorer_verdicts(scorer, &count);

    CHECK_NEAR(pool(scorer, VMAFX_POOL_MIN, 0), libvmaf_vmaf[1]);
    CHECK_NEAR(pool(scorer, VMAFX_POOL_MAX, 0), libvmaf_vmaf[0]);
    CHECK_NEAR(pool(scorer, VMAFX_POOL_MEAN, 0), LIBVMAF_MEAN);
    CHECK_NEAR(pool(scorer, VMAFX_POOL_HARMONIC_MEAN, 0), LIBVMAF_HARMONIC_MEAN);
    CHECK_NEAR(pool(scorer, VMAFX_POOL_MEDIAN, 0), libvmaf_vmaf[2]);
    CHECK_NEAR(pool(scorer, VMAFX_POOL_PERCENTILE, 70), libvmaf_vmaf[0]);
    CHECK_NEAR(vmafx_scorer_worst_time(scorer, vmaf), 0.5);

    CHECK(count == 2);
    CHECK_TEXT(verdicts[0].gate, "mean(vmaf)<50");
    CHECK_NEAR(verdicts[0].value, LIBVMAF_MEAN);
    CHECK(verdicts[0].limit == 50 && verdicts[0].passed);
    CHECK_TEXT(verdicts[1].gate, "min(vmaf)<30");
    CHECK(verdicts[1].limit == 30 && !verdicts[1].passed);
}

static void score_clip(VmafxBackend *backend)
{
    const char *const labels[] = { "top", "other" }, *const warnings[] = { "the caller's warning" };
    const VmafxRunReport *report = GUARDED(VmafxRunReport, 1, 2, 3, 10, true, warnings, 1);
    VmafxScores *scores = GUARDED(VmafxScores, .values = NULL);
    VmafxScorerOptions *options;
    VmafxMetrics *metrics;
    VmafxScorer *scorer;
    VmafxGates *gates;
    VmafxLog *logs[2];
    int nb_sent = 0;

    CHECK(!vmafx_metrics_parse(&metrics, "vmaf_v0.6.1", "psnr", logger));
    CHECK(!vmafx_gates_parse(&gates, "mean(vmaf)<50|top/min(vmaf)<30|other/max(vmaf)>1", labels, 2,
                             logger));
    options = scorer_options(metrics, backend);
    options->fingerprints = true;
    options->window = 1;
    options->label = "top";
    options->gates = gates;
    CHECK(!vmafx_scorer_open(&scorer, options, logger));
    CHECK(!vmafx_log_open(&logs[0], GUARDED(VmafxLogOptions, "log.json", NULL, 3), logger));
    CHECK(!vmafx_log_open(&logs[1], GUARDED(VmafxLogOptions, "live.jsonl", "jsonl", 3), logger));
    CHECK(!vmafx_log_is_live(logs[0]) && vmafx_log_is_live(logs[1]));
    CHECK(vmafx_log_takes_windows(logs[0]));
    CHECK(!vmafx_log_warn(logs[1], scorer, warnings[0]));

    for (int frame = 0; frame < NB_FRAMES; frame++) {
        while (nb_sent < NB_FRAMES && !vmafx_scorer_is_full(scorer))
            send_frame(scorer, nb_sent++, (VmafxRole){ 0 });
        if (nb_sent == NB_FRAMES)
            vmafx_scorer_end(scorer);
        CHECK(!vmafx_scorer_receive(scorer, scores, true));
        check_frame(scorer, scores, frame);
        CHECK(!vmafx_log_add(logs[0], scorer, scores) && !vmafx_log_add(logs[1], scorer, scores));
    }
    CHECK(vmafx_scorer_receive(scorer, scores, true) == -EAGAIN);
    check_pools_and_gates(scorer);

    for (int i = 0; i < 2; i++) {
        CHECK(!vmafx_log_finish(logs[i], scorer, report));
        vmafx_log_close(&logs[i]);
    }
    vmafx_scorer_close(&scorer);
    vmafx_gates_free(&gates);
    vmafx_metrics_free(&metrics);
    vmafx_backend_close(&backend);
    CHECK(!logs[0] && !scorer && !gates && !metrics && !backend && !nb_held_pictures);
}

/* The part begins at pair 1 of a clip that is subsampled by 2. Its last pair is for the seam check.
 */
static void score_part(VmafxBackend *backend)
{
    const VmafxRole roles[NB_FRAMES] = { { 1, false, false },
                                         { 1, false, false },
                                         { 1, true, true } };
    const char *const warnings[] = { "plain", "mismatch", "doubt" };
    VmafxScores *scores = GUARDED(VmafxScores, .values = NULL);
    VmafxScorerOptions *options;
    VmafxMetrics *metrics;
    VmafxScorer *scorer;
    VmafxLog *log;

    /* This dialect only warns of an unknown option. */
    CHECK(!vmafx_metrics_parse_as(&metrics, VMAFX_DIALECT_LIBVMAF, NULL, "psnr:unknown=1", logger));
    CHECK(last_level == VMAFX_WARNING && strstr(last_message, "unknown"));
    options = scorer_options(metrics, backend);
    options->subsample = 2;
    CHECK(!vmafx_scorer_open(&scorer, options, logger));
    CHECK(!vmafx_log_open(&log, GUARDED(VmafxLogOptions, "part.json", .is_part = true), logger));
    CHECK(!vmafx_log_takes_windows(log));

    for (int frame = 0; frame < NB_FRAMES; frame++) {
        send_frame(scorer, frame, roles[frame]);
        CHECK(!vmafx_scorer_receive(scorer, scores, true));
        CHECK((scores->values != NULL) == (frame == 1) &&
              (scores->witnessed != NULL) == (frame == 2));
        if (frame)
            CHECK_NEAR(*(frame == 1 ? scores->values : scores->witnessed), libvmaf_psnr[frame]);
        CHECK(!vmafx_log_add(log, scorer, scores));
    }
    CHECK(!vmafx_log_finish(
        log, scorer,
        GUARDED(VmafxRunReport, .warnings = warnings, 3, warnings[1], warnings[2], 4, 5)));
    vmafx_log_close(&log);
    vmafx_scorer_close(&scorer);
    vmafx_metrics_free(&metrics);
    vmafx_backend_close(&backend);
}

static void check_small_functions(void)
{
    static const char empty[VMAFX_SCORE_TEXT_SIZE];
    const VmafxModelInfo *model = vmafx_builtin_model(0);
    VmafxPool *parsed = GUARDED(VmafxPool, .percent = 0);
    char *text = guard(empty, sizeof(empty));

    CHECK(!strncmp(vmafx_version(), "1.", 2));
    CHECK(model && model->distance == 3 && strstr(model->remark, "default"));
    CHECK_TEXT(model->name, "vmaf_v0.6.1");
    CHECK_TEXT(model->screen, "1080p TV");
    CHECK(!vmafx_builtin_model(1000));

    CHECK(!vmafx_pool_parse(parsed, "p2.5", logger));
    CHECK(parsed->method == VMAFX_POOL_PERCENTILE && parsed->percent == 2.5);
    CHECK(vmafx_pool_parse(parsed, "average", logger) == -EINVAL);
    CHECK(last_level == VMAFX_ERROR && strstr(last_message, "average"));

    vmafx_score_text(text, libvmaf_vmaf[0]);
    CHECK_TEXT(text, "97.419963");
}

int main(void)
{
    const unsigned vectors = VMAFX_CPU_NEON | VMAFX_CPU_AVX2;
    const VmafxCudaOptions *cuda = GUARDED(VmafxCudaOptions, .nb_threads = 1);
    VmafxBackend *backend;

    logger = GUARDED(VmafxLogger, keep_message, last_message);
    check_small_functions();

    if (!vmafx_backend_open_cuda(&backend, cuda, logger))
        score_clip(backend);
    else
        CHECK(!backend && strstr(last_message, "CUDA"));

    CHECK(!vmafx_backend_open_auto(&backend, GUARDED(VmafxCpuOptions, .nb_threads = 1), cuda,
                                   logger));
    score_clip(backend);

    CHECK(!vmafx_backend_open_cpu(&backend, GUARDED(VmafxCpuOptions, 2, vectors), logger));
    CHECK_TEXT(vmafx_backend_describe(backend), "CPU (plain C, 2 threads)");
    score_clip(backend);

    CHECK(!vmafx_backend_open_cpu(&backend, GUARDED(VmafxCpuOptions, .nb_threads = 1), logger));
    score_part(backend);
    return 0;
}
