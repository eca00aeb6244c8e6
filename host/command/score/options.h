/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line of `vmafx score`. */

#ifndef VMAFX_HOST_COMMAND_SCORE_OPTIONS_H
#define VMAFX_HOST_COMMAND_SCORE_OPTIONS_H

#include "host/command/text.h"
#include "host/pipeline/options.h"
#include "host/results/strict.h"

/* A video as the user has named it. All members but the path may be NULL or empty. */
typedef struct VxSource {
    const char *path;
    const char *size, *pix_fmt, *rate; /* of raw YUV; an image sequence has a rate too */
    const char *filter;                /* an FFmpeg chain that it goes through */
    const char *name;                  /* a rendition's label, in place of the file's name */
} VxSource;

/* One title: what to score, and where the results go. */
typedef struct VxTitleArguments {
    VxSource reference, renditions[VX_MAX_RENDITIONS];
    int nb_renditions;
    const char *out;
} VxTitleArguments;

enum { VX_GRAIN_ON, VX_GRAIN_OFF };
enum { VX_DECODER_AUTO, VX_DECODER_SOFTWARE, VX_DECODER_NVDEC };

/* The value of --stage, which tells a Slurm job what to do. */
enum { VX_STAGE_ALL, VX_STAGE_PART, VX_STAGE_MERGE };

typedef struct VxOptions {
    VxTitleArguments arguments;
    const char *manifest;  /* or NULL */
    VxSource latest;       /* the latest --size, --pix-fmt, --rate and --distorted-filter */
    const char *next_name; /* from a --name that still waits for its file */
    const char *reference_filter;
    int film_grain;
    double margin; /* or 0 to score every frame */
    int seed;
    VxStrings summaries; /* the paths from --summary */

    /* These are the filter's options of the same names. Strings are in its syntax, or NULL. */
    const char *model, *feature, *fail_if, *allow;
    VxStrictness strictness;            /* what --strict and `allow` amount to */
    int pair, scale, align, score_rate; /* indices into the lists of words */
    int n_subsample, log_precision;
    int search_memory; /* in MiB, or 0 to let the filter choose */
    VxOffset offset;
    VxScoreSize score_size;
    double window; /* in seconds */

    int nb_parts, nb_jobs; /* 0 lets the command choose */
    int decoder, backend;
    const char *self, *ffmpeg, *ffprobe; /* the programs to run; `self` is vmafx */

    bool no_pictures;
    bool slurm, wait;
    int stage;
    VxStrings sbatch; /* extra arguments for sbatch */
    VxStrings passed; /* the user's flags that each Slurm job gets as well */

    bool is_done; /* --help or --model list has printed, so nothing is scored */
    VxStrings strings;
} VxOptions;

/* The caller frees the options, also after an error. */
int vx_options_parse(VxOptions *options, int argc, char **argv, VxError *error);

/* Refuses what does not go with --margin, which a title may have by itself. */
int vx_options_check_margin(const VxOptions *options, VxError *error);

/*
 * These let a title of a manifest have its own options. The copy points into the original, and the
 * caller frees it. vx_options_override() sets a flag to the given values in place of the command
 * line's. Only a flag that may be repeated can have several, and --strict has "" or none.
 */
void vx_options_copy(VxOptions *copy, const VxOptions *options);
int vx_options_override(VxOptions *options, const char *name, const VxStrings *values,
                        VxError *error);

void vx_options_free(VxOptions *options);

#endif /* VMAFX_HOST_COMMAND_SCORE_OPTIONS_H */
