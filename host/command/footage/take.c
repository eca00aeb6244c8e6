/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/footage/take.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/align/course.h"
#include "host/command/footage/images.h"
#include "host/command/logs/metric.h"
#include "host/command/score/raw_part.h"
#include "host/log/alignment.h"

#define COST_OF_START 20  /* frames that ffmpeg decodes in the time that it takes to start */
#define COST_OF_NVDEC 2e8 /* pixels that it decodes in the time that NVDEC adds to that */

/* Returns how many frames ffmpeg decodes on the way to the shot, in the input that needs more. */
static int64_t count_way(const VxShot *shot)
{
    const VxCue encode = vx_shot_cue(shot, VX_DISTORTED),
                reference = vx_shot_cue(shot, VX_REFERENCE);

    return vx_max64(encode.decoded - encode.keyframe, reference.decoded - reference.keyframe);
}

/* Decoding goes on from the earlier shot, unless seeking would decode fewer pixels. */
static bool follows(const VxShot *shot, const VxShot *earlier)
{
    double saving = 0;

    for (int side = 0; side < VX_NB_INPUTS; side++) {
        const VxStream *stream = &vx_shot_input(shot, side)->stream;
        const int64_t skipped =
            vx_shot_cue(shot, side).keyframe - vx_shot_cue(earlier, side).decoded;

        if (shot->frames[side] <= earlier->frames[side])
            return false;
        saving += (double)(skipped - COST_OF_START) * stream->width * stream->height;
    }
    return saving <= 0 && shot->seeks == earlier->seeks && shot->part == earlier->part &&
           count_way(shot) <= VX_MOST_DECODED_IN_VAIN;
}

int vx_plan_takes(VxTake *takes, VxShot *shots, int nb_shots)
{
    int count = 0;

    for (int i = 0; i < nb_shots; i++) {
        if (!i || !follows(&shots[i], &shots[i - 1]))
            takes[count++] = (VxTake){ .shots = &shots[i] };
        takes[count - 1].count++;
    }
    return count;
}

bool vx_take_suits_nvdec(const VxTake *take)
{
    double pixels = 0;

    for (int side = 0; side < VX_NB_INPUTS; side++) {
        const VxStream *stream = &vx_shot_input(take->shots, side)->stream;
        const int64_t count = vx_shot_cue(&take->shots[take->count - 1], side).decoded -
                              vx_shot_cue(take->shots, side).keyframe;

        if (stream->nvdec != VX_NOT_FOR_NVDEC)
            pixels += (double)count * stream->width * stream->height;
    }
    return pixels > COST_OF_NVDEC;
}

/* The trim ends the decoding after the last frame that is picked. */
static const char *pick_frames(const VxTake *take, int side, VxStrings *strings)
{
    const int64_t nb_before = vx_shot_cue(take->shots, side).nb_before;
    const char *picks = "0";
    int64_t last = 0;

    for (int i = 0; i < take->count; i++) {
        last = take->shots[i].frames[side] - nb_before;
        picks = vx_strings_add(strings, "%s+eq(n,%" PRId64 ")", picks, last);
    }
    picks = vx_strings_add(strings, "trim=end_frame=%" PRId64 ",select='%s'", last + 1, picks);
    return vx_shot_chain(take->shots, side, picks, strings);
}

/* A task, with room for what it points to. */
typedef struct Run {
    VxPartTask task;
    VxSpan spans[VX_MAX_INPUTS];
    VxRenditionMatch matches[VX_MAX_RENDITIONS];
    VxStrings strings;
    VxChild child;
} Run;

/* The filter gets the crop and the colours that the part has used, and measures nothing. */
static int prepare(Run *run, const VxTake *take, VxResources resources, VxError *error)
{
    const VxShot *shot = take->shots;
    VxAlignment *alignment = &run->matches[shot->rendition].alignment;
    const int ret =
        vx_alignment_from_json(alignment, json_object_get(shot->part->head, "alignment"), error);

    alignment->is_fit_known = true;
    alignment->nb_courses = 0;
    run->spans[shot->rendition] = vx_shot_cue(shot, VX_DISTORTED).span;
    run->spans[shot->title->nb_renditions] = vx_shot_cue(shot, VX_REFERENCE).span;
    run->task = (VxPartTask){
        .title = shot->title,
        .purpose = VX_TO_SHOW,
        .renditions = vx_input_bit(shot->rendition),
        .spans = run->spans,
        .matches = run->matches,
        .is_first = true,
        .is_last = true,
        .resources = resources,
        .distorted_chain = pick_frames(take, VX_DISTORTED, &run->strings),
        .reference_chain = pick_frames(take, VX_REFERENCE, &run->strings),
        .keeps_timestamps = shot->seeks,
    };
    return ret < 0 ? ret : vx_strings_check(&run->strings, error);
}

/* A model's score rests on motion, which needs the frames around the pair. */
static bool has_logged_scores(const VxShot *shot, const json_t *row)
{
    const VxResults *results = &shot->part->description;

    for (int i = 0; i < results->nb_metrics; i++) {
        const VmafxMetric *metric = &results->metrics[i];
        const double logged = shot->row[VX_ROW_VALUES + i];

        if ((metric->kind == VMAFX_METRIC_FEATURE || metric->kind == VMAFX_METRIC_MODEL_INPUT) &&
            !vx_is_temporal(metric->name) && isfinite(logged) &&
            logged != json_number_value(json_array_get(row, VX_ROW_VALUES + i)))
            return false;
    }
    return row;
}

static void excuse(VxShot *shot, const char *reason)
{
    free(shot->footage->excuse);
    shot->footage->excuse = reason ? strdup(reason) : NULL;
}

static void develop(VxShot *shot, Run *run, int pair, size_t room)
{
    const char *task = vx_task_path(&run->strings, run->child.folder, run->task.renditions);
    VxError error;
    const int ret = vx_make_images(shot->footage, vx_pair_file_path(task, pair).text,
                                   shot->title->options->ffmpeg, room, &error);

    shot->is_confirmed = true;
    excuse(shot, ret < 0 ? error.text : NULL);
}

static int decode(Run *run, const VxTake *take, VxResources resources, json_t **rows,
                  VxError *error)
{
    const int64_t way = count_way(take->shots);
    VxRawPart raw_part = { 0 };
    int ret = vx_pause(0, error);

    if (ret >= 0 && way > VX_MOST_DECODED_IN_VAIN)
        ret = vx_fail(error, "ffmpeg would have to decode %" PRId64 " frames to reach it", way);
    if (ret >= 0)
        ret = prepare(run, take, resources, error);
    if (ret >= 0)
        ret = vx_child_start(&run->child, &run->task, error);
    if (ret >= 0)
        ret = vx_child_wait(&run->child, error);
    if (ret >= 0)
        ret = vx_raw_part_open(&raw_part, &run->child, take->shots->rendition, error);
    if (ret >= 0)
        ret = vx_raw_part_read_rows(&raw_part, rows, error);
    vx_raw_part_close(&raw_part);
    return ret;
}

static void attempt(const VxTake *take, VxTakeLimits limits)
{
    Run run = { 0 };
    json_t *rows = NULL;
    VxError error;

    if (decode(&run, take, limits.resources, &rows, &error) >= 0)
        vx_fail(&error, "decoded again, it does not give the scores that were logged");
    for (int i = 0; i < take->count; i++) {
        if (has_logged_scores(&take->shots[i], json_array_get(rows, i)))
            develop(&take->shots[i], &run, i, limits.room);
        else if (!take->shots[i].footage->excuse)
            excuse(&take->shots[i], error.text);
    }
    json_decref(rows);
    vx_child_close(&run.child);
    vx_strings_free(&run.strings);
}

/* The shot keeps its aim unless the other one succeeds. */
static void attempt_otherwise(VxShot *shot, bool (*aim)(VxShot *), VxTakeLimits limits)
{
    VxShot other = *shot;

    if (!shot->is_confirmed && aim(&other))
        attempt(&(VxTake){ &other, 1 }, limits);
    if (other.is_confirmed)
        *shot = other;
}

/* Where NVDEC has failed, or counting has led from one shot to the next, each is tried alone. */
void vx_take_shoot(const VxTake *take, VxTakeLimits limits)
{
    const bool uses_nvdec = limits.resources.nvdec_inputs && vx_take_suits_nvdec(take);
    VxTakeLimits software = limits;

    software.resources = (VxResources){ .gpu = -1, .nb_threads = limits.resources.nb_threads };
    attempt(take, uses_nvdec ? limits : software);
    for (VxShot *shot = take->shots; shot < take->shots + take->count; shot++) {
        if (!shot->is_confirmed && (uses_nvdec || (shot > take->shots && shot->seeks)))
            attempt(&(VxTake){ shot, 1 }, software);
        attempt_otherwise(shot, vx_shot_aim_later, software);
        attempt_otherwise(shot, vx_shot_aim_from_start, software);
    }
}
