/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The interface of Netflix's libvmaf 3.2, served by vmafx.
 *
 * Open a context, say what to measure, send the pairs of pictures, flush, and read the scores. A
 * context is a table with one value for each key and index, which is written at most once.
 *
 * A function that can fail returns 0, -ENOMEM or -EINVAL, and prints the reason on stderr if the
 * log level allows. Contexts are independent of each other. Scores may be read and imported, and
 * pictures fetched, while another thread sends pictures.
 */

#ifndef VMAFX_LIBVMAF_LIBVMAF_H
#define VMAFX_LIBVMAF_LIBVMAF_H

#include <stdint.h>
#include <stdio.h>

#include "feature.h"
#include "model.h"
#include "picture.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafLogLevel {
    VMAF_LOG_LEVEL_NONE,
    VMAF_LOG_LEVEL_ERROR,
    VMAF_LOG_LEVEL_WARNING,
    VMAF_LOG_LEVEL_INFO,
    VMAF_LOG_LEVEL_DEBUG,
};

enum VmafOutputFormat {
    VMAF_OUTPUT_FORMAT_NONE,
    VMAF_OUTPUT_FORMAT_XML,
    VMAF_OUTPUT_FORMAT_JSON,
    VMAF_OUTPUT_FORMAT_CSV,
    VMAF_OUTPUT_FORMAT_SUB,
};

enum VmafPoolingMethod {
    VMAF_POOL_METHOD_UNKNOWN,
    VMAF_POOL_METHOD_MIN,
    VMAF_POOL_METHOD_MAX,
    VMAF_POOL_METHOD_MEAN,
    VMAF_POOL_METHOD_HARMONIC_MEAN,
    VMAF_POOL_METHOD_NB,
};

/* The environment variables VMAFX_THREADS and VMAFX_BACKEND override n_threads and gpumask. */
typedef struct VmafConfiguration {
    enum VmafLogLevel log_level; /* of the whole process, until the next vmaf_init() */
    unsigned n_threads;          /* the most workers to use, or 0 for one on each core */
    unsigned n_subsample; /* only its multiples among the indices are scored; 0 counts as 1 */
    uint64_t cpumask;     /* set bits forbid: 1 NEON, 8 AVX2, 16 AVX-512, 32 VNNI */
    uint64_t gpumask;     /* anything but 0 forbids the GPU */
} VmafConfiguration;

typedef struct VmafContext VmafContext;

/* Returns "3.2.0", followed by vmafx's own version. */
const char *vmaf_version(void);

int vmaf_init(VmafContext **vmaf, VmafConfiguration cfg);

/* Waits for running work. It needs no flush, and pictures that the caller holds stay valid. */
int vmaf_close(VmafContext *vmaf);

/*
 * These ask for features, from the next pair on. A request is dropped if an earlier one gives its
 * values the same names. A model's score is computed only when it is read.
 */
int vmaf_use_features_from_model(VmafContext *vmaf, VmafModel *model);
int vmaf_use_features_from_model_collection(VmafContext *vmaf,
                                            VmafModelCollection *model_collection);

/* The dictionary may be NULL. The library frees it on success, and only then. */
int vmaf_use_feature(VmafContext *vmaf, const char *feature_name, VmafFeatureDictionary *opts_dict);

/*
 * Starts to score a pair, under an index that is new. On success the library takes both pictures
 * and zeroes their structs; otherwise they stay the caller's. The first pair fixes the size and
 * the format. Two NULL pictures flush the context: no pair can follow.
 */
int vmaf_read_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist, unsigned index);

typedef struct VmafPictureConfiguration {
    struct {
        unsigned w, h;
        unsigned bpc;
        enum VmafPixelFormat pix_fmt;
    } pic_params;
    unsigned pic_cnt; /* must not be 0; the pool grows as needed, and so never blocks */
} VmafPictureConfiguration;

/* These make a pool of pictures and take one from it. A picture that is reused is not cleared. */
int vmaf_preallocate_pictures(VmafContext *vmaf, VmafPictureConfiguration cfg);
int vmaf_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic);

/* Writes a value under any key, unless there is one at that index. */
int vmaf_import_feature_score(VmafContext *vmaf, const char *feature_name, double value,
                              unsigned index);

/*
 * A read waits for any value that the pairs so far determine. Otherwise it fails, and leaves *score
 * alone. Motion, and so a model's score, needs the next pair or the flush.
 */
int vmaf_feature_score_at_index(VmafContext *vmaf, const char *feature_name, double *score,
                                unsigned index);

/* These predict from the table's features, measured or imported, and add the results to it. */
int vmaf_score_at_index(VmafContext *vmaf, VmafModel *model, double *score, unsigned index);
int vmaf_score_at_index_model_collection(VmafContext *vmaf, VmafModelCollection *model_collection,
                                         VmafModelCollectionScore *score, unsigned index);

/* These pool the multiples of n_subsample between two indices, both included. All must be there. */
int vmaf_feature_score_pooled(VmafContext *vmaf, const char *feature_name,
                              enum VmafPoolingMethod pool_method, double *score, unsigned index_low,
                              unsigned index_high);
int vmaf_score_pooled(VmafContext *vmaf, VmafModel *model, enum VmafPoolingMethod pool_method,
                      double *score, unsigned index_low, unsigned index_high);
int vmaf_score_pooled_model_collection(VmafContext *vmaf, VmafModelCollection *model_collection,
                                       enum VmafPoolingMethod pool_method,
                                       VmafModelCollectionScore *score, unsigned index_low,
                                       unsigned index_high);

/* Writes the table as a log, in place of whatever is at the path. It neither flushes nor predicts.
 */
int vmaf_write_output(VmafContext *vmaf, const char *output_path, enum VmafOutputFormat fmt);

#ifdef __cplusplus
}
#endif

#endif /* VMAFX_LIBVMAF_LIBVMAF_H */
