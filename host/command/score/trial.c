/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/trial.h"

#include "host/command/json_file.h"
#include "host/command/score/probe.h"
#include "host/command/score/raw_part.h"
#include "host/log/alignment.h"
#include "host/log/part.h"
#include "host/system/runtime.h"

#define LEAST_FRAMES  2
#define SAMPLE_FRAMES 40 /* several cycles of a telecine */

/* A task, with room for what it points to. */
typedef struct Run {
    VxPartTask task;
    VxSpan spans[VX_MAX_INPUTS];
    VxRenditionMatch matches[VX_MAX_RENDITIONS];
    VxChild child;
} Run;

static void prepare(Run *run, const VxTitle *title, VxInputSet renditions, VxPurpose purpose)
{
    *run = (Run){ .task = {
                      .title = title,
                      .purpose = purpose,
                      .renditions = renditions,
                      .spans = run->spans,
                      .matches = run->matches,
                      .is_first = true,
                      .resources = { .gpu = -1, .nb_threads = vx_count_cores() },
                  } };
    for (int i = 0; i < title->nb_renditions; i++) {
        run->spans[i].stop = LEAST_FRAMES;
        run->matches[i].correction = title->matches[i].correction;
    }
}

/* The caller closes the child in any case. */
static int execute(Run *run, VxError *error)
{
    const int ret = vx_child_start(&run->child, &run->task, error);

    return ret < 0 ? ret : vx_child_wait(&run->child, error);
}

static int read_smaller_size(json_t *head, VxScoreSize *smaller, VxError *error)
{
    VxScoreSize other = { 0 };
    const int ret = vx_json_unpack(head, error, "{s:{s:i, s:i}, s:{s:i, s:i}}", "reference",
                                   "width", &smaller->width, "height", &smaller->height,
                                   "distorted", "width", &other.width, "height", &other.height);

    if ((int64_t)other.width * other.height < (int64_t)smaller->width * smaller->height)
        *smaller = other;
    return ret;
}

static int read_trial(VxChild *child, int rendition, VxTrial *trial, VxError *error)
{
    VxRawPart raw_part;
    int ret = vx_raw_part_open(&raw_part, child, rendition, error);

    *trial = (VxTrial){ .offset = raw_part.offset, .nb_frames = raw_part.nb_distorted };
    if (ret >= 0)
        ret = read_smaller_size(raw_part.head, &trial->smaller_size, error);
    if (ret >= 0)
        ret = vx_alignment_from_json(&trial->alignment, json_object_get(raw_part.head, "alignment"),
                                     error);
    vx_raw_part_close(&raw_part);
    return ret;
}

static int align_turn(const VxTitle *title, VxInputSet renditions, VxTrial *trials, VxError *error)
{
    Run run;
    int ret;

    prepare(&run, title, renditions, VX_TO_ALIGN);
    ret = execute(&run, error);
    for (int i = 0; i < title->nb_renditions && ret >= 0; i++)
        if (renditions >> i & 1)
            ret = read_trial(&run.child, i, &trials[i], error);
    vx_child_close(&run.child);
    return ret;
}

int vx_try_aligning(const VxTitle *title, VxInputSet renditions, VxTrial *trials, VxError *error)
{
    int ret = 0;

    while (renditions && ret >= 0) {
        const VxInputSet turn = vx_title_first_turn(title, renditions);

        ret = align_turn(title, turn, trials, error);
        renditions &= ~turn;
    }
    return ret;
}

int vx_try_correction(const VxTitle *title, int rendition, const VxCorrection *correction,
                      VxTrial *trial, VxError *error)
{
    Run run;
    int ret;

    prepare(&run, title, vx_input_bit(rendition), VX_TO_ALIGN);
    run.matches[rendition].correction = *correction;
    ret = execute(&run, error);
    if (ret >= 0)
        ret = read_trial(&run.child, rendition, trial, error);
    vx_child_close(&run.child);
    return ret;
}

/* Luma's PSNR is a sample's first metric. The mean is 0 if no frame was logged. */
static int read_mean_psnr(VxChild *child, int rendition, double *mean, VxError *error)
{
    VxRawPart raw_part;
    json_t *rows = NULL;
    int count = 0, ret = vx_raw_part_open(&raw_part, child, rendition, error);

    if (ret >= 0)
        ret = vx_raw_part_read_rows(&raw_part, &rows, error);
    *mean = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);

        if (json_integer_value(json_array_get(row, VX_ROW_USE)) & VX_ROW_IS_LOGGED) {
            *mean += json_number_value(json_array_get(row, VX_ROW_VALUES));
            count++;
        }
    }
    *mean /= vx_max(count, 1);
    json_decref(rows);
    vx_raw_part_close(&raw_part);
    return ret;
}

/*
 * The earlier trial has ended where the pictures told it enough, so the sample lies around there.
 * An enlarged encode lacks detail, and would favour the correction that blurs most.
 */
int vx_try_sample(const VxTitle *title, int rendition, const VxCorrection *correction,
                  const VxTrial *earlier, double *psnr, VxError *error)
{
    Run run;
    VxSpan *span = &run.spans[rendition];
    int ret;

    prepare(&run, title, vx_input_bit(rendition), VX_TO_SAMPLE);
    run.matches[rendition].correction = *correction;
    run.task.sample_size = earlier->smaller_size;
    span->end = span->stop = earlier->nb_frames + SAMPLE_FRAMES / 2;
    span->begin = span->end > 4 * SAMPLE_FRAMES ? span->end - 4 * SAMPLE_FRAMES : 0;
    ret = execute(&run, error);
    if (ret >= 0)
        ret = read_mean_psnr(&run.child, rendition, psnr, error);
    vx_child_close(&run.child);
    return ret;
}

int vx_try_options(const VxTitle *title, VxError *error)
{
    Run run;
    int ret = 0;

    for (VxInputSet left = vx_title_all_renditions(title); left && ret >= 0;) {
        prepare(&run, title, vx_title_first_turn(title, left), VX_TO_REHEARSE);
        ret = execute(&run, error);
        vx_child_close(&run.child);
        left &= ~run.task.renditions;
    }
    return ret;
}

/* A chain that fails here, by itself, gets the blame that a part's whole graph could not give. */
static int try_filter(const VxTitle *title, const VxInput *input, VxError *error)
{
    VxStrings arguments = { 0 };
    VxProcess process;
    int ret;

    vx_strings_add(&arguments, "%s", title->options->ffmpeg);
    vx_strings_add_words(&arguments, "-nostdin -v error -t 1");
    vx_add_input_arguments(&arguments, input);
    vx_strings_add_words(&arguments, "-map 0:V:0 -frames:v 1 -vf");
    vx_strings_add(&arguments, "%s,null", input->source.filter);
    vx_strings_add_words(&arguments, "-f null -");
    ret = vx_process_start(&process, &arguments, NULL, error);
    if (ret >= 0)
        ret = vx_process_wait(&process, "ffmpeg", error);
    vx_process_close(&process);
    vx_strings_free(&arguments);
    if (ret == VX_INTERRUPTED)
        return ret;
    return vx_error_context(ret, error, "cannot filter %s with '%s'", input->source.path,
                            input->source.filter);
}

int vx_try_filters(const VxTitle *title, VxError *error)
{
    int ret = 0;

    for (int i = 0; i <= title->nb_renditions && ret >= 0; i++)
        if (title->inputs[i].source.filter)
            ret = try_filter(title, &title->inputs[i], error);
    return ret;
}
