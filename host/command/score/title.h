/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One source and its renditions: their names, what identifies them, and how they are cut. */

#ifndef VMAFX_HOST_COMMAND_SCORE_TITLE_H
#define VMAFX_HOST_COMMAND_SCORE_TITLE_H

#include <jansson.h>

#include "host/command/package/package.h"
#include "host/command/score/correction.h"
#include "host/command/score/options.h"
#include "host/command/score/sequence.h"

#define VX_KEY_SIZE 65 /* SHA-256, as a string */

typedef struct VxKeyframe {
    int64_t frame; /* the first frame that is sure to be decoded after seeking to it */
    int64_t seek;  /* the time in microseconds that makes ffmpeg start there, or before */
} VxKeyframe;

typedef enum VxNvdecKind { VX_NOT_FOR_NVDEC, VX_NVDEC_ANY_GPU, VX_NVDEC_AV1 } VxNvdecKind;

/* What probing has found out about an input's video. */
typedef struct VxStream {
    char codec[32]; /* FFmpeg's name, or "" */
    int width, height;
    int time_base_num, time_base_den;
    int64_t bitrate;    /* or 0 */
    int64_t frame_size; /* in bytes; only for raw YUV */
    VxNvdecKind nvdec;
    bool may_have_fields; /* and so two packets for a frame */
    bool is_playlist;     /* ffmpeg finds its pictures in other files, as with ffconcat */
    int64_t nb_frames;    /* counted from its packets */
    int64_t *timestamps;  /* of each frame, rising; NULL if they cannot be known */

    /* These are not saved with the plan. */
    double rate; /* the frame rate that the file states, or 0 */
    int rate_num, rate_den;
    double delay; /* seconds from the file's start to its video's */
    bool is_rgb, is_bottom_first;
    bool asks_for_filters; /* for a rotation or a crop, which the ffmpeg program adds */
    bool is_open_ended;    /* see vx_container_check_file() */
    const char *flaw;      /* why `timestamps` is NULL, as the predicate of a message */
    VxKeyframe *keyframes;
    int64_t nb_keyframes;
    int *sizes; /* of each frame's packet, in bytes; NULL unless the packets were listed */
} VxStream;

static inline double vx_stream_pixels(const VxStream *stream)
{
    return (double)stream->nb_frames * stream->width * stream->height;
}

void vx_stream_forget_frames(VxStream *stream);

typedef struct VxInput {
    VxSource source;        /* for a rung, `path` is its name in messages */
    const char *given_path; /* the file that the user has named, such as the master playlist */
    bool is_raw;
    VxSequence sequence;

    /* These are set only for an input from a package. */
    VxVariant variant;
    const char *rung; /* its name in a master playlist or an MPD, such as 720p; or NULL */
    const char *url;  /* by which ffmpeg opens it */
    int nb_files;     /* that ffmpeg then holds open */

    const char *label; /* the rendition's name, or "reference" */
    const char *file;  /* its name as logs give it */
    const char *chain; /* its filters as logs give them */
    VxStream stream;
} VxInput;

/* Such an input gets its frame rate from --rate, or from another input. */
static inline bool vx_input_lacks_rate(const VxInput *input)
{
    return input->is_raw || input->sequence.count;
}

/* What one part reads of one input, in frames. The reference has no `begin` and `end`. */
typedef struct VxSpan {
    int64_t first, stop; /* what is scored at least, with the overlap */
    int64_t begin, end;  /* what is logged */
    int64_t seek;        /* a VxKeyframe's `seek`, or 0 to start at the beginning */
} VxSpan;

typedef struct VxPartPlan {
    VxSpan spans[VX_MAX_INPUTS];

    /* A part of a sample scores only these, which lie within its spans and in order. */
    const struct VxPartPlan *stretches;
    int nb_stretches;
    bool is_control; /* it also acts as the title's first and last part */
} VxPartPlan;

/* How a rendition meets the reference. Without a trial, only `offset` is set. */
typedef struct VxRenditionMatch {
    VxCorrection correction;
    int offset; /* in frames of the corrected reference */
    VxAlignment alignment;
} VxRenditionMatch;

typedef struct VxTitle {
    const VxOptions *options;
    const VxTitleArguments *arguments; /* as the user gave them */
    const char *out, *folder;          /* "qa/" and "qa/parts/" */
    VxInput inputs[VX_MAX_INPUTS];     /* the reference comes last */
    int nb_renditions;
    VmafxGates *gates;               /* or NULL */
    const char *bare_gates;          /* --fail-if without the labels, or NULL */
    char arguments_key[VX_KEY_SIZE]; /* a digest of the options, and of the files that were named */
    int lock;                        /* the descriptor that locks `folder`, or -1 */
    const char *lists;               /* the temporary folder with the lists of segments, or NULL */
    int lists_lock;

    /* The plan. A plan of a single part is one pass, which needs no timestamps. */
    char key[VX_KEY_SIZE]; /* marks its parts: a digest of arguments_key and playlists' media */
    VxPartPlan *parts;
    int nb_parts;
    VxRenditionMatch matches[VX_MAX_RENDITIONS];
    bool is_saved;

    bool has_report;      /* its merge job has written that already */
    bool has_failed_gate; /* set when the logs are written */
    json_t *summary;      /* the summary's title, which then gets the renditions, or NULL */
    VxStrings strings;
} VxTitle;

/*
 * Names the inputs, and makes every check that needs no decoding. It writes nothing but temporary
 * files. The caller closes the title, also after an error.
 */
int vx_title_open(VxTitle *title, const VxOptions *options, const VxTitleArguments *arguments,
                  VxError *error);

/* Makes the title's folders, locks them against other commands, and checks what lies in them. */
int vx_title_claim(VxTitle *title, VxError *error);
void vx_title_release(VxTitle *title);

/* Fails if an input or a model has changed since the title was opened. */
int vx_title_check_unchanged(const VxTitle *title, VxError *error);

/* Parts count from 0 here, and from 1 in their names. The path is added to the list. */
const char *vx_title_part_path(const VxTitle *title, int rendition, int part, VxStrings *list);

static inline const VxInput *vx_title_reference(const VxTitle *title)
{
    return &title->inputs[title->nb_renditions];
}

/* A set of a title's inputs, with a bit for each. */
typedef uint64_t VxInputSet;

#define VX_EVERY_INPUT UINT64_MAX

static inline VxInputSet vx_input_bit(int input)
{
    return (VxInputSet)1 << input;
}

static inline VxInputSet vx_title_all_renditions(const VxTitle *title)
{
    return vx_input_bit(title->nb_renditions) - 1;
}

/* Returns the first of these renditions, as many as one ffmpeg can take. They make one turn. */
VxInputSet vx_title_first_turn(const VxTitle *title, VxInputSet renditions);

/* Forgets the plan, and what probing has found, but not the matches. */
void vx_title_forget_plan(VxTitle *title);

void vx_title_close(VxTitle *title);

#endif /* VMAFX_HOST_COMMAND_SCORE_TITLE_H */
