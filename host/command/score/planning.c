/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/planning.h"

#include <string.h>

#include "host/command/console.h"
#include "host/command/score/cut.h"
#include "host/command/score/matching.h"
#include "host/command/score/plan_file.h"
#include "host/command/score/playlist.h"
#include "host/command/score/probe.h"
#include "host/command/score/trial.h"
#include "host/util/sha256.h"

int vx_plan_one_pass(VxTitle *title, const VxError *reason, VxError *error)
{
    vx_say("scoring in one pass, because the video cannot be cut into parts safely: %s",
           reason->text);
    return vx_leave_uncut(title, error);
}

static VxSplit choose_split(const VxTitle *title, const VxMachine *machine)
{
    const VxWorkers workers = machine ? vx_choose_workers(machine, title) : (VxWorkers){ 0 };

    return vx_choose_split(title, machine ? &workers : NULL);
}

static int cut(VxTitle *title, const VxMachine *machine, VxError *error)
{
    const VxOptions *options = title->options;
    const bool wants_parts = choose_split(title, machine).nb_parts > 1;
    VxError reason;
    const bool is_cuttable = vx_check_cuttable(title, &reason) >= 0;
    int ret = vx_match_renditions(title, wants_parts && is_cuttable, error);

    if (ret < 0)
        return ret;
    if (!wants_parts)
        return vx_leave_uncut(title, error);
    if (!is_cuttable || vx_check_matches_cuttable(title, &reason) < 0)
        return vx_plan_one_pass(title, &reason, error);
    /* A correction keeps the reference from NVDEC, which may call for another split. */
    ret = vx_cut(title, choose_split(title, machine), error);
    if (ret >= 0 && title->nb_parts < options->nb_parts)
        vx_say("the video is too short for %d parts; using %d", options->nb_parts, title->nb_parts);
    return ret;
}

static int take_saved_plan(VxTitle *title, VxError *error)
{
    bool have_changed = false;
    int ret = vx_plan_load(title, error);

    if (ret >= 0 && title->is_saved)
        ret = vx_playlists_compare(title, &have_changed, error);
    if (have_changed) {
        vx_say(
            "starting over, because a playlist's media files have changed since the earlier run");
        vx_title_forget_plan(title);
    }
    return ret;
}

static int make_new_plan(VxTitle *title, VxMachine *machine, VxError *error)
{
    VxProbe probe;
    int ret = vx_probe_start(&probe, title, VX_EVERY_INPUT,
                             machine ? VX_TRUST_MP4 : VX_TRUST_MASTERS, error);

    /* The NVIDIA driver takes about as long to start as the probes do, so the two overlap. */
    if (ret >= 0 && machine)
        ret = vx_machine_find(machine, title->options, error);
    if (ret >= 0)
        ret = vx_probe_finish(&probe, title, error);
    vx_probe_close(&probe);
    if (ret >= 0)
        ret = vx_try_filters(title, error);
    if (ret >= 0)
        ret = vx_playlists_make_key(title, error);
    if (ret >= 0)
        ret = cut(title, machine, error);
    return ret;
}

int vx_plan_title(VxTitle *title, VxMachine *machine, VxError *error)
{
    int ret = take_saved_plan(title, error);

    if (ret < 0)
        return ret;
    if (!title->is_saved)
        return make_new_plan(title, machine, error);
    if (machine && (ret = vx_machine_find(machine, title->options, error)) < 0)
        return ret;
    if (vx_plan_check_mark(title, error) == VX_CANNOT_CUT)
        return vx_plan_one_pass(title, error, error);
    return 0;
}

typedef struct Digests {
    char of_input[VX_MAX_INPUTS][VX_KEY_SIZE];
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
    const VxError reason = *error;
    VxProbe probe;
    Digests after;
    int ret;

    vx_title_forget_plan(title);
    ret = vx_probe_start(&probe, title, VX_EVERY_INPUT, VX_TRUST_NOTHING, error);
    if (ret >= 0)
        ret = vx_probe_finish(&probe, title, error);
    vx_probe_close(&probe);
    if (ret < 0)
        return ret;
    after = digest_timestamps(title);
    if (!memcmp(&before, &after, sizeof(before)))
        return vx_plan_one_pass(title, &reason, error);
    vx_say("cutting again, because an input does not have the constant frame rate that its header "
           "suggests");
    return cut(title, machine, error);
}
