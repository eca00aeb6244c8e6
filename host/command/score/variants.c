/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/variants.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/command/json_file.h"
#include "host/command/package/container.h"
#include "host/command/score/joining.h"
#include "host/command/score/probe.h"

/* The inputs that one of the user's files has become. */
typedef struct Inputs {
    VxInput *first;
    int count;
    bool is_reference;
} Inputs;

/* Messages name a rung by its media playlist, or by the MPD and its Representation's id. */
static const char *name_variant(VxStrings *strings, const VxVariant *variant)
{
    if (!variant->id)
        return variant->playlist;
    return vx_strings_add(strings, "%s#%s", variant->playlist,
                          vx_strings_clean(strings, variant->id, VX_NOT_IN_NAMES));
}

static void take_description(VxVariant *variant, const json_t *video)
{
    const char *codec = json_string_value(json_object_get(video, "codec_name"));

    if (!variant->height)
        variant->height = (int)json_integer_value(json_object_get(video, "height"));
    if (!*variant->codec && codec)
        snprintf(variant->codec, sizeof(variant->codec), "%s", codec);
}

/* Asks ffprobe for what the package does not state. Both stay unset if there is no video. */
static int describe(VxTitle *title, VxInput *input, VxError *error)
{
    VxVariant *variant = &input->variant;
    VxProcess process = { 0 };
    int ret = 0;

    /* A broken segment gets a better message here than from ffprobe. */
    for (int i = 0; i < vx_min(variant->nb_segments, 2) && ret >= 0; i++)
        ret = vx_container_check_segment(&variant->segments[i], error);
    if (ret >= 0)
        ret = vx_probe_ask(&process, title, (int)(input - title->inputs),
                           "-of json -show_entries stream=codec_name,height", error);
    if (ret >= 0)
        ret = vx_process_wait(&process, "ffprobe", error);
    if (ret >= 0) {
        json_t *answer = json_loadf(process.output, 0, NULL);

        take_description(variant, json_array_get(json_object_get(answer, "streams"), 0));
        json_decref(answer);
    }
    vx_process_close(&process);
    return vx_blame_input(ret, input, error);
}

/* The input takes over the variant's segments. */
static int add_variant(VxTitle *title, Inputs *inputs, const VxSource *source, VxVariant *variant,
                       VxError *error)
{
    VxInput *input = inputs->first + inputs->count;
    int ret;

    *input = (VxInput){ .source = *source, .given_path = source->path, .variant = *variant };
    input->source.path = name_variant(&title->strings, variant);
    variant->segments = NULL;
    ret = vx_join_segments(title, input, error);
    if (ret >= 0 && variant->is_rung && (!variant->height || !*variant->codec))
        ret = describe(title, input, error);
    if (ret < 0)
        return ret;
    if (!variant->is_rung || input->variant.height || *input->variant.codec) {
        inputs->count++;
        return 0;
    }
    vx_say("leaving out %s, which has no video", input->source.path);
    free(input->variant.segments);
    *input = (VxInput){ 0 };
    return 0;
}

/* Names a rung 720p, or among others of that height 720p-hevc, 720p-3000k or 720p-hevc-3000k. */
static const char *name_rung(VxStrings *strings, const Inputs *inputs, const VxVariant *rung)
{
    const char *name = vx_strings_add(strings, "%dp", rung->height);
    const int64_t kilobits = (rung->bandwidth + 500) / 1000;
    bool needs_codec = false, needs_bitrate = false;
    int nb_twins = 0;

    for (int i = 0; i < inputs->count; i++) {
        const VxVariant *other = &inputs->first[i].variant;
        const bool has_same_codec = !strcmp(other->codec, rung->codec);

        if (other == rung || other->height != rung->height)
            continue;
        needs_codec |= !has_same_codec;
        needs_bitrate |= has_same_codec && kilobits;
        nb_twins += other < rung && has_same_codec && (other->bandwidth + 500) / 1000 == kilobits;
    }
    if (needs_codec)
        name = vx_strings_add(strings, "%s-%s", name, rung->codec);
    if (needs_bitrate)
        name = vx_strings_add(strings, "%s-%lldk", name, (long long)kilobits);
    return nb_twins ? vx_strings_add(strings, "%s-%d", name, nb_twins + 1) : name;
}

/* The user's name for a ladder goes before that of each rung. */
static void name_rungs(VxStrings *strings, const Inputs *inputs)
{
    for (VxInput *input = inputs->first; input < inputs->first + inputs->count; input++) {
        if (!input->variant.is_rung)
            continue;
        input->rung = name_rung(strings, inputs, &input->variant);
        if (input->source.name && *input->source.name && inputs->count > 1)
            input->source.name = vx_strings_add(strings, "%s-%s", input->source.name, input->rung);
    }
}

static int check_room(const VxTitle *title, const Inputs *inputs, const char *path, int count,
                      VxError *error)
{
    if (inputs->is_reference && count > 1)
        return vx_fail(error,
                       "%s has %d variants, but the reference must be one video; name a file or a "
                       "media playlist",
                       path, count);
    if (!inputs->is_reference && title->nb_renditions + count > VX_MAX_RENDITIONS)
        return vx_fail(error, "with %s the title has %d renditions, and the most is %d", path,
                       title->nb_renditions + count, VX_MAX_RENDITIONS);
    return 0;
}

static int add_package(VxTitle *title, Inputs *inputs, const VxSource *source, VxError *error)
{
    VxPackage package;
    int ret = vx_package_read(&package, source->path, &title->strings, error);

    if (ret >= 0)
        ret = check_room(title, inputs, source->path, package.nb_variants, error);
    for (int i = 0; i < package.nb_variants && ret >= 0; i++)
        ret = add_variant(title, inputs, source, &package.variants[i], error);
    vx_package_free(&package);
    if (ret < 0)
        return ret;
    name_rungs(&title->strings, inputs);
    return inputs->count ? 0 : vx_fail(error, "%s: it lists no video", source->path);
}

static int add_inputs(VxTitle *title, Inputs *inputs, const VxSource *source, VxError *error)
{
    int ret;

    if (vx_is_package(source->path))
        return add_package(title, inputs, source, error);
    if ((ret = check_room(title, inputs, source->path, 1, error)) < 0)
        return ret;
    inputs->first[inputs->count++] = (VxInput){ .source = *source, .given_path = source->path };
    return 0;
}

int vx_add_renditions(VxTitle *title, const VxSource *source, VxError *error)
{
    Inputs inputs = { .first = &title->inputs[title->nb_renditions] };
    const int ret = add_inputs(title, &inputs, source, error);

    title->nb_renditions += inputs.count;
    return ret;
}

int vx_add_reference(VxTitle *title, const VxSource *source, VxError *error)
{
    Inputs inputs = { .first = &title->inputs[title->nb_renditions], .is_reference = true };

    return add_inputs(title, &inputs, source, error);
}
