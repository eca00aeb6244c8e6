/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/plan_file.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/merge/part_file.h"
#include "host/log/alignment.h"
#include "host/log/destination.h"
#include "host/system/file.h"

/* These names lack .json, so that the pattern *.json matches only parts. */
#define PLAN    "plan"
#define FAILURE "uncut"

/* Jansson's formats for both packing and unpacking. */
#define PLAN_LAYOUT   "{s:s, s:s, s:i, s:o, s:o, s:o}"
#define STREAM_LAYOUT "[i, i, i, i, I, I, I, i, b, b, s, o]"
#define MATCH_LAYOUT  "[i, i, b, i, i, i, i, o]"
#define SPAN_LAYOUT   "[I, I, I, I, I]"

static const VxFileKind plan_kind = { "plan", { "{\"order\":\"*\",\"title\":\"*\",\"asked\":#," } };
static const VxFileKind note_kind = { "note", { "[\"~\"]" } };

/* A plan has a timestamp for each frame of each input. */
static const VxJsonLimits plan_limits = { "plan", .mebibytes = 2000, .nb_values = 200000000 };
static const VxJsonLimits note_limits = { "note", .mebibytes = 1, .nb_values = 1 };

typedef struct Path {
    char text[VX_PATH_SIZE];
} Path;

static Path path_of(const VxTitle *title, const char *name)
{
    Path path;

    snprintf(path.text, sizeof(path.text), "%s%s", title->folder, name);
    return path;
}

static json_t *pack_stream(const VxTitle *title, int input)
{
    const VxStream *s = &title->inputs[input].stream;
    json_t *timestamps = json_array();

    for (int64_t i = 0; title->nb_parts > 1 && i < s->nb_frames; i++)
        vx_json_append(&timestamps, json_integer(s->timestamps[i]));
    return json_pack(STREAM_LAYOUT, s->width, s->height, s->time_base_num, s->time_base_den,
                     (json_int_t)s->bitrate, (json_int_t)s->frame_size, (json_int_t)s->nb_frames,
                     (int)s->nvdec, s->may_have_fields, s->is_playlist, s->codec, timestamps);
}

static json_t *pack_match(const VxRenditionMatch *match)
{
    const VxCorrection *c = &match->correction;

    return json_pack(MATCH_LAYOUT, (int)c->deinterlacer, (int)c->parity, c->is_in_doubt,
                     c->orientation, c->slate.length, c->slate.offset, match->offset,
                     vx_alignment_to_json(&match->alignment));
}

static json_t *pack_plan(const VxTitle *title)
{
    json_t *streams = json_array(), *matches = json_array(), *spans = json_array();

    for (int i = 0; i < title->nb_renditions; i++)
        vx_json_append(&matches, pack_match(&title->matches[i]));
    for (int i = 0; i <= title->nb_renditions; i++)
        vx_json_append(&streams, pack_stream(title, i));
    for (const VxPartPlan *part = title->parts; part < title->parts + title->nb_parts; part++)
        for (const VxSpan *s = part->spans; s <= part->spans + title->nb_renditions; s++)
            vx_json_append(&spans, json_pack(SPAN_LAYOUT, (json_int_t)s->first, (json_int_t)s->stop,
                                             (json_int_t)s->begin, (json_int_t)s->end,
                                             (json_int_t)s->seek));
    return json_pack(PLAN_LAYOUT, "order", title->arguments_key, "title", title->key, "asked",
                     title->options->nb_parts, "streams", streams, "matches", matches, "spans",
                     spans);
}

typedef int PartFn(const VxTitle *title, const char *name, VxError *error);

/* Calls the function for each file that has a part's name. */
static int for_each_part(const VxTitle *title, PartFn *function, VxError *error)
{
    VxFolder *folder = vx_folder_open(title->folder);
    const char *entry;
    int ret = 0;

    if (!folder)
        return vx_fail_errno(error, "cannot read %s", title->folder);
    while (ret >= 0 && (entry = vx_folder_next(folder)))
        if (vx_is_part_name(entry))
            ret = function(title, entry, error);
    vx_folder_close(folder);
    return ret;
}

/* The count of parts is not known yet, so any part's name that has a rendition's may be needed. */
static int check_part(const VxTitle *title, const char *name, VxError *error)
{
    for (int i = 0; i < title->nb_renditions; i++) {
        const size_t length = strlen(title->inputs[i].label);

        if (!strncmp(name, title->inputs[i].label, length) && name[length] == '.')
            return vx_check_replaceable(path_of(title, name).text, &vx_part_kind, error);
    }
    return 0;
}

int vx_plan_check_folder(const VxTitle *title, VxError *error)
{
    int ret = vx_destination_check(path_of(title, PLAN).text, &plan_kind, error);

    if (ret >= 0 && title->options->slurm)
        ret = vx_check_replaceable(path_of(title, FAILURE).text, &note_kind, error);
    return ret < 0 ? ret : for_each_part(title, check_part, error);
}

static int remove_part(const VxTitle *title, const char *name, VxError *error)
{
    return vx_remove_if_of_kind(path_of(title, name).text, &vx_part_kind, error);
}

int vx_plan_remove_parts(const VxTitle *title, VxError *error)
{
    const int ret = vx_remove_if_of_kind(path_of(title, FAILURE).text, &note_kind, error);

    return ret < 0 ? ret : for_each_part(title, remove_part, error);
}

int vx_plan_save(VxTitle *title, VxError *error)
{
    json_t *plan;
    int ret;

    if (title->is_saved)
        return 0;
    if (!(plan = pack_plan(title)))
        return vx_fail_memory(error);
    ret = vx_plan_remove_parts(title, error);
    if (ret >= 0)
        ret = vx_json_save(plan, path_of(title, PLAN).text, &plan_kind, error);
    json_decref(plan);
    title->is_saved = ret >= 0;
    return ret;
}

/* The unpacking functions return false if the plan is damaged or was made for something else. */
static bool unpack_stream(VxTitle *title, int input, json_t *packed)
{
    VxStream *s = &title->inputs[input].stream;
    json_int_t bitrate, frame_size, nb_frames;
    int nvdec, may_have_fields, is_playlist;
    const char *codec;
    json_t *timestamps;

    if (json_unpack(packed, STREAM_LAYOUT, &s->width, &s->height, &s->time_base_num,
                    &s->time_base_den, &bitrate, &frame_size, &nb_frames, &nvdec, &may_have_fields,
                    &is_playlist, &codec, &timestamps))
        return false;
    s->bitrate = bitrate;
    s->frame_size = frame_size;
    s->nb_frames = nb_frames;
    s->nvdec = nvdec;
    s->may_have_fields = may_have_fields;
    s->is_playlist = is_playlist;
    snprintf(s->codec, sizeof(s->codec), "%s", codec);
    if (title->nb_parts == 1)
        return true;
    if ((size_t)nb_frames != json_array_size(timestamps) ||
        !(s->timestamps = calloc(nb_frames + 1, sizeof(*s->timestamps))))
        return false;
    for (int64_t i = 0; i < nb_frames; i++)
        s->timestamps[i] = json_integer_value(json_array_get(timestamps, i));
    return true;
}

static bool unpack_match(VxRenditionMatch *match, json_t *packed)
{
    VxCorrection *c = &match->correction;
    int deinterlacer, parity, is_in_doubt;
    json_t *alignment;
    VxError error;

    if (json_unpack(packed, MATCH_LAYOUT, &deinterlacer, &parity, &is_in_doubt, &c->orientation,
                    &c->slate.length, &c->slate.offset, &match->offset, &alignment))
        return false;
    c->deinterlacer = deinterlacer;
    c->parity = parity;
    c->is_in_doubt = is_in_doubt;
    return (unsigned)deinterlacer < VX_NB_DEINTERLACERS && (unsigned)parity < VX_NB_PARITIES &&
           (unsigned)c->orientation < VX_NB_ORIENTATIONS &&
           vx_alignment_from_json(&match->alignment, alignment, &error) >= 0;
}

static bool unpack_span(VxPartPlan *part, int input, json_t *packed)
{
    json_int_t first, stop, begin, end, seek;

    if (json_unpack(packed, SPAN_LAYOUT, &first, &stop, &begin, &end, &seek))
        return false;
    part->spans[input] = (VxSpan){ first, stop, begin, end, seek };
    return true;
}

static bool unpack_plan(VxTitle *title, json_t *plan)
{
    const int nb_inputs = title->nb_renditions + 1, wanted = title->options->nb_parts;
    json_t *streams, *matches, *spans;
    const char *arguments_key, *key;
    int asked;
    bool is_good = true;

    if (json_unpack(plan, PLAN_LAYOUT, "order", &arguments_key, "title", &key, "asked", &asked,
                    "streams", &streams, "matches", &matches, "spans", &spans) ||
        strcmp(arguments_key, title->arguments_key) != 0)
        return false;
    snprintf(title->key, sizeof(title->key), "%s", key);
    title->nb_parts = (int)(json_array_size(spans) / nb_inputs);
    if (!title->nb_parts)
        return false;
    /* --parts must be absent, be what it was, or name the count that the plan has. */
    if (wanted && wanted != asked && wanted != title->nb_parts)
        return false;
    if (!(title->parts = calloc(title->nb_parts, sizeof(*title->parts))))
        return false;
    for (int i = 0; i < nb_inputs && is_good; i++)
        is_good = unpack_stream(title, i, json_array_get(streams, i));
    for (int i = 0; i < title->nb_renditions && is_good; i++)
        is_good = unpack_match(&title->matches[i], json_array_get(matches, i));
    for (int i = 0; i < title->nb_parts * nb_inputs && is_good; i++)
        is_good =
            unpack_span(&title->parts[i / nb_inputs], i % nb_inputs, json_array_get(spans, i));
    return is_good;
}

int vx_plan_load(VxTitle *title, VxError *error)
{
    json_t *plan;
    const int ret = vx_json_load(&plan, path_of(title, PLAN).text, &plan_limits, error);

    title->is_saved = ret >= 0 && unpack_plan(title, plan);
    json_decref(plan);
    if (!title->is_saved)
        vx_title_forget_plan(title);
    return ret == -ENOENT || ret == -EINVAL ? 0 : ret;
}

int vx_plan_mark_uncuttable(const VxTitle *title, const char *reason, VxError *error)
{
    VxStrings strings = { 0 };
    json_t *note = json_pack("[s]", vx_strings_clean(&strings, reason, ""));
    const int ret = note ? vx_json_save(note, path_of(title, FAILURE).text, &note_kind, error)
                         : vx_fail_memory(error);

    json_decref(note);
    vx_strings_free(&strings);
    return ret;
}

int vx_plan_check_mark(const VxTitle *title, VxError *error)
{
    const char *reason;
    json_t *note;
    int ret = 0;

    if (vx_json_load(&note, path_of(title, FAILURE).text, &note_limits, error) >= 0 &&
        !json_unpack(note, "[s]", &reason)) {
        vx_fail(error, "%s", reason);
        ret = VX_CANNOT_CUT;
    }
    json_decref(note);
    return ret;
}
