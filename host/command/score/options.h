/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line of `vmafx score`. */

#ifndef VMAFX_HOST_COMMAND_SCORE_OPTIONS_H
#define VMAFX_HOST_COMMAND_SCORE_OPTIONS_H

#include "host/command/text.h"

/* A video as the user has named it. The rest describes raw YUV, and may be NULL or empty. */
typedef struct VxSource {
    const char *path;
    const char *size, *pix_fmt, *rate;
} VxSource;

/* One title: what to score, and where the results go. */
typedef struct VxTitleArguments {
    VxSource reference, renditions[VX_MAX_RENDITIONS];
    int nb_renditions;
    const char *out;
} VxTitleArguments;

enum { VX_DECODER_AUTO, VX_DECODER_SOFTWARE, VX_DECODER_NVDEC };
enum { VX_BACKEND_AUTO, VX_BACKEND_CPU, VX_BACKEND_CUDA };

/* What a Slurm job is to do of a title. */
enum { VX_STAGE_ALL, VX_STAGE_PART, VX_STAGE_MERGE };

typedef struct VxOptions {
    VxTitleArguments arguments;
    const char *manifest; /* or NULL */
    VxSource raw;         /* the last flags for raw YUV */

    /* The filter's options of these names. The strings are as it takes them, or NULL. */
    const char *model, *feature, *fail_if, *pair, *scale;
    int n_subsample, log_precision, offset;
    bool finds_offset;
    double window; /* in seconds */

    int nb_parts, nb_jobs; /* 0 to choose */
    int decoder, backend;
    const char *self, *ffmpeg, *ffprobe; /* programs */

    bool slurm, wait;
    int stage;
    VxStrings sbatch; /* its further arguments */
    VxStrings passed; /* those of ours that a Slurm job gets as well */

    bool is_done; /* it has printed what was asked for */
    VxStrings strings;
} VxOptions;

/* The caller frees the options in any case. */
int vx_options_parse(VxOptions *options, int argc, char **argv, VxError *error);

void vx_options_free(VxOptions *options);

#endif /* VMAFX_HOST_COMMAND_SCORE_OPTIONS_H */
