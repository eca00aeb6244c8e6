/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A VMAF model: which features it reads, and how it turns them into a score. */

#ifndef VMAFX_HOST_MODEL_MODEL_H
#define VMAFX_HOST_MODEL_MODEL_H

#include "host/model/svr.h"
#include "host/score/request.h"
#include "host/vmafx_engine.h"

#define VX_MAX_MODEL_INPUTS 64
#define VX_MAX_MEMBERS      1000
#define VX_MAX_KNOTS        10

typedef struct VxLinear {
    double slope, intercept;
} VxLinear;

typedef struct VxModelInput {
    VxRequest request;
    int output;
    VxLinear normalise;
} VxModelInput;

/* Adapts a score to other viewing conditions, such as a phone's. */
typedef struct VxTransform {
    bool present, enabled;
    bool has_polynomial;
    double polynomial[3];
    struct {
        double x, y;
    } knots[VX_MAX_KNOTS];
    int nb_knots;
    bool at_most_input, at_least_input;
} VxTransform;

/* Where the chroma feature sees nothing, a value from ADM stands in for it. */
typedef struct VxChromaCorrection {
    double factor;   /* 0 for none */
    int chroma, adm; /* indices into the model's inputs */
} VxChromaCorrection;

typedef struct VxModel {
    char *name;      /* the score's name in logs */
    char *source;    /* a built-in's name, or a path */
    char sha256[65]; /* of the file, in hexadecimal */
    bool clip;

    int nb_inputs;
    VxModelInput inputs[VX_MAX_MODEL_INPUTS];
    VxChromaCorrection correction;
    VxSvr svr;
    VxLinear normalise; /* the score's normalisation, which is undone after the regression */
    VxTransform transform;
    double clip_low, clip_high;

    /* In a bootstrap collection, this model is the first member and these are the others. */
    struct VxModel *members;
    int nb_members;
} VxModel;

/* Reads a model file's text into a zeroed model. The caller frees it, also after a failure. */
int vx_model_parse(VxModel *model, const char *json, size_t size, VxError *error);

/*
 * Loads the model that an item of the `model` option names, and applies the item's settings. With a
 * `lenient` logger, a setting that libvmaf ignores gives a warning and no error.
 */
int vx_model_load(VxModel *model, const VxItem *item, const VmafxLogger *lenient, VxError *error);

/* A prediction in two steps: the regression, and then the transform and clipping. */
double vx_model_regress(const VxModel *model, const double *inputs);
double vx_model_adjust(const VxModel *model, double score);

/* The statistics of the scores of a collection's other members. */
enum { VX_BAGGING, VX_DEVIATION, VX_INTERVAL_LOW, VX_INTERVAL_HIGH, VX_NB_STATISTICS };

/* What follows a collection's name in the names of those statistics, and of member 1 and on. */
extern const char *const vx_statistic_suffixes[VX_NB_STATISTICS];
#define VX_MEMBER_SUFFIX "_%04d"

/* Returns both texts as one, which the caller frees, or NULL for lack of memory. */
char *vx_suffixed_name(const char *name, const char *suffix);

/* Computes the statistics from the members' regression results, which it sorts in place. */
void vx_model_statistics(const VxModel *model, double *results, double out[VX_NB_STATISTICS]);

void vx_model_free(VxModel *model);

#endif /* VMAFX_HOST_MODEL_MODEL_H */
