/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The vmafx engine: scores pairs of pictures on the CPU or with CUDA, and writes logs.
 *
 *   VmafxMetrics   what to measure: models and features
 *   VmafxBackend   where: a pool of threads, or a CUDA context with the kernels loaded
 *   VmafxScorer    one distorted clip against its reference: pairs go in, scores come out
 *   VmafxGates     limits on pooled scores
 *   VmafxLog       a file of scores
 *
 * Functions that can fail return 0 or a negative errno, and give the reason to the logger, once.
 * The engine has no global state, and prints nothing but a log whose path is "-".
 *
 * Ownership. What a function opens or parses is the caller's, to close or free with the function
 * beside it; those take NULL and set the pointer to NULL. Options and strings are copied, unless
 * their comment says what must outlive what. Strings and lists that are returned stay the engine's.
 * A picture's memory stays the caller's, and must not change until the picture is released.
 *
 * Threads. One thread at a time may use a backend together with its scorers and their logs. Metrics
 * and gates never change, so any number may share them. Callbacks run only on the caller's thread,
 * inside a call to the engine.
 *
 * Structs only ever grow at their end, and 0 is then the old behaviour, so zero what you do not
 * set. Source code then keeps working; the shared library gets a new version.
 */

#ifndef VMAFX_ENGINE_H
#define VMAFX_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *vmafx_version(void);

typedef enum VmafxLevel {
    VMAFX_ERROR,
    VMAFX_WARNING,
    VMAFX_INFO,
    VMAFX_VERBOSE,
} VmafxLevel;

/* Objects keep a copy. A message is one line, without its newline. */
typedef struct VmafxLogger {
    void (*callback)(void *opaque, VmafxLevel level, const char *message);
    void *opaque;
} VmafxLogger;

/* Pictures */

typedef struct VmafxComponent {
    int plane;  /* index into a picture's data[] */
    int offset; /* bytes before the first sample of a row */
    int step;   /* bytes from sample to sample */
} VmafxComponent;

/* A sample takes one byte if depth + shift is 8, else two, little-endian. */
typedef struct VmafxFormat {
    char name[32]; /* for logs */
    int width, height;
    int depth;                        /* significant bits, 8 to 16 */
    int shift;                        /* unused bits below them: 6 in P010 */
    int nb_components;                /* 1 for grey, 3 for Y, U and V */
    int log2_chroma_w, log2_chroma_h; /* chroma sizes round up, as in FFmpeg */
    VmafxComponent components[3];
} VmafxFormat;

typedef struct VmafxPicture {
    const uint8_t *data[4];
    ptrdiff_t pitch[4]; /* bytes from row to row; may be negative */

    /*
     * For device memory: its CUcontext, and the CUstream on which it was filled. The engine waits
     * for what was queued there before the picture was sent. The context is NULL for host memory.
     */
    void *cuda_context, *cuda_stream;

    /* Called once, when the engine no longer reads the picture. Optional. */
    void (*release)(void *opaque);
    void *opaque;
} VmafxPicture;

/* Metrics */

typedef struct VmafxMetrics VmafxMetrics;

/* Takes the filter's `model` and `feature` strings, which may be NULL, and loads the models. */
int vmafx_metrics_parse(VmafxMetrics **metrics, const char *models, const char *features,
                        const VmafxLogger *logger);

/* Whose habits apply. */
typedef enum VmafxDialect {
    VMAFX_DIALECT_OWN,
    /*
     * Those of FFmpeg's two libvmaf filters. A setting that they ignore is ignored with a warning,
     * every metric that they log is measured, and JSON adds nothing to frames and pools.
     */
    VMAFX_DIALECT_LIBVMAF,
    VMAFX_DIALECT_LIBVMAF_CUDA,
} VmafxDialect;

int vmafx_metrics_parse_as(VmafxMetrics **metrics, VmafxDialect dialect, const char *models,
                           const char *features, const VmafxLogger *logger);

void vmafx_metrics_free(VmafxMetrics **metrics);

typedef struct VmafxModelInfo {
    const char *name;
    const char *screen;
    double distance; /* from the screen, in its heights */
    const char *remark;
} VmafxModelInfo;

/* The models that are built in, from 0 on; NULL after the last. */
const VmafxModelInfo *vmafx_builtin_model(int index);

/* Backends */

typedef struct VmafxBackend VmafxBackend;

enum {
    VMAFX_CPU_NEON = 1 << 0,
    VMAFX_CPU_AVX2 = 1 << 1, /* and all that builds on it */
    VMAFX_CPU_AVX512 = 1 << 2,
    VMAFX_CPU_VNNI = 1 << 3,
};

typedef struct VmafxCpuOptions {
    int nb_threads;    /* 0: one per core; 1: no thread but the caller's */
    unsigned disabled; /* VMAFX_CPU_* that must not be used */
} VmafxCpuOptions;

typedef struct VmafxCudaOptions {
    void *context; /* a CUcontext that outlives the backend, or NULL to use `device` */
    int device;
    int nb_threads; /* that copy pictures from host memory, as in VmafxCpuOptions; at most 8 */
} VmafxCudaOptions;

/* Any backend takes any picture, and copies those that lie out of its reach. */
int vmafx_backend_open_cpu(VmafxBackend **backend, const VmafxCpuOptions *options,
                           const VmafxLogger *logger);

/* Fails without a driver, without a usable GPU, and in a build without CUDA kernels. */
int vmafx_backend_open_cuda(VmafxBackend **backend, const VmafxCudaOptions *options,
                            const VmafxLogger *logger);

/*
 * For pictures in host memory. A scorer starts on the CPU. If its clip is not a short one, it gets
 * a GPU ready in the background and hands over to it, once. Without a GPU it stays on the CPU.
 */
int vmafx_backend_open_auto(VmafxBackend **backend, const VmafxCpuOptions *cpu,
                            const VmafxCudaOptions *cuda, const VmafxLogger *logger);

/* For people: "CPU (AVX2, 8 threads)". */
const char *vmafx_backend_describe(const VmafxBackend *backend);

/* Its scorers must be closed first. */
void vmafx_backend_close(VmafxBackend **backend);

/* Scoring */

typedef struct VmafxScorer VmafxScorer;
typedef struct VmafxGates VmafxGates;

/* How a distorted picture is brought to the reference's size, and coarser chroma to the finer. */
typedef enum VmafxScale {
    VMAFX_SCALE_BICUBIC,
    VMAFX_SCALE_LANCZOS,
    VMAFX_SCALE_BILINEAR,
    VMAFX_SCALE_NONE, /* refuses pictures of two sizes */
} VmafxScale;

typedef struct VmafxScorerOptions {
    const VmafxMetrics *metrics; /* outlives the scorer */
    VmafxBackend *backend;       /* outlives the scorer */
    VmafxFormat distorted, reference;
    int subsample; /* score pairs 0, n, 2n and so on; 0 counts as 1 */
    /*
     * For pictures from a small pool: the most pairs to work on at once, or 0 for as many as the
     * backend likes. Motion holds one or two more.
     */
    int max_in_flight;
    VmafxScale scale;
    /* Without metrics, which may then be NULL, only the reference's fingerprints are taken. */
    bool fingerprints;
    double window;           /* in seconds: logs also pool each such stretch of time; or 0 */
    const char *label;       /* of the rendition, or NULL; outlives the scorer */
    const VmafxGates *gates; /* or NULL; outlive the scorer */
    /*
     * A scorer whose pairs have the same reference picture wherever they have the same
     * reference_frame, or NULL. The two share work. Once one is closed, the other may only be
     * closed.
     */
    VmafxScorer *sibling;
} VmafxScorerOptions;

/* Where a pair comes from. It changes no score. */
typedef struct VmafxOrigin {
    int64_t frame, reference_frame; /* counted from 0 in each clip */
    double time;                    /* in seconds */
} VmafxOrigin;

/*
 * For a scorer that sees only a part of the clip. Its scores are those of the whole clip if it also
 * gets the four pairs before the part and the two after it, as overlap.
 */
typedef struct VmafxRole {
    int64_t nb_unsent; /* pairs of the clip before the scorer's first, which subsampling counts */
    bool is_overlap;   /* another part pools and logs it */
    bool is_witness;   /* two parts score it, and must agree */
} VmafxRole;

typedef struct VmafxPair {
    VmafxPicture distorted, reference;
    VmafxOrigin origin;
    VmafxRole role;
} VmafxPair;

/* The mean luma, scaled to 16 bits, of patches on a grid of 16 x 16. It tells frames apart. */
#define VMAFX_FINGERPRINT_SIZE 256
typedef struct VmafxFingerprint {
    uint16_t means[VMAFX_FINGERPRINT_SIZE];
} VmafxFingerprint;

typedef struct VmafxScores {
    VmafxOrigin origin;
    /*
     * One per metric, valid until the next call. NULL for overlap, and what subsampling leaves out.
     */
    const double *values;
    /* Valid as long, or NULL. A pair that is left out has only the reference's. */
    const VmafxFingerprint *distorted_print, *reference_print;
    const double *witnessed; /* a witness's values in any case, else NULL */
} VmafxScores;

typedef enum VmafxMetricKind {
    VMAFX_METRIC_MODEL,
    VMAFX_METRIC_FEATURE,     /* of a feature that was asked for */
    VMAFX_METRIC_MODEL_INPUT, /* of a feature that runs for a model's sake */
    VMAFX_METRIC_MEMBER,      /* the score of a later member of a bootstrap collection */
    VMAFX_METRIC_STATISTIC,   /* of those scores: their mean, deviation or confidence interval */
} VmafxMetricKind;

typedef struct VmafxMetric {
    const char *name;
    VmafxMetricKind kind;
    bool lower_is_better;
} VmafxMetric;

int vmafx_scorer_open(VmafxScorer **scorer, const VmafxScorerOptions *options,
                      const VmafxLogger *logger);

/* In log order. The list lives as long as the scorer. */
const VmafxMetric *vmafx_scorer_metrics(const VmafxScorer *scorer, int *count);

/* Whether scores must be received before another pair can be sent. */
bool vmafx_scorer_is_full(const VmafxScorer *scorer);

/*
 * Starts to score the next pair. Returns -EAGAIN, and leaves the pictures with the caller, if the
 * scorer is full. In every other case, errors too, the scorer releases them.
 * After an error, sending and receiving return that error; what was received stays valid.
 */
int vmafx_scorer_send(VmafxScorer *scorer, const VmafxPair *pair);

/* Says that no pair follows. Motion looks ahead, so the last scores come only after this. */
void vmafx_scorer_end(VmafxScorer *scorer);

/*
 * Gives the scores of the next pair, in order, and adds them to the pools. Returns -EAGAIN if
 * there are none yet, or none left. With `wait` it blocks if the pairs sent so far will give
 * some, which a full scorer's always do.
 */
int vmafx_scorer_receive(VmafxScorer *scorer, VmafxScores *scores, bool wait);

/* Waits for running work, drops the rest and releases every picture. */
void vmafx_scorer_close(VmafxScorer **scorer);

/* Pooling */

typedef enum VmafxPoolMethod {
    VMAFX_POOL_MIN,
    VMAFX_POOL_MAX,
    VMAFX_POOL_MEAN,
    VMAFX_POOL_HARMONIC_MEAN,
    VMAFX_POOL_MEDIAN,     /* of models and the leading metric only */
    VMAFX_POOL_PERCENTILE, /* likewise; by nearest rank */
} VmafxPoolMethod;

typedef struct VmafxPool {
    VmafxPoolMethod method;
    double percent;
} VmafxPool;

/* Takes min, max, mean, harmonic_mean, median, or p and a percentage. */
int vmafx_pool_parse(VmafxPool *pool, const char *name, const VmafxLogger *logger);

/* Over the scores received so far. NaN if there are none. */
double vmafx_scorer_pool(VmafxScorer *scorer, int metric, VmafxPool pool);

/* The first model, or without one the first metric. */
int vmafx_scorer_leading_metric(const VmafxScorer *scorer);

/* The time of the pair with the worst score. NaN if there is none. */
double vmafx_scorer_worst_time(const VmafxScorer *scorer, int metric);

/* Gates */

/* Takes the filter's `fail_if` string, whose gates may begin with one of the labels. */
int vmafx_gates_parse(VmafxGates **gates, const char *text, const char *const *labels,
                      int nb_labels, const VmafxLogger *logger);
void vmafx_gates_free(VmafxGates **gates);

typedef struct VmafxVerdict {
    const char *gate; /* such as "mean(vmaf)<93" */
    double value;     /* NaN if any frame's was, or there is no frame; that fails */
    double limit;
    bool passed;
} VmafxVerdict;

/* Of the gates that apply to the scorer, over the scores so far. Valid until the next call. */
const VmafxVerdict *vmafx_scorer_verdicts(VmafxScorer *scorer, int *count);

/* Logs */

/* Writes a score with six decimals and a point, whatever the locale. */
#define VMAFX_SCORE_TEXT_SIZE 336
void vmafx_score_text(char text[VMAFX_SCORE_TEXT_SIZE], double score);

typedef struct VmafxLog VmafxLog;

typedef struct VmafxLogOptions {
    const char *path;   /* "-" is standard output; with NULL the options are only checked */
    const char *format; /* json, xml, csv, sub or jsonl; NULL goes by the extension, else json */
    int precision;      /* decimals, 0 to 17 */
    VmafxDialect dialect;
    bool is_part; /* for the vmafx command, whose format it then has */
} VmafxLogOptions;

/* What only the caller knows of a run. */
typedef struct VmafxRunReport {
    int64_t repeated; /* pairs whose reference frame had been used already */
    int64_t skipped;  /* reference frames between two pairs that no pair used */
    int64_t unpaired; /* frames of either clip after the other one's end */
    int64_t offset;   /* distorted frame i shows reference frame i + offset */
    bool by_index;    /* frames were counted, not timed */
    const char *const *warnings;
    int nb_warnings;

    /* For a part. Of all parts' findings, the first mismatch counts, or else the first doubt. */
    const char *mismatch, *doubt;       /* which of the warnings the content check gave, or NULL */
    int64_t nb_distorted, nb_reference; /* frames of each clip up to the part's end, or -1 */
} VmafxRunReport;

/*
 * Checks that the log can be written. A file that is there stays until vmafx_log_finish(), or if
 * the log is live, until its first line.
 */
int vmafx_log_open(VmafxLog **log, const VmafxLogOptions *options, const VmafxLogger *logger);

/* Whether it is written line by line. Several scorers may then add to it, and each finishes it. */
bool vmafx_log_is_live(const VmafxLog *log);

/* Whether it has a path, and a format with a place for windows. */
bool vmafx_log_takes_windows(const VmafxLog *log);

/* Shows a warning at once in a live log. It belongs in the report as well. */
int vmafx_log_warn(VmafxLog *log, const VmafxScorer *scorer, const char *text);

/* Takes what the scorer has just given, for every pair. */
int vmafx_log_add(VmafxLog *log, const VmafxScorer *scorer, const VmafxScores *scores);

/* Writes the whole log. A regular file is replaced in one step, or not at all. */
int vmafx_log_finish(VmafxLog *log, VmafxScorer *scorer, const VmafxRunReport *report);

void vmafx_log_close(VmafxLog **log);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_ENGINE_H */
