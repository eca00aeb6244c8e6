/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/draft.h"

#include <inttypes.h>

#include "host/command/json_file.h"
#include "host/command/part_file.h"
#include "host/command/plan_file.h"

typedef struct Draft {
    FILE *file; /* at its rows */
    json_t *head;
    json_int_t nb_distorted, nb_reference;
    int offset;
} Draft;

static int open_draft(Draft *draft, VxAttempt *attempt, int rendition, VxError *error)
{
    if (!(draft->file = fopen(vx_attempt_draft_path(attempt, rendition), "rbe")))
        return vx_fail(error, "ffmpeg has ended before the part did");
    draft->head = json_loadf(draft->file, JSON_DISABLE_EOF_CHECK, NULL);
    if (json_unpack(draft->head, "{s:i, s:{s:I, s:I}}", "offset", &draft->offset, "read",
                    "distorted", &draft->nb_distorted, "reference", &draft->nb_reference))
        return vx_fail(error, "cannot read what the filter has written");
    return 0;
}

static void close_draft(Draft *draft)
{
    if (draft->file)
        fclose(draft->file);
    json_decref(draft->head);
}

static int warn(const Draft *draft, const char *text, VxError *error)
{
    VxStrings strings = { 0 };
    const bool failed = json_array_append_new(json_object_get(draft->head, "warnings"),
                                              json_string(vx_strings_clean(&strings, text, ""))) ||
                        strings.failed;

    vx_strings_free(&strings);
    return failed ? vx_fail_memory(error) : 0;
}

/* Packets tell a plain pass only roughly what to expect: a decoder may drop some that it cannot
 * use. */
static int check_plain_length(const Draft *draft, const VxInput *input, int64_t nb_decoded,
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
    return missing > 2 && missing > expected / (has_complained ? 100 : 5)
               ? vx_fail(error, "%s", note.text)
               : warn(draft, note.text, error);
}

static int check_plain_pass(const Draft *draft, const VxAttempt *attempt, int rendition,
                            VxError *error)
{
    const VxTitle *title = attempt->task.title;
    VxError complaint;
    int ret;

    vx_process_complaint(&attempt->process, &complaint);
    if ((ret = check_plain_length(draft, &title->inputs[rendition], draft->nb_distorted,
                                  *complaint.text, error)) < 0 ||
        (ret = check_plain_length(draft, vx_title_reference(title), draft->nb_reference,
                                  *complaint.text, error)) < 0 ||
        !*complaint.text)
        return ret;
    vx_error_context(-1, &complaint, "an input may be damaged, as ffmpeg has said");
    return warn(draft, complaint.text, error);
}

static int check_length(const Draft *draft, const VxAttempt *attempt, int rendition, VxError *error)
{
    const VxPartTask *task = &attempt->task;
    const int64_t expected = task->spans[rendition].stop;

    if (!task->is_listed)
        return check_plain_pass(draft, attempt, rendition, error);
    if (draft->nb_distorted >= expected)
        return 0;
    return vx_fail(error, "ffmpeg has ended at frame %lld of %s, not at %" PRId64,
                   (long long)draft->nb_distorted, task->title->inputs[rendition].label, expected);
}

static bool describe_file(const Draft *draft, const char *role, const VxInput *input)
{
    json_t *card = json_object_get(draft->head, role);

    return !json_object_set_new(card, "file", json_string(input->file)) &&
           !json_object_set_new(card, "bitrate", json_integer(input->stream.bitrate));
}

/* Puts what only the command knows before what the filter has said. */
static int complete_head(Draft *draft, const VxTitle *title, int part, int rendition,
                         VxError *error)
{
    const VxOptions *options = title->options;
    const VxSpan *span = &title->parts[part].spans[rendition];
    json_t *labels = json_array(), *head;
    bool is_good = true;

    for (int i = 0; i < title->nb_renditions; i++)
        is_good &= !json_array_append_new(labels, json_string(title->inputs[i].label));
    head = json_pack("{s:i, s:s, s:i, s:i, s:I, s:I, s:o, s:s, s:f, s:i}", "format", VX_PART_FORMAT,
                     "title", title->key, "part", part + 1, "parts", title->nb_parts, "begin",
                     (json_int_t)span->begin, "end",
                     part + 1 < title->nb_parts ? (json_int_t)span->end : draft->nb_distorted,
                     "renditions", labels, "fail_if", options->fail_if ? options->fail_if : "",
                     "window", options->window, "log_precision", options->log_precision);
    is_good = is_good && describe_file(draft, "distorted", &title->inputs[rendition]) &&
              describe_file(draft, "reference", vx_title_reference(title)) &&
              !json_object_del(draft->head, "read") && !json_object_update(head, draft->head);
    json_decref(draft->head);
    draft->head = head;
    return is_good ? 0 : vx_fail_memory(error);
}

static bool print_part(FILE *file, const void *content)
{
    const Draft *draft = content;
    char buffer[1 << 14];
    size_t size;

    fputs("{\"" VX_PART_KEY "\": ", file);
    if (json_dumpf(draft->head, file, JSON_INDENT(2) | JSON_PRESERVE_ORDER))
        return false;
    fputs(",\n\"frames\": ", file);
    while ((size = fread(buffer, 1, sizeof(buffer), draft->file)))
        fwrite(buffer, 1, size, file);
    fputs("}\n", file);
    return !ferror(draft->file);
}

int vx_keep_drafts(VxTitle *title, int part, VxAttempt *attempt, VxError *error)
{
    Draft drafts[VX_MAX_RENDITIONS] = { 0 };
    int ret = vx_title_check_unchanged(title, error);

    for (int i = 0; i < title->nb_renditions && ret >= 0; i++)
        if ((ret = open_draft(&drafts[i], attempt, i, error)) >= 0 &&
            (ret = check_length(&drafts[i], attempt, i, error)) >= 0)
            ret = complete_head(&drafts[i], title, part, i, error);
    if (ret >= 0)
        ret = vx_plan_save(title, error);
    for (int i = 0; i < title->nb_renditions; i++) {
        const char *path = vx_title_part_path(title, i, part, &attempt->strings);

        if (ret >= 0 && (ret = vx_strings_check(&attempt->strings, error)) >= 0)
            ret = vx_save_file(path, print_part, &drafts[i], error);
        close_draft(&drafts[i]);
    }
    return ret;
}

int vx_read_offsets(VxTitle *title, VxAttempt *attempt, VxError *error)
{
    int ret = 0;

    for (int i = 0; i < title->nb_renditions && ret >= 0; i++) {
        Draft draft = { 0 };

        ret = open_draft(&draft, attempt, i, error);
        title->offsets[i] = draft.offset;
        close_draft(&draft);
    }
    return ret;
}
