/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The pipeline takes the frames of one or more encodes and of their reference, and gives back
 * scored frames. It does all that the vmafx filter does: it pairs the frames, checks that the right
 * pictures meet, warns, applies gates, and writes the logs and the summary.
 *
 *     vmafx_pipeline_alloc()
 *     vmafx_pipeline_set()          for each option
 *     vmafx_pipeline_init()
 *     vmafx_pipeline_set_input()    for each input
 *     vmafx_pipeline_start()
 *     until pulling gives VMAFX_EOF:
 *         vmafx_pipeline_push()     for each input of which vmafx_pipeline_wants() is true
 *         vmafx_pipeline_pull()
 *     vmafx_pipeline_finish()
 *     vmafx_pipeline_free()
 *
 * Inputs are numbered from 0: first the encodes, which are also called renditions, and last the
 * reference. The rules of vmafx_engine.h on errors, ownership and threads hold here too. A call out
 * of this order, or with a NULL that its comment does not allow, returns -EINVAL.
 *
 * A struct whose first member is `size` may grow at its end in later releases. Set that member to
 * the struct's sizeof, and zero all that you do not set; 0 is always the default.
 */

#ifndef VMAFX_PIPELINE_H
#define VMAFX_PIPELINE_H

#include <errno.h>

#include "vmafx_engine.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VMAFX_MAX_RENDITIONS 16
#define VMAFX_MAX_INPUTS     (VMAFX_MAX_RENDITIONS + 1)

#define VMAFX_NO_TIME INT64_MIN /* a timestamp that is not known */

/* These results have a meaning of their own. The first two lie outside the range of errno. */
#define VMAFX_EOF         (-4096)   /* every frame has been pulled */
#define VMAFX_NO_FRAMES   (-4097)   /* a rendition ended without a scored frame */
#define VMAFX_GATE_FAILED (-ERANGE) /* all is logged, but `fail_if` or `strict` has failed */

typedef struct VmafxPipeline VmafxPipeline;

/* Setting up */

/* Under a libvmaf dialect, the defaults, logs and summary are those of FFmpeg's libvmaf filter. */
int vmafx_pipeline_alloc(VmafxPipeline **pipeline, VmafxDialect dialect, const VmafxLogger *logger);

/*
 * Sets one of the filter's options, such as "model", "log_path" or "fail_if"; doc/filter.md lists
 * them. The value is written without a filter graph's escapes. NULL restores the default.
 */
int vmafx_pipeline_set(VmafxPipeline *pipeline, const char *option, const char *value);

/*
 * Loads the models, and checks all that needs no picture, such as whether the logs can be written.
 * It changes no file, and starts neither a thread nor a GPU.
 */
int vmafx_pipeline_init(VmafxPipeline *pipeline);

/* The renditions and the reference together, or 0 before vmafx_pipeline_init(). */
int vmafx_pipeline_nb_inputs(const VmafxPipeline *pipeline);

/* A rendition's label from the option "renditions", or NULL if it has none. */
const char *vmafx_pipeline_label(const VmafxPipeline *pipeline, int rendition);

/* The SHA-256 of each loaded model's file, in hexadecimal, from 0 on; NULL after the last. */
const char *vmafx_pipeline_model_sha256(const VmafxPipeline *pipeline, int model);

/* Logs a table of the models that are built in, at the level VMAFX_INFO. */
void vmafx_list_models(const VmafxLogger *logger);

/* Inputs */

typedef struct VmafxRational {
    int num, den; /* the value is unknown unless both are positive */
} VmafxRational;

typedef enum VmafxRange {
    VMAFX_RANGE_UNKNOWN,
    VMAFX_RANGE_LIMITED,
    VMAFX_RANGE_FULL,
} VmafxRange;

typedef enum VmafxFieldOrder {
    VMAFX_FIELDS_UNKNOWN,
    VMAFX_FIELDS_PROGRESSIVE,
    VMAFX_FIELDS_TOP_FIRST,
    VMAFX_FIELDS_BOTTOM_FIRST,
} VmafxFieldOrder;

enum {
    /*
     * The format's components are R, G and B. A layout that VmafxFormat cannot express, such as a
     * palette, has nb_components 0, and only the caller's converter reads it.
     */
    VMAFX_INPUT_RGB = 1 << 0,
    /* The samples fill 16 bits, of which the top ones count. The option "depth" says how many. */
    VMAFX_INPUT_PADDED_DEPTH = 1 << 1,
    /* The decoder is known to give that layout for 10 or 12 bits too, which draws a warning. */
    VMAFX_INPUT_HIDDEN_DEPTH = 1 << 2,
};

typedef struct VmafxInput {
    size_t size;
    VmafxFormat format; /* the only member that must be set besides `size` */
    unsigned flags;     /* VMAFX_INPUT_* */

    VmafxRational frame_rate; /* as labelled; the timestamps count for more */
    VmafxRational time_base;  /* of timestamps and durations; by default one frame, else 1/25 */
    VmafxRational sample_aspect_ratio;
    VmafxFieldOrder field_order;

    VmafxRange range;
    /* These are ITU-T H.273 code points, as in FFmpeg's enums. Both 0 and 2 mean unknown. */
    int matrix, transfer, primaries;

    void *cuda_context; /* the CUcontext of pictures in device memory, else NULL */

    const struct VmafxRgbConverter *rgb_converter; /* an RGB input needs one; it is copied */

    char codec[32]; /* its name for logs, such as "h264", or empty */
} VmafxInput;

/*
 * Most metrics read YUV, and the engine cannot convert RGB, so the caller lends a converter. The
 * pipeline chooses the YUV that suits each rendition. The functions return 0 or a negative errno.
 */
typedef struct VmafxRgbConverter {
    size_t size;
    /*
     * `yuv` holds the wanted size, depth, count of components, chroma subsampling, matrix and
     * range. This function fills in its format: that one if it can, else a finer one.
     *
     * SSIMULACRA2 reads RGB. If the input's layout has nb_components 0, this function is also
     * called with VMAFX_INPUT_RGB in the flags of `yuv`. It then fills in any RGB format that holds
     * the same samples, or returns -ENOSYS.
     */
    int (*open)(void **state, void *opaque, VmafxInput *yuv);
    /* Makes a new picture, which the pipeline releases. */
    int (*convert)(void *state, const VmafxPicture *rgb, VmafxPicture *yuv);
    /* Called once for each open(), whether or not that succeeded. */
    void (*close)(void *state);
    void *opaque;
} VmafxRgbConverter;

int vmafx_pipeline_set_input(VmafxPipeline *pipeline, int input, const VmafxInput *description);

typedef struct VmafxHardware {
    size_t size;
    unsigned disabled_cpu_flags; /* VMAFX_CPU_* that must not be used */
    /* The CUcontext in which to score pictures from host memory, unless "device" is set. */
    void *cuda_context;
} VmafxHardware;

/*
 * Opens the backend, once every input is described. `hardware` may be NULL. All CUDA contexts must
 * outlive the pipeline.
 */
int vmafx_pipeline_start(VmafxPipeline *pipeline, const VmafxHardware *hardware);

/* Frames */

typedef enum VmafxFrameType {
    VMAFX_FRAME_UNKNOWN,
    VMAFX_FRAME_I,
    VMAFX_FRAME_P,
    VMAFX_FRAME_B,
} VmafxFrameType;

enum {
    VMAFX_FRAME_DAMAGED = 1 << 0, /* the decoder has reported an error in it */
    VMAFX_FRAME_SCARCE = 1 << 1,  /* it comes from a small pool, so few of them may be held */
    /* Its stream has film grain that the decoder cannot add, which draws a warning. */
    VMAFX_FRAME_LACKS_GRAIN = 1 << 2,
};

typedef struct VmafxFrame {
    size_t size;
    VmafxPicture picture;
    int64_t pts;      /* in the input's time base, or VMAFX_NO_TIME */
    int64_t duration; /* likewise, or 0 */
    int64_t number;   /* in its input, from 0; only vmafx_pipeline_push_pair() reads it */
    VmafxFrameType type;
    unsigned flags; /* VMAFX_FRAME_DAMAGED, VMAFX_FRAME_SCARCE and VMAFX_FRAME_LACKS_GRAIN */

    /*
     * What the frame says of itself, or NULL. An input's first frame completes the input's
     * description with its colour, aspect ratio and field order, and in device memory with its
     * size after cropping. Scoring a frame of another size or format than that is an error.
     */
    const VmafxInput *description;
} VmafxFrame;

/* Whether the pipeline needs this input's next frame, or its end. Several inputs may be wanted. */
bool vmafx_pipeline_wants(const VmafxPipeline *pipeline, int input);

/*
 * Hands over the input's next frame in display order, or NULL at its end. It may block while it
 * copies the picture, and with one thread while it scores. Returns -EAGAIN if the input is not
 * wanted, and the picture then stays with the caller. In every other case, errors too, the pipeline
 * takes the picture. After an error in scoring, pushing and pulling return that error, and
 * finishing still writes the logs.
 */
int vmafx_pipeline_push(VmafxPipeline *pipeline, int input, const VmafxFrame *frame);

/*
 * Replaces vmafx_pipeline_push() for a caller that pairs the frames of one rendition by itself. It
 * takes a pair whenever input 0 is wanted. The frames' numbers show where a frame is repeated or
 * skipped. A frame without a reference is passed through unscored; after the first pair, it also
 * ends the scoring. Two NULLs end both inputs.
 */
int vmafx_pipeline_push_pair(VmafxPipeline *pipeline, const VmafxFrame *distorted,
                             const VmafxFrame *reference);

/* Only the pipeline makes this struct, so it may grow at its end. */
typedef struct VmafxScoredFrame {
    /* The picture is the caller's again: the pipeline will not call its release(). */
    VmafxPicture picture;
    VmafxFrameType type;
    int64_t reference_frame; /* the number of the frame that it was paired with, or -1 */
    /*
     * For each rendition, its scores against that reference frame, in the order of
     * vmafx_pipeline_metrics(). An entry is NULL if there are none, as under "n_subsample".
     */
    const double *values[VMAFX_MAX_RENDITIONS];
} VmafxScoredFrame;

/*
 * Gives back the next frame of input 0; the result is valid until the next call to the pipeline.
 * Returns -EAGAIN if an input must be pushed first, and VMAFX_EOF after the last frame.
 * It blocks for scores that hold up an input. With `wait` it also blocks for any others that the
 * frames so far can give, which lowers the delay and the speed.
 */
int vmafx_pipeline_pull(VmafxPipeline *pipeline, const VmafxScoredFrame **frame, bool wait);

/* In log order. There are none before the rendition's first scores. `count` may be NULL. */
const VmafxMetric *vmafx_pipeline_metrics(const VmafxPipeline *pipeline, int rendition, int *count);

/* Results */

/* Adds a warning of the caller's to every rendition. One from before the first pair waits for it.
 */
int vmafx_pipeline_warn(VmafxPipeline *pipeline, const char *code, const char *text);

/*
 * Gives the last warnings, logs the summary, and writes the logs. If pulling has not yet given
 * VMAFX_EOF, the frames in flight are scored first, and a warning says that the run was stopped.
 * Returns 0, VMAFX_GATE_FAILED, VMAFX_NO_FRAMES or another error. A run that was stopped before its
 * first pair gives VMAFX_NO_FRAMES without a message.
 */
int vmafx_pipeline_finish(VmafxPipeline *pipeline);

/* The same for a caller that has all the frames it wants. Those in flight are left out silently. */
int vmafx_pipeline_finish_here(VmafxPipeline *pipeline);

/*
 * Pools a metric over the frames so far. `metric` is named as in a gate, or NULL for the first
 * model. `pool` is as in the option of that name, or NULL for that option's value.
 */
int vmafx_pipeline_pool(VmafxPipeline *pipeline, int rendition, const char *metric,
                        const char *pool, double *value);

/* The text of a rendition's warning, from 0 on, or NULL after the last. `code` may be NULL. */
const char *vmafx_pipeline_warning(const VmafxPipeline *pipeline, int rendition, int index,
                                   const char **code);

/* Releases every picture that it holds. It writes no log. */
void vmafx_pipeline_free(VmafxPipeline **pipeline);

/* Streams that change their size or format */

/* The timestamp from which an input's time counts, in nanoseconds, or VMAFX_NO_TIME. */
int64_t vmafx_pipeline_origin(const VmafxPipeline *pipeline, int input);

/*
 * Makes a new pipeline go on where an earlier one was stopped; frames may be lost between the two.
 * Call it before vmafx_pipeline_init(). `segment` counts from 1, and is put into the logs' names.
 * `origins` holds what the earlier pipeline said of each input.
 */
int vmafx_pipeline_resume(VmafxPipeline *pipeline, int segment,
                          const int64_t origins[VMAFX_MAX_INPUTS]);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_PIPELINE_H */
