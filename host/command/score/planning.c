/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/planning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/command/score/cut.h"
#include "host/command/score/pair_map.h"
#include "host/command/score/plan_file.h"
#include "host/command/score/playlist.h"
#include "host/command/score/probe.h"
#include "host/command/score/raw_part.h"
#include "host/util/cores.h"
#include "host/util/sha256.h"

/* offset=auto looks two seconds either way, at the most frames a second that it believes. */
#define FURTHEST_OFFSET 480

/* The frames up to the rendition's first pair, or at least as many. */
static int count_trial_frames(VxTitle *title, int rendition, int64_t *count, VxError *error)
{
    const double rate = vx_title_reference(title)->stream.rate;
    VxPairMap map;
    int ret;

    if (title->options->finds_offset)
        title->offsets[rendition] =
            -(int)fmin(rate ? 3 * rate + 10 : INFINITY, FURTHEST_OFFSET + 1);
    ret = vx_pair_map_make(&map, title, rendition, error);
    *count = map.end ? map.begin + 2 : title->inputs[rendition].stream.nb_frames;
    free(map.reference_of);
    return ret;
}

/* Scores the first frames. That gives the offsets, and shows a fault before a cluster gets it. */
static int make_trial(VxTitle *title, VxError *error)
{
    VxSpan spans[VX_MAX_INPUTS] = { 0 };
    const VxPartTask task = {
        .title = title,
        .spans = spans,
        .is_first = true,
        .resources = { .gpu = -1, .nb_threads = vx_count_cores() },
    };
    VxChild child = { 0 };
    int ret = 0;

    for (int i = 0; i < title->nb_renditions && ret >= 0; i++)
        ret = count_trial_frames(title, i, &spans[i].stop, error);
    if (ret >= 0 && (ret = vx_child_start(&child, &task, error)) >= 0 &&
        (ret = vx_process_wait(&child.process, "ffmpeg", error)) != VX_INTERRUPTED &&
        (ret = vx_child_result(&child, error)) >= 0)
        ret = vx_read_offsets(title, &child, error);
    vx_child_close(&child);
    return ret;
}

int vx_plan_one_pass(VxTitle *title, VxError *error)
{
    vx_say("making one pass, as the title cannot be cut safely: %s", error->text);
    return vx_leave_uncut(title, error);
}

static int cut(VxTitle *title, const VxMachine *machine, VxError *error)
{
    const VxOptions *options = title->options;
    const VxWorkers workers = machine ? vx_choose_workers(machine, title) : (VxWorkers){ 0 };
    const VxSplit split = vx_choose_split(title, machine ? &workers : NULL);
    int ret = 0;

    for (int i = 0; i < title->nb_renditions; i++)
        title->offsets[i] = options->offset;
    if (split.nb_parts == 1)
        return vx_leave_uncut(title, error);
    if (vx_check_cuttable(title, error) < 0)
        return vx_plan_one_pass(title, error);
    if (options->finds_offset || !machine)
        ret = make_trial(title, error);
    if (ret >= 0 && (ret = vx_cut(title, split, error)) >= 0 && title->nb_parts < options->nb_parts)
        vx_say("the title is too short for %d parts, so it has %d", options->nb_parts,
               title->nb_parts);
    return ret;
}

static int take_saved_plan(VxTitle *title, VxError *error)
{
    int ret = vx_plan_load(title, error);

    if (ret >= 0 && title->is_saved && (ret = vx_playlists_have_changed(title, error)) > 0) {
        vx_say("keeping no part, as files that a playlist names have changed");
        vx_title_forget_plan(title);
    }
    return vx_min(ret, 0);
}

int vx_plan_title(VxTitle *title, VxMachine *machine, VxError *error)
{
    VxProbe probe = { 0 };
    int ret = take_saved_plan(title, error);

    if (ret >= 0 && !title->is_saved)
        ret = vx_probe_start(&probe, title, machine ? VX_TRUST_MP4 : VX_TRUST_MASTERS, error);
    if (ret >= 0 && machine) /* the driver takes about as long to start as the probes do */
        ret = vx_machine_find(machine, title->options, error);
    if (ret >= 0 && title->is_saved && vx_plan_check_alive(title, error) < 0)
        ret = vx_plan_one_pass(title, error);
    else if (ret >= 0 && !title->is_saved && (ret = vx_probe_finish(&probe, title, error)) >= 0 &&
             (ret = vx_playlists_make_key(title, error)) >= 0)
        ret = cut(title, machine, error);
    vx_probe_close(&probe);
    return ret;
}

typedef struct Digests {
    char of_input[VX_MAX_INPUTS][65];
} Digests;

static Digests digest_timestamps(const VxTitle *title)
{
    Digests digests = { 0 };

    for (int i = 0; i <= title->nb_renditions; i++) {
        const VxStream *stream = &title->inputs[i].stream;

        if (stream->timestamps)
            vx_sha256(digests.of_input[i], stream->timestamps, stream->nb_frames * sizeof(int64_t));
    }
    return digests;
}

int vx_plan_again(VxTitle *title, const VxMachine *machine, VxError *error)
{
    const Digests before = digest_timestamps(title);
    VxError reason = *error;
    VxProbe probe;
    Digests after;
    int ret;

    vx_title_forget_plan(title);
    if ((ret = vx_probe_start(&probe, title, VX_TRUST_NOTHING, error)) >= 0)
        ret = vx_probe_finish(&probe, title, error);
    vx_probe_close(&probe);
    if (ret < 0)
        return ret;
    after = digest_timestamps(title);
    if (!memcmp(&before, &after, sizeof(before))) {
        *error = reason;
        return vx_plan_one_pass(title, error);
    }
    vx_say("cutting anew, as the frames are less even than a header has suggested");
    return cut(title, machine, error);
}
