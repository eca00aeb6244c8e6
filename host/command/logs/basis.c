/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/logs/basis.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/logs/metric.h"

/* These are relative. */
#define SAME_RATE   0.002 /* so that 23.976 frames a second pass for 24 */
#define SAME_CROP   0.02  /* rungs round a crop to their own pixels */
#define SAME_MOTION 0.005 /* scaling a reference rounds by the encode's depth */

#define MOTION_ROUNDING 0.01 /* of one frame's score, in a log with few decimals */

static const char *const subjects[VX_NB_FACTS] = {
    [VX_FACT_MODEL] = "the model",
    [VX_FACT_MODEL_NAME] = "the name of the model or metric",
    [VX_FACT_ADM_OPTIONS] = "the model, by its features",
    [VX_FACT_VIF_OPTIONS] = "the model, by its features",
    [VX_FACT_MOTION_OPTIONS] = "the model, by its features",
    [VX_FACT_TRANSFER] = "the metric's transfer",
    [VX_FACT_REFERENCE_MATRIX] = "the matrix with which the metric read the reference",
    [VX_FACT_REFERENCE] = "the reference",
    [VX_FACT_REFERENCE_SIZE] = "the reference's size",
    [VX_FACT_FILM_GRAIN] = "the decoding of film grain",
    [VX_FACT_SCALER] = "the scaler that gave the scoring size",
    [VX_FACT_SUBSAMPLING] = "subsampling",
    [VX_FACT_SAMPLE] = "subsampling",
    [VX_FACT_SCORE_RATE] = "alignment, by score_rate",
    [VX_FACT_REFERENCE_FILTER] = "alignment, by the reference's filter",
    [VX_FACT_DISTORTED_FILTER] = "alignment, by the encode's filter",
    [VX_FACT_OFFSET] = "alignment, by the offset",
    [VX_FACT_ADJUSTMENTS] = "alignment, by what was adjusted",
};

VX_PRINTF(3) static void state(VxBasis *basis, VxFact fact, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(basis->facts[fact].text, sizeof(basis->facts[fact].text), format, arguments);
    va_end(arguments);
}

static const char *text_or(const json_t *object, const char *key, const char *otherwise)
{
    return *vx_text_at(object, key) ? vx_text_at(object, key) : otherwise;
}

/* A feature's options show as a suffix. With several models, it is not known whose that is. */
static void state_options(VxBasis *basis, VxFact fact, const VxLogInfo *log, const char *feature)
{
    int count = 0;

    for (int i = 0; i < log->metrics.count; i++)
        if (!strncmp(log->metrics.items[i], feature, strlen(feature)))
            state(basis, fact, "%s", count++ ? "" : log->metrics.items[i]);
}

static void state_model(VxBasis *basis, const VxLogInfo *log, const char *metric)
{
    const json_t *model = vx_logged_model(log, metric);

    state(basis, VX_FACT_MODEL_NAME, "%s", metric);
    if (!vx_describe_metric(log, metric).is_model)
        return;
    if (*vx_text_at(model, "sha256"))
        state(basis, VX_FACT_MODEL, "SHA-256 %.12s%s%s", vx_text_at(model, "sha256"),
              json_is_true(json_object_get(model, "transform")) ? " with its transform" : "",
              json_is_false(json_object_get(model, "clip")) ? " without clipping" : "");
    snprintf(basis->model_source.text, sizeof(basis->model_source.text), "%s",
             vx_text_at(model, "source"));
    state_options(basis, VX_FACT_ADM_OPTIONS, log, "integer_adm2");
    state_options(basis, VX_FACT_VIF_OPTIONS, log, "integer_vif_scale0");
    state_options(basis, VX_FACT_MOTION_OPTIONS, log, "integer_motion2");
}

static void state_settings(VxBasis *basis, const json_t *run, const char *metric)
{
    const json_t *notes = json_object_get(json_object_get(run, "settings"), metric);

    state(basis, VX_FACT_TRANSFER, "%s", vx_text_at(notes, "transfer"));
    state(basis, VX_FACT_REFERENCE_MATRIX, "%s", vx_text_at(notes, "reference_matrix"));
}

/* Only the command logs the files' names, and only it knows of their filters. */
static void state_inputs(VxBasis *basis, const json_t *run)
{
    const json_t *reference = json_object_get(run, "reference");
    const json_t *distorted = json_object_get(run, "distorted");

    if (vx_number_at(reference, "width"))
        state(basis, VX_FACT_REFERENCE_SIZE, "%gx%g", vx_number_at(reference, "width"),
              vx_number_at(reference, "height"));
    if (!*vx_text_at(reference, "file"))
        return;
    state(basis, VX_FACT_REFERENCE, "%s", vx_text_at(reference, "file"));
    state(basis, VX_FACT_FILM_GRAIN, "%s", text_or(reference, "film_grain", "on"));
    state(basis, VX_FACT_REFERENCE_FILTER, "%s", text_or(reference, "filter", "none"));
    state(basis, VX_FACT_DISTORTED_FILTER, "%s", text_or(distorted, "filter", "none"));
}

/* libvmaf's logs, and those of the first release, show subsampling only by their frames. */
static void state_sampling(VxBasis *basis, const VxLogInfo *log)
{
    const double logged = vx_number_at(log->run, "n_subsample");
    const double step = logged ? logged : (double)log->frames.step;

    if (step == 1)
        state(basis, VX_FACT_SUBSAMPLING, "every frame");
    else if (step)
        state(basis, VX_FACT_SUBSAMPLING, "1 frame in %g", step);
    basis->is_sample = json_is_object(json_object_get(log->run, "sample"));
    state(basis, VX_FACT_SAMPLE, basis->is_sample ? "a sample by --margin" : "the whole title");
}

/* The wording of an adjustment may change between releases, and its code does not. */
static void state_alignment(VxBasis *basis, const json_t *run)
{
    const json_t *adjustments = json_object_get(run, "adjustments");
    VxFactText *codes = &basis->facts[VX_FACT_ADJUSTMENTS];

    if (!json_object_get(run, "format"))
        return;
    state(basis, VX_FACT_SCORE_RATE, "%s", text_or(run, "score_rate", "distorted"));
    state(basis, VX_FACT_OFFSET, "%.15g", vx_number_at(run, "offset"));
    for (size_t i = 0; i < json_array_size(adjustments); i++)
        vx_list_append(codes->text, sizeof(codes->text),
                       vx_text_at(json_array_get(adjustments, i), "code"));
    if (!*codes->text)
        state(basis, VX_FACT_ADJUSTMENTS, "nothing");
    basis->is_aligned = !strcmp(vx_text_at(run, "align"), "auto");
}

/* The first release always scored at the reference's size. */
static void state_form(VxBasis *basis, const json_t *run)
{
    const json_t *size = json_object_get(run, "score_size");
    const char *pacer = text_or(run, "score_rate", "distorted");

    if (!size)
        size = json_object_get(run, "reference");
    basis->width = vx_number_at(size, "width");
    basis->height = vx_number_at(size, "height");
    basis->frame_rate = vx_number_at(json_object_get(run, pacer), "frame_rate");
    if (strcmp(vx_text_at(run, "scale"), "none") != 0)
        state(basis, VX_FACT_SCALER, "%s", vx_text_at(run, "scale"));
}

void vx_basis_init(VxBasis *basis, const VxLogInfo *log, const char *metric)
{
    *basis = (VxBasis){ .frames = log->frames };
    state_model(basis, log, metric);
    state_settings(basis, log->run, metric);
    state_inputs(basis, log->run);
    state_sampling(basis, log);
    state_alignment(basis, log->run);
    state_form(basis, log->run);
}

void vx_basis_absorb(VxBasis *basis, const VxBasis *other)
{
    if (!*basis->facts[VX_FACT_MODEL].text)
        basis->model_source = other->model_source;
    for (int i = 0; i < VX_NB_FACTS; i++)
        if (!*basis->facts[i].text)
            basis->facts[i] = other->facts[i];
    if (!basis->width) {
        basis->width = other->width;
        basis->height = other->height;
    }
    if (!basis->frame_rate)
        basis->frame_rate = other->frame_rate;
}

static bool are_apart(double a, double b, double share)
{
    return fabs(a - b) > share * fmax(a, b);
}

static bool are_aligned_singly(const VxBasis *a, const VxBasis *b, VxScope scope)
{
    return scope == VX_AMONG_RUNGS && a->is_aligned && b->is_aligned;
}

static bool counts(VxFact fact, const VxBasis *a, const VxBasis *b, VxScope scope)
{
    switch (fact) {
    case VX_FACT_MODEL_NAME: /* Of a model that its log does not describe, only that is known. */
        return !*a->facts[VX_FACT_MODEL].text || !*b->facts[VX_FACT_MODEL].text;
    case VX_FACT_REFERENCE_MATRIX: /* An untagged reference takes the tag of each rung. */
    case VX_FACT_DISTORTED_FILTER:
        return scope == VX_AMONG_RUNS;
    case VX_FACT_OFFSET:
    case VX_FACT_ADJUSTMENTS:
        return !are_aligned_singly(a, b, scope);
    default:
        return true;
    }
}

static int check_facts(const VxBasis *a, const VxBasis *b, VxScope scope, VxError *error)
{
    for (VxFact fact = 0; fact < VX_NB_FACTS; fact++) {
        const char *first = a->facts[fact].text, *second = b->facts[fact].text;

        if (!*first || !*second || !strcmp(first, second) || !counts(fact, a, b, scope))
            continue;
        if (fact == VX_FACT_MODEL && strcmp(a->model_source.text, b->model_source.text) != 0) {
            first = a->model_source.text;
            second = b->model_source.text;
        }
        return vx_fail(error, "differ in %s: %.150s against %.150s", subjects[fact], first, second);
    }
    return 0;
}

static int check_size(const VxBasis *a, const VxBasis *b, VxScope scope, VxError *error)
{
    const double share = are_aligned_singly(a, b, scope) ? SAME_CROP : 0;

    if (!a->width || !b->width ||
        !(are_apart(a->width, b->width, share) || are_apart(a->height, b->height, share)))
        return 0;
    return vx_fail(error, "differ in the scoring size: %gx%g against %gx%g", a->width, a->height,
                   b->width, b->height);
}

static bool have_same_frames(const VxCensus *a, const VxCensus *b)
{
    return a->count == b->count && a->reference_sum == b->reference_sum;
}

static double measure_rate(const VxCensus *frames)
{
    return (double)(frames->count - 1) / (frames->last_time - frames->first_time);
}

/* Containers label a variable rate differently, and lost frames lower the measured one. */
static int check_frames(const VxBasis *a, const VxBasis *b, VxError *error)
{
    if (a->frame_rate && b->frame_rate && are_apart(a->frame_rate, b->frame_rate, SAME_RATE) &&
        are_apart(measure_rate(&a->frames), measure_rate(&b->frames), SAME_RATE))
        return vx_fail(error,
                       "differ in the frame rate: %.5g against %.5g; to compare them, score both "
                       "with --score-rate reference",
                       a->frame_rate, b->frame_rate);
    if (a->is_sample && !have_same_frames(&a->frames, &b->frames))
        return vx_fail(error, "differ in subsampling: --margin has drawn other frames for each");
    return 0;
}

/* A name does not show that a reference was replaced, and libvmaf's logs have not even that. */
static int check_motion(const VxCensus *a, const VxCensus *b, VxError *error)
{
    const double rounding = MOTION_ROUNDING * ceil((double)a->count / VX_MOTION_SUMS);
    int nb_differing = 0;

    if (!have_same_frames(a, b))
        return 0;
    for (int i = 0; i < VX_MOTION_SUMS; i++)
        nb_differing += are_apart(a->motion_sums[i], b->motion_sums[i], SAME_MOTION) &&
                        fabs(a->motion_sums[i] - b->motion_sums[i]) > rounding;
    if (2 * nb_differing <= fmin((double)a->count, VX_MOTION_SUMS))
        return 0;
    return vx_fail(error, "differ in the reference: its motion scores show other pictures");
}

bool vx_bases_differ(const VxBasis *a, const VxBasis *b, VxScope scope, VxError *difference)
{
    return check_facts(a, b, scope, difference) < 0 || check_size(a, b, scope, difference) < 0 ||
           check_frames(a, b, difference) < 0 ||
           (!are_aligned_singly(a, b, scope) &&
            check_motion(&a->frames, &b->frames, difference) < 0);
}

bool vx_means_differ_in_basis(const VxBasis *a, const VxBasis *b, VxScope scope,
                              VxError *difference)
{
    if (vx_bases_differ(a, b, scope, difference))
        return true;
    if (!are_apart((double)a->frames.count, (double)b->frames.count, 1 - VX_FAIR_SHARE))
        return false;
    vx_fail(difference, "differ in the number of frames: %zu against %zu", a->frames.count,
            b->frames.count);
    return true;
}

/* FFmpeg labels a JPEG with 25 frames a second and an AVIF with 1, and the bitrate follows that. */
VxCost vx_log_cost(const VxLogInfo *log)
{
    const json_t *distorted = json_object_get(log->run, "distorted");
    const json_t *frames = json_object_get(log->run, "frames");
    const double bitrate = fmax(vx_number_at(distorted, "bitrate"), 0);
    const double rate = vx_number_at(distorted, "frame_rate");

    if (vx_number_at(frames, "scored") == 1 && !vx_number_at(frames, "unpaired") &&
        vx_number_at(log->run, "n_subsample") <= 1 && rate > 0)
        return (VxCost){ fmin(bitrate / rate, VX_MAX_LOGGED), true };
    return (VxCost){ bitrate, false };
}

const char *vx_cost_text(VxCostText *buffer, VxCost cost)
{
    const double amount = cost.is_still ? cost.bits / 8 : cost.bits;
    const bool is_large = amount >= 999500;
    const double figure = amount / (is_large ? 1e6 : 1e3);

    snprintf(buffer->text, sizeof(buffer->text), "%.*g %s%s", figure < 999.5 ? 3 : 6, figure,
             is_large ? "M" : "k", cost.is_still ? "B" : "b/s");
    return buffer->text;
}
