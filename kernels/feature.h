/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What a feature (VIF, ADM, ...) offers to the engine.
 *
 * An instance is a feature with one set of options. A pass is a piece of pixel work that turns a
 * pair of pictures into integer sums, the same on every backend; instances share passes where they
 * can. Finishing turns sums into an instance's outputs, on the host.
 */

#ifndef VMAFX_KERNELS_FEATURE_H
#define VMAFX_KERNELS_FEATURE_H

#include <errno.h>

#include "kernels/batch.h"
#include "kernels/cpu.h"
#include "kernels/plane.h"
#include "kernels/total.h"
#include "kernels/video.h"

#define VX_MAX_OPTIONS 20
#define VX_MAX_OUTPUTS 32 /* sets of outputs are bit masks */
#define VX_MAX_NOTES   8

typedef struct VxFeature VxFeature;

/* The reason for a failure, in words for the user. */
typedef struct VxError {
    char text[512];
    bool is_ignorable; /* libvmaf would ignore the faulty setting and go on */
} VxError;

/* Sets the text and returns -EINVAL. */
int vx_fail(VxError *error, const char *format, ...) VX_PRINTF(2);

/* Returns -ENOMEM. */
int vx_fail_memory(VxError *error);

typedef enum VxOptionType {
    VX_OPTION_REAL,
    VX_OPTION_INT,
    VX_OPTION_BOOL,
    VX_OPTION_EXTRA,  /* a boolean that only adds outputs: on if any request has it on */
    VX_OPTION_CHOICE, /* an index into the feature's choices, from min to max */
} VxOptionType;

typedef struct VxOption {
    const char *name;
    const char *suffix; /* added to the outputs' names unless at the default, or NULL */
    VxOptionType type;
    double fallback, min, max; /* `fallback` is the default; outside the range it means "not set" */
} VxOption;

enum {
    /*
     * Only these outputs read later frames: the next one, and the clip's frame pass->lag. They are
     * logged after the other features' outputs, as libvmaf does.
     */
    VX_OUTPUT_LATE = 1 << 0,
    VX_OUTPUT_ON_REQUEST = 1 << 1, /* costly: left out unless a model or `feature` asks */
    /* One value for the whole clip, such as APSNR. Each frame only adds its share. */
    VX_OUTPUT_AGGREGATE = 1 << 2,
    VX_OUTPUT_NO_SUFFIX = 1 << 3, /* its name is the same with any options */
    VX_OUTPUT_LOWER_IS_BETTER = 1 << 4,
    VX_OUTPUT_TEMPORAL = 1 << 5,  /* it depends on other frames than its own */
    VX_OUTPUT_UNBOUNDED = 1 << 6, /* it is infinite for identical pictures, and never NaN */
    VX_OUTPUT_SIGNED = 1 << 7,    /* it may fall to -1 or less, where the harmonic mean fails */
};

typedef struct VxOutput {
    const char *name;
    const char *model_name; /* in model files, where that differs */
    unsigned flags;
} VxOutput;

/* The pictures as features see them, after any scaling, and the CPU's instruction sets. */
typedef struct VxSetup {
    int width, height;
    int depth;                       /* bits per sample, the higher of the two inputs' */
    int chroma_width, chroma_height; /* rounded down, as libvmaf does */
    int log2_chroma_w, log2_chroma_h;
    int whole_chroma_width, whole_chroma_height; /* as stored, which is usually rounded up */
    int nb_in_colour;                            /* how many of the two inputs have chroma */
    unsigned cpu_flags;
} VxSetup;

/* Refuses grey pictures. */
int vx_need_chroma(const VxSetup *setup, VxError *error);

typedef struct VxPass {
    const VxFeature *feature;
    const VxSetup *setup;
    const VxVideo *video;
    void *priv;   /* pass_size bytes, zeroed at first */
    void *tables; /* what join() has allocated, if anything; the plan frees it */
    int nb_instances;
    int first_sum; /* the index of its first sum among those of a frame */

    /* Set by join(). */
    int nb_sums;       /* 0 if there is nothing to run */
    int nb_planes;     /* planes that the pass reads, of an input that has them: 1 or 3 */
    int lag;           /* it also reads the reference's luma up to this many frames back */
    int first_frame;   /* it does not run on the frames before this one */
    bool whole_chroma; /* it also reads the chroma sample past an odd edge, which views leave out */
    bool reference_only;        /* it does not read the distorted picture */
    bool every_frame;           /* it runs on frames that subsampling leaves out, too */
    bool takes_rungs;           /* its CPU tasks read `rungs`, in place of `dis` and `sums` */
    int max_strips;             /* the most CPU tasks that a frame is worth cutting into */
    size_t cpu_scratch;         /* bytes per thread */
    size_t cuda_scratch;        /* bytes per frame */
    const void *cuda_constants; /* tables for the kernels, or NULL */
    size_t cuda_constants_size;
} VxPass;

/* Something that a score depends on and that its name does not show. */
typedef struct VxNote {
    const char *metric, *key, *value;
} VxNote;

typedef struct VxInstance {
    const VxFeature *feature;
    double options[VX_MAX_OPTIONS];
    uint32_t outputs;
    const VxPass *pass;
    void *priv;                    /* instance_size bytes, zeroed at first */
    VxTotal shares[VX_MAX_PLANES]; /* what the last frame adds to each aggregate, in their order */
    VxNote notes[VX_MAX_NOTES];    /* join() may write these, for the log */
    int nb_notes;
} VxInstance;

/* Both texts must be static. */
void vx_instance_note(VxInstance *instance, const char *key, const char *value);

/* One of the renditions that a task compares with the same reference. */
typedef struct VxRung {
    const VxPlane *dis;
    uint64_t *sums; /* zeroed */
} VxRung;

/* One strip of one frame, on the CPU. */
typedef struct VxTask {
    const VxPlane *ref, *dis; /* pass->nb_planes of each */
    /* The reference's luma of pass->lag frames, the latest first. NULL before the clip. */
    const VxPlane *earlier[VX_MAX_LAG];
    const VxPlane *unscaled; /* what the scaler reads, in place of ref and dis */
    const VxPlane *scaled;   /* what the scaler or the conversion writes */
    int strip, nb_strips;
    uint8_t *scratch; /* pass->cpu_scratch bytes, not initialised */
    uint64_t *sums;   /* zeroed */
    const VxRung *rungs;
    int nb_rungs; /* up to VX_MAX_RUNGS */
} VxTask;

/* Returns the part of `rows` that belongs to the task's strip. */
VX_INLINE VxRange vx_task_rows(const VxTask *task, VxRange rows)
{
    const VxRange part = vx_range_part(vx_range_length(rows), task->nb_strips, task->strip);

    return vx_range(rows.begin + part.begin, rows.begin + part.end);
}

/* Side 0 is the reference, and the rungs follow. */
VX_INLINE const VxPlane *vx_task_picture(const VxTask *task, int side)
{
    return side ? task->rungs[side - 1].dis : task->ref;
}

/* A pass's sums around the frame that is being finished. */
typedef struct VxHistory {
    int64_t frame;
    const uint64_t *sums[2 * VX_MAX_LAG + 1];
} VxHistory;

/*
 * Returns the sums of the frame `offset` frames away, from -VX_MAX_LAG to pass->lag, or NULL past
 * either end of the clip.
 */
VX_INLINE const uint64_t *vx_history_sums(const VxHistory *history, int offset)
{
    return history->sums[VX_MAX_LAG + offset];
}

#define VX_PASS_UNSUITED (-EBUSY)

struct VxFeature {
    const char *name;     /* libvmaf's name for the extractor */
    const char *alias;    /* a shorter one, or NULL */
    int min_size;         /* the minimum width and height */
    bool needs_true_size; /* the GPU's self-test must not shrink the pictures */
    /*
     * Its passes see each input as pass->video describes it, and not as the setup does: RGB stays
     * RGB, and chroma keeps its own subsampling unless the whole picture is scaled.
     */
    bool reads_colour;
    bool reads_frame_rate;

    const VxOption *options; /* options with a suffix must be in the order of the suffixes */
    int nb_options;
    const char *const *choices;
    const VxOutput *outputs; /* in log order */
    int nb_outputs;
    size_t pass_size, instance_size;

    /* Refuses options that are each in range but wrong together. Optional. */
    int (*check)(const double *options, VxError *error);

    /*
     * Returns the mask of the outputs that exist with these options and pictures. Optional if all
     * of them always exist.
     */
    uint32_t (*available)(const double *options, const VxSetup *setup);

    /*
     * Makes the pass serve this instance as well. Returns 0 or a negative errno. VX_PASS_UNSUITED
     * leaves the pass unchanged, and the planner tries another. A pass without instances must not
     * return it.
     */
    int (*join)(VxPass *pass, VxInstance *instance, VxError *error);

    void (*run_cpu)(const VxPass *pass, const VxTask *task);

    /*
     * Returns 0 or the error of batch->launch(). A feature without a .cu file leaves out these four
     * members, and runs on the CPU only.
     */
    int (*run_cuda)(const VxPass *pass, const VxBatch *batch);
    const char *cuda_module; /* the name of the .cu file */
    const char *const *cuda_kernels;
    int nb_cuda_kernels;

    /*
     * Writes the instance's outputs, by their index in the table. Called for each frame that the
     * pass covers, in order. A preview calls it ahead of that, as if the clip ended there.
     */
    void (*finish)(VxInstance *instance, const VxHistory *history, double *values);
};

/* The list ends with NULL. Features without outputs are the engine's own, and hidden from users. */
extern const VxFeature *const vx_features[];

/* The mask of the outputs from `first` to `last`. */
VX_INLINE uint32_t vx_outputs(int first, int last)
{
    return (uint32_t)(((uint64_t)2 << last) - ((uint64_t)1 << first));
}

#endif /* VMAFX_KERNELS_FEATURE_H */
