/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Models, which turn features into a score. A model belongs to no context, and may serve many at
 * once while nobody overloads or destroys it.
 */

#ifndef VMAFX_LIBVMAF_MODEL_H
#define VMAFX_LIBVMAF_MODEL_H

#include <stdint.h>

#include "feature.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafModel VmafModel;

enum VmafModelFlags {
    VMAF_MODEL_FLAGS_DEFAULT = 0,
    VMAF_MODEL_FLAG_DISABLE_CLIP = 1 << 0,
    VMAF_MODEL_FLAG_ENABLE_TRANSFORM = 1 << 1,
    VMAF_MODEL_FLAG_DISABLE_TRANSFORM = 1 << 2, /* has no effect */
};

typedef struct VmafModelConfig {
    const char *name; /* of the score; NULL stands for "vmaf" */
    uint64_t flags;
} VmafModelConfig;

/*
 * These load a built-in model, such as "vmaf_v0.6.1", or a JSON file. They refuse a collection. A
 * failure leaves *model as it was.
 */
int vmaf_model_load(VmafModel **model, VmafModelConfig *cfg, const char *version);
int vmaf_model_load_from_path(VmafModel **model, VmafModelConfig *cfg, const char *path);

/*
 * Sets options on the model's features from one extractor, such as "adm". An extractor that the
 * model does not use is no error, and a bad value is one only when the model is used. On success
 * the library frees the dictionary.
 */
int vmaf_model_feature_overload(VmafModel *model, const char *feature_name,
                                VmafFeatureDictionary *opts_dict);

/* The model may be NULL. */
void vmaf_model_destroy(VmafModel *model);

/* The members of a bootstrap model other than the first. Their spread gives an interval. */
typedef struct VmafModelCollection VmafModelCollection;

enum VmafModelCollectionScoreType {
    VMAF_MODEL_COLLECTION_SCORE_UNKNOWN,
    VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP,
};

typedef struct VmafModelCollectionScore {
    enum VmafModelCollectionScoreType type;
    struct {
        double bagging_score; /* the members' mean */
        double stddev;
        struct {
            struct {
                double lo, hi;
            } p95;
        } ci;
    } bootstrap;
} VmafModelCollectionScore;

/*
 * These refuse a single model. They give the first member as a model and the others as a
 * collection, and the caller destroys both.
 */
int vmaf_model_collection_load(VmafModel **model, VmafModelCollection **model_collection,
                               VmafModelConfig *cfg, const char *version);
int vmaf_model_collection_load_from_path(VmafModel **model, VmafModelCollection **model_collection,
                                         VmafModelConfig *cfg, const char *path);

/* Works as vmaf_model_feature_overload(), on the first member and on the others. */
int vmaf_model_collection_feature_overload(VmafModel *model, VmafModelCollection **model_collection,
                                           const char *feature_name,
                                           VmafFeatureDictionary *opts_dict);

/* The collection may be NULL. */
void vmaf_model_collection_destroy(VmafModelCollection *model_collection);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_LIBVMAF_MODEL_H */
