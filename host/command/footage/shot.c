/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/footage/shot.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "host/command/score/chain.h"
#include "host/command/score/cut.h"
#include "host/command/score/probe.h"
#include "host/command/score/task.h"
#include "host/system/program.h"

#define LEAD_CYCLES 2 /* that a chain gets first, since a deinterlacer reads earlier frames */

#define SAFE_IN_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_"

/* So many frames go into a chain, and so many come out of them. */
typedef struct Cycle {
    int in, out;
} Cycle;

const VxInput *vx_shot_input(const VxShot *shot, int side)
{
    return side == VX_REFERENCE ? vx_title_reference(shot->title)
                                : &shot->title->inputs[shot->rendition];
}

static const VxCorrection *correction_of(const VxShot *shot, int side)
{
    static const VxCorrection none;

    return side == VX_REFERENCE ? &shot->title->matches[shot->rendition].correction : &none;
}

static Cycle cycle_of(const VxCorrection *correction)
{
    if (correction->deinterlacer >= VX_INVERSE_TELECINE)
        return (Cycle){ 5, 4 };
    return (Cycle){ 1, correction->deinterlacer >= VX_YADIF_BY_FIELD ? 2 : 1 };
}

static int64_t find_decoded(const VxShot *shot, int side)
{
    const Cycle cycle = cycle_of(correction_of(shot, side));

    return shot->frames[side] * cycle.in / cycle.out;
}

static bool can_seek(const VxShot *shot, int side)
{
    const VxInput *input = vx_shot_input(shot, side);
    VxError culprit;

    return input->stream.timestamps && input->stream.keyframes &&
           find_decoded(shot, side) < input->stream.nb_frames &&
           vx_chain_can_be_cut(input->source.filter, &culprit);
}

static bool holds_frames(const VxShot *shot)
{
    return shot->title->options->score_rate == VX_RATE_OF_REFERENCE;
}

/*
 * Returns the last listed frame that has begun at this time. A log's number would miss it if the
 * list has frames that are never shown, or if the encode's frames were held.
 */
static int64_t find_listed(const VxStream *stream, double time)
{
    const double rounding = 1e-5;
    const double ticks = (time + rounding) * stream->time_base_den / stream->time_base_num;
    int64_t low = 0, high = stream->nb_frames;

    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;

        if ((double)stream->timestamps[middle] - (double)*stream->timestamps <= ticks)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void vx_shot_aim(VxShot *shot, const VxCoding *coding)
{
    const VxInput *encode = vx_shot_input(shot, VX_DISTORTED);
    const double time = shot->row[VX_ROW_TIME];
    int64_t listed = (int64_t)shot->row[VX_ROW_FRAME];
    VxError culprit;

    shot->frames[VX_REFERENCE] = (int64_t)shot->row[VX_ROW_REFERENCE_FRAME];
    if (encode->stream.timestamps && vx_chain_can_be_cut(encode->source.filter, &culprit))
        listed = find_listed(&encode->stream, time);
    else if (holds_frames(shot))
        listed = (int64_t)(time * encode->stream.rate + 0.01);
    for (size_t i = 0; i < VX_COUNT(shot->coded) && listed + i < coding->count; i++)
        shot->coded[i] = coding->frames[listed + i];
    shot->footage->mean_size = coding->mean_size;

    shot->frames[VX_DISTORTED] = listed;
    shot->seeks = true;
    if (!can_seek(shot, VX_DISTORTED) || !can_seek(shot, VX_REFERENCE))
        vx_shot_aim_from_start(shot);
}

/* A held frame has the reference's time, which may lie just before its own. */
bool vx_shot_aim_later(VxShot *shot)
{
    shot->frames[VX_DISTORTED]++;
    shot->coded[0] = shot->coded[1];
    return holds_frames(shot) && (!shot->seeks || can_seek(shot, VX_DISTORTED));
}

bool vx_shot_aim_from_start(VxShot *shot)
{
    const bool was_seeking = shot->seeks;

    shot->seeks = false;
    if (!holds_frames(shot))
        shot->frames[VX_DISTORTED] = (int64_t)shot->row[VX_ROW_FRAME];
    return was_seeking;
}

VxCue vx_shot_cue(const VxShot *shot, int side)
{
    const VxInput *input = vx_shot_input(shot, side);
    const VxCorrection *correction = correction_of(shot, side);
    const Cycle cycle = cycle_of(correction);
    const int lead = input->source.filter || correction->deinterlacer ? LEAD_CYCLES : 0;
    const int64_t nb_cycles = shot->frames[side] / cycle.out - lead;
    VxCue cue = { .decoded = find_decoded(shot, side) };

    if (!shot->seeks || nb_cycles <= 0)
        return cue;
    vx_span_start_at(&cue.span, &input->stream, nb_cycles * cycle.in);
    cue.keyframe = vx_keyframe_before(&input->stream, cue.span.first)->frame;
    cue.nb_before = nb_cycles * cycle.out;
    return cue;
}

const char *vx_shot_chain(const VxShot *shot, int side, const char *ending, VxStrings *strings)
{
    const VxInput *input = vx_shot_input(shot, side);
    const int64_t first = vx_shot_cue(shot, side).span.first;
    const char *start = NULL;

    if (first)
        start = vx_strings_add(strings, "trim=start_pts=%" PRId64, input->stream.timestamps[first]);
    start = vx_chain_join(
        start, vx_correction_chain(correction_of(shot, side), input->source.filter, strings),
        strings);
    return vx_chain_join(start, ending, strings);
}

static const char *quote(const char *word, VxStrings *strings)
{
    const char *quoted = "";

    if (*word && !word[strspn(word, SAFE_IN_SHELL)])
        return word;
    for (const char *mark; (mark = strchr(word, '\'')); word = mark + 1)
        quoted = vx_strings_add(strings, "%s%.*s" VX_QUOTED_APOSTROPHE, quoted, (int)(mark - word),
                                word);
    return vx_strings_add(strings, "'%s%s'", quoted, word);
}

/* The list that joins a package's segments is temporary, so FFmpeg's own demuxer reads those. */
static void add_source(VxStrings *words, const VxInput *input, const VxSpan *span)
{
    if (span->first)
        vx_strings_add_words(words, "-copyts");
    vx_add_seek_arguments(words, input, span);
    if (input->url) {
        vx_strings_add_words(words, "-i");
        vx_strings_add(words, "file:%s", input->variant.playlist);
    } else {
        vx_add_input_arguments(words, input);
    }
    vx_strings_add_words(words, "-map");
    if (input->variant.id)
        vx_strings_add(words, "0:V:m:id:%s", input->variant.id);
    else
        vx_strings_add_words(words, "0:V:0");
}

static void add_command(const VxShot *shot, int side)
{
    const VxCue cue = vx_shot_cue(shot, side);
    const int64_t count = shot->frames[side] - cue.nb_before;
    VxStrings words = { 0 }, strings = { 0 };
    const char *chain, *command = "ffmpeg";

    chain = count ? vx_strings_add(&strings, "trim=start_frame=%" PRId64, count) : NULL;
    add_source(&words, vx_shot_input(shot, side), &cue.span);
    if ((chain = vx_shot_chain(shot, side, chain, &strings))) {
        vx_strings_add_words(&words, "-vf");
        vx_strings_add(&words, "%s", chain);
    }
    vx_strings_add_words(&words, "-frames:v 1 -update 1");
    vx_strings_add(&words, "%s-%" PRId64 ".png", side == VX_REFERENCE ? "reference" : "encode",
                   shot->frames[side]);
    for (int i = 0; i < words.count; i++)
        command = vx_strings_add(&strings, "%s %s", command, quote(words.items[i], &strings));
    if (!words.failed && !strings.failed)
        vx_strings_add(&shot->footage->commands, "%s", command);
    vx_strings_free(&words);
    vx_strings_free(&strings);
}

/* Parts have checked the lists of timestamps, and one pass has not. */
void vx_shot_describe(const VxShot *shot)
{
    if (holds_frames(shot) && !shot->is_confirmed) /* the encode's frame is only a guess */
        return;
    shot->footage->size = shot->coded->size;
    shot->footage->is_keyframe = shot->coded->is_key;
    for (int side = 0; side < VX_NB_INPUTS; side++) {
        VxShot told = *shot;

        if (vx_shot_input(shot, side)->url || (!shot->is_confirmed && shot->title->nb_parts == 1))
            vx_shot_aim_from_start(&told);
        add_command(&told, side);
    }
}
