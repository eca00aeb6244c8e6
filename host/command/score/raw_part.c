/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/raw_part.h"

#include <inttypes.h>
#include <string.h>

#include "host/command/json_file.h"
#include "host/command/merge/part_file.h"
#include "host/command/score/chain.h"
#include "host/command/score/part_strictness.h"
#include "host/command/score/plan_file.h"
#include "host/util/files.h"

int vx_raw_part_open(VxRawPart *raw_part, VxChild *child, int rendition, VxError *error)
{
    *raw_part = (VxRawPart){ 0 };
    if (!(raw_part->file = vx_fopen(vx_child_raw_part_path(child, rendition), "r")))
        return errno == ENOENT ? vx_fail(error, "ffmpeg exited before it had finished the part")
                               : vx_fail_errno(error, "cannot read the part that the filter wrote");
    raw_part->head = json_loadf(raw_part->file, JSON_DISABLE_EOF_CHECK, NULL);
    if (json_unpack(raw_part->head, "{s:i, s:{s:I, s:I}}", "offset", &raw_part->offset, "read",
                    "distorted", &raw_part->nb_distorted, "reference", &raw_part->nb_reference))
        return vx_fail(error, "cannot read the part that the filter wrote; check that ffmpeg and "
                              "vmafx are of the same release");
    return 0;
}

int vx_raw_part_read_rows(VxRawPart *raw_part, json_t **rows, VxError *error)
{
    *rows = json_loadf(raw_part->file, 0, NULL);
    return *rows ? 0 : vx_fail(error, "cannot read the scores that the filter wrote");
}

void vx_raw_part_close(VxRawPart *raw_part)
{
    if (raw_part->file)
        fclose(raw_part->file);
    json_decref(raw_part->head);
}

static int warn(const VxRawPart *raw_part, const char *text, VxError *error)
{
    VxStrings strings = { 0 };
    json_t *codes = json_object_get(raw_part->head, "warning_codes");
    json_t *texts = json_object_get(raw_part->head, "warnings");
    const bool failed =
        (codes && json_array_append_new(codes, json_string(VX_CODE_DAMAGED))) ||
        json_array_append_new(texts, json_string(vx_strings_clean(&strings, text, ""))) ||
        strings.failed;

    vx_strings_free(&strings);
    return failed ? vx_fail_memory(error) : 0;
}

/*
 * In one pass the packet count is only a rough guide, because a decoder may drop packets that it
 * cannot use. A few missing frames are a warning. More than 1% are an error, or more than 20% if
 * ffmpeg has reported no damage.
 */
static int check_plain_length(const VxRawPart *raw_part, const VxInput *input, int64_t nb_decoded,
                              bool has_complained, VxError *error)
{
    const VxStream *stream = &input->stream;
    const int64_t expected = stream->nb_frames / (stream->may_have_fields ? 2 : 1);
    const int64_t missing = nb_decoded < 0 ? 0 : expected - nb_decoded;
    VxError note;

    if (missing <= 0)
        return 0;
    vx_fail(&note, "ffmpeg has decoded only %" PRId64 " of the %" PRId64 " frames of %s",
            nb_decoded, expected, input->file);
    if (missing > 2 && missing > expected / (has_complained ? 100 : 5))
        return vx_fail(error, "%s", note.text);
    /* In these codecs a packet may hold a frame that is only for others to refer to. */
    if (!has_complained && vx_is_among(stream->codec, "vp8 vp9 av1"))
        return 0;
    return warn(raw_part, note.text, error);
}

/* Returns -1 if the filter has not counted the frames that were decoded. */
static int64_t count_decoded(int64_t nb_filtered, const VxInput *input,
                             const VxCorrection *correction)
{
    VxError culprit;

    if (correction->deinterlacer >= VX_YADIF_BY_FIELD ||
        !vx_chain_can_be_cut(input->source.filter, &culprit))
        return -1;
    return nb_filtered;
}

static int check_plain_pass(const VxRawPart *raw_part, const VxChild *child, int rendition,
                            VxError *error)
{
    const VxTitle *title = child->task.title;
    const VxInput *distorted = &title->inputs[rendition], *reference = vx_title_reference(title);
    const VxCorrection *correction = &title->matches[rendition].correction;
    VxError complaint;
    bool has_complained;
    int ret;

    vx_process_complaint(&child->process, &complaint);
    has_complained = *complaint.text;
    ret = check_plain_length(raw_part, distorted,
                             count_decoded(raw_part->nb_distorted, distorted, &(VxCorrection){ 0 }),
                             has_complained, error);
    if (ret >= 0)
        ret = check_plain_length(raw_part, reference,
                                 count_decoded(raw_part->nb_reference, reference, correction),
                                 has_complained, error);
    if (ret < 0 || !has_complained)
        return ret;
    vx_error_context(-1, &complaint, "an input may be damaged; ffmpeg reported");
    return warn(raw_part, complaint.text, error);
}

static int check_length(const VxRawPart *raw_part, const VxChild *child, int rendition,
                        VxError *error)
{
    const VxPartTask *task = &child->task;
    const int64_t expected = task->spans[rendition].stop;

    if (!task->is_listed)
        return check_plain_pass(raw_part, child, rendition, error);
    if (raw_part->nb_distorted >= expected)
        return 0;
    return vx_fail(
        error, "ffmpeg exited at frame %lld of %s, but the part goes on to frame %" PRId64,
        (long long)raw_part->nb_distorted, task->title->inputs[rendition].label, expected);
}

/* NULL and "" set nothing. */
static bool set_text(json_t *object, const char *key, const char *text)
{
    return !text || !*text || !json_object_set_new(object, key, json_string(text));
}

static bool describe_file(const VxRawPart *raw_part, const char *role, const VxInput *input,
                          const VxOptions *options)
{
    json_t *info = json_object_get(raw_part->head, role);

    return set_text(info, "codec", input->stream.codec) && set_text(info, "file", input->file) &&
           !json_object_set_new(info, "bitrate", json_integer(input->stream.bitrate)) &&
           set_text(info, "filter", input->chain) &&
           set_text(info, "film_grain", options->film_grain == VX_GRAIN_OFF ? "off" : NULL);
}

/* With --score-rate reference a frame may be in several pairs, and each has a number. */
static json_int_t count_frames(const VxRawPart *raw_part)
{
    const json_int_t nb_pairs = json_integer_value(json_object_get(raw_part->head, "pairs"));

    return nb_pairs > raw_part->nb_distorted ? nb_pairs : raw_part->nb_distorted;
}

/* Adds the keys that only the command knows, such as the part's number, before the filter's. */
static int complete_head(VxRawPart *raw_part, const VxTitle *title, int part, int rendition,
                         VxError *error)
{
    const VxOptions *options = title->options;
    const VxSpan *span = &title->parts[part].spans[rendition];
    const bool has_planned_end = part + 1 < title->nb_parts || title->parts[part].stretches;
    json_t *labels = json_array(), *head;
    bool is_good = true;

    for (int i = 0; i < title->nb_renditions; i++)
        is_good &= !json_array_append_new(labels, json_string(title->inputs[i].label));
    head = json_pack("{s:i, s:s, s:i, s:i, s:I, s:I, s:o, s:s, s:f, s:i}", "format", VX_PART_FORMAT,
                     "title", title->key, "part", part + 1, "parts", title->nb_parts, "begin",
                     (json_int_t)span->begin, "end",
                     has_planned_end ? (json_int_t)span->end : count_frames(raw_part), "renditions",
                     labels, "fail_if", options->fail_if ? options->fail_if : "", "window",
                     options->window, "log_precision", options->log_precision);
    is_good = is_good && vx_put_strictness(head, options) &&
              describe_file(raw_part, "distorted", &title->inputs[rendition], options) &&
              describe_file(raw_part, "reference", vx_title_reference(title), options) &&
              !json_object_del(raw_part->head, "read") && !json_object_update(head, raw_part->head);
    json_decref(raw_part->head);
    raw_part->head = head;
    return is_good ? 0 : vx_fail_memory(error);
}

static bool print_part(FILE *file, const void *content)
{
    const VxRawPart *raw_part = content;

    fputs("{\"" VX_PART_KEY "\": ", file);
    if (json_dumpf(raw_part->head, file, JSON_INDENT(2) | JSON_PRESERVE_ORDER))
        return false;
    fputs(",\n\"frames\": ", file);
    if (!vx_copy_rest(file, raw_part->file))
        return false;
    fputs("}\n", file);
    return true;
}

int vx_keep_raw_parts(VxTitle *title, int part, VxChild *child, VxError *error)
{
    VxRawPart raw_parts[VX_MAX_RENDITIONS] = { 0 };
    int ret = vx_title_check_unchanged(title, error);

    for (int i = 0; i < title->nb_renditions && ret >= 0; i++) {
        if (!(child->task.renditions >> i & 1))
            continue;
        ret = vx_raw_part_open(&raw_parts[i], child, i, error);
        if (ret >= 0)
            ret = check_length(&raw_parts[i], child, i, error);
        if (ret >= 0)
            ret = vx_correction_describe(&title->matches[i].correction, raw_parts[i].head, error);
        if (ret >= 0)
            ret = complete_head(&raw_parts[i], title, part, i, error);
    }
    if (ret >= 0)
        ret = vx_plan_save(title, error);
    for (int i = 0; i < title->nb_renditions; i++) {
        const char *path = vx_title_part_path(title, i, part, &child->strings);

        if (ret >= 0)
            ret = vx_strings_check(&child->strings, error);
        if (ret >= 0 && raw_parts[i].file)
            ret = vx_save_file(path, &vx_part_kind, print_part, &raw_parts[i], error);
        vx_raw_part_close(&raw_parts[i]);
    }
    return ret;
}

static bool has_warning(const VxRawPart *raw_part, const char *wanted)
{
    const json_t *codes = json_object_get(raw_part->head, "warning_codes");

    for (size_t i = 0; i < json_array_size(codes); i++) {
        const char *code = json_string_value(json_array_get(codes, i));

        if (code && !strcmp(code, wanted))
            return true;
    }
    return false;
}

int vx_check_grain(VxChild *child, VxError *error)
{
    const VxPartTask *task = &child->task;
    int ret = 0;

    for (int i = 0; task->resources.nvdec_inputs && i < task->title->nb_renditions && ret >= 0;
         i++) {
        VxRawPart raw_part;

        if (!(task->renditions >> i & 1))
            continue;
        ret = vx_raw_part_open(&raw_part, child, i, error);
        if (ret >= 0 && has_warning(&raw_part, VX_CODE_FILM_GRAIN))
            ret = vx_fail(error, "it leaves out the film grain of H.264 and HEVC");
        vx_raw_part_close(&raw_part);
    }
    return ret;
}
