/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/title.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/command/json_file.h"
#include "host/command/merge/part_file.h"
#include "host/command/sample/precision.h"
#include "host/command/score/filter_options.h"
#include "host/command/score/joining.h"
#include "host/command/score/outputs.h"
#include "host/command/score/variants.h"
#include "host/command/temporary.h"
#include "host/results/gates.h"
#include "host/system/file.h"
#include "host/util/sha256.h"

#define MAX_LABEL 200 /* bytes, which leaves room for the rest of a part's file name */

static bool has_raw_extension(const char *path)
{
    const char *dot = strrchr(vx_file_name(path), '.');

    return dot && (!strcasecmp(dot, ".yuv") || !strcasecmp(dot, ".raw"));
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static VxSource tidy_source(const VxSource *given)
{
    return (VxSource){ given->path,
                       unless_empty(given->size),
                       unless_empty(given->pix_fmt),
                       unless_empty(given->rate),
                       unless_empty(given->filter),
                       given->name };
}

static int add_inputs(VxTitle *title, VxError *error)
{
    const VxTitleArguments *arguments = title->arguments;
    const VxSource reference = tidy_source(&arguments->reference);
    int ret = 0;

    for (int i = 0; i < arguments->nb_renditions && ret >= 0; i++) {
        const VxSource source = tidy_source(&arguments->renditions[i]);

        ret = vx_add_renditions(title, &source, error);
    }
    return ret < 0 ? ret : vx_add_reference(title, &reference, error);
}

static int find_sequences(VxTitle *title, VxError *error)
{
    int ret = 0;

    for (int i = 0; i <= title->nb_renditions && ret >= 0; i++)
        ret = vx_sequence_find(&title->inputs[i].sequence, title->inputs[i].given_path, error);
    return ret;
}

/*
 * Files ending in .yuv or .raw are raw. If there is none, --size and the like mark any file as raw,
 * though --rate may also be meant for a sequence.
 */
static int find_raw_inputs(VxTitle *title, VxError *error)
{
    VxInput *end = title->inputs + title->nb_renditions + 1;
    bool goes_by_extension = false, has_sequence = false;

    for (VxInput *input = title->inputs; input < end; input++) {
        goes_by_extension |= has_raw_extension(input->given_path);
        has_sequence |= input->sequence.count > 0;
    }
    for (VxInput *input = title->inputs; input < end; input++) {
        const VxSource *source = &input->source;

        if (input->sequence.count || input->url)
            continue;
        if (goes_by_extension)
            input->is_raw = has_raw_extension(source->path);
        else
            input->is_raw = source->size || source->pix_fmt || (source->rate && !has_sequence);
        if (input->is_raw && !source->size)
            return vx_fail(error,
                           "%s is read as raw YUV, which needs --size, such as --size 1920x1080",
                           source->path);
    }
    return 0;
}

/*
 * The second rendition, a/720p.mp4, is named 720p, 720p.mp4, a-720p or 720p-2. A rung of a/main.mpd
 * is named 720p, main.mpd-720p, a-main-720p or 720p-2.
 */
typedef enum Naming { BY_STEM, BY_FILE, BY_FOLDER, BY_NUMBER } Naming;

static const char *make_label(VxTitle *title, int index, Naming naming)
{
    const VxInput *input = &title->inputs[index];
    const char *path = input->given_path;
    const char *start = vx_file_name(path), *dot = strrchr(start, '.');
    const char *end = dot && dot > start && naming != BY_FILE ? dot : strchr(start, 0);
    char stem[MAX_LABEL + 1];
    const char *label;

    if (input->source.name)
        return input->source.name;
    if (naming == BY_FOLDER && start > path)
        for (start--; start > path && !vx_is_separator(start[-1]);)
            start--;
    snprintf(stem, sizeof(stem), "%.*s", (int)(end - start), start);
    for (char *slash = stem; (slash = strpbrk(slash, VX_NOT_IN_NAMES));)
        *slash = '-';
    if (*stem == '.') /* a shell's * would miss its log */
        *stem = '_';
    if (input->rung && (naming == BY_FILE || naming == BY_FOLDER))
        label = vx_strings_add(&title->strings, "%s-%s", stem, input->rung);
    else
        label = input->rung ? input->rung : stem;
    if (naming == BY_NUMBER)
        label = vx_strings_add(&title->strings, "%s-%d", label, index + 1);
    return vx_strings_clean(&title->strings, label, "|");
}

/* Returns a label that two renditions have, or NULL. Some file systems ignore letter case. */
static const char *find_double_label(const VxTitle *title)
{
    for (int i = 0; i < title->nb_renditions; i++)
        for (int k = 0; k < i; k++)
            if (!strcasecmp(title->inputs[i].label, title->inputs[k].label))
                return title->inputs[i].label;
    return NULL;
}

static int check_name(VxTitle *title, const char *name, VxError *error)
{
    const char *clean = vx_strings_clean(&title->strings, name, VX_NOT_IN_NAMES "|");

    if (*name && *name != '.' && strlen(name) <= MAX_LABEL && !strcmp(name, clean))
        return 0;
    return vx_fail(error,
                   "the name '%.40s' cannot be a log's; it must be 1 to %d bytes of UTF-8, with no "
                   "%s, | or control character, and no dot at its start",
                   clean, MAX_LABEL, VX_NOT_IN_NAMES);
}

static int check_labels(VxTitle *title, VxError *error)
{
    const VxSource *reference = &vx_title_reference(title)->source;
    const char *twice = find_double_label(title);
    int ret = 0;

    if (reference->name)
        return vx_fail(error, "%s is the reference, and only a rendition can be given a name",
                       reference->path);
    for (int i = 0; i < title->nb_renditions && ret >= 0; i++)
        if (title->inputs[i].source.name)
            ret = check_name(title, title->inputs[i].source.name, error);
    if (ret < 0 || !twice)
        return ret;
    return vx_fail(error, "two renditions have the name '%s'; give each its own with --name",
                   twice);
}

/* A ladder's media playlists often have one name, so they keep their folders below the master. */
static const char *short_path(const VxInput *input)
{
    const size_t folder = vx_file_name(input->given_path) - input->given_path;
    const char *path = input->source.path;

    return strncmp(path, input->given_path, folder) != 0 ? vx_file_name(path) : path + folder;
}

/* Takes the first kind of name that tells all renditions apart. */
static void name_inputs(VxTitle *title)
{
    for (Naming naming = BY_STEM; naming <= BY_NUMBER; naming++) {
        for (int i = 0; i < title->nb_renditions; i++)
            title->inputs[i].label = make_label(title, i, naming);
        if (!find_double_label(title))
            break;
    }
    title->inputs[title->nb_renditions].label = "reference";
    for (VxInput *input = title->inputs; input <= vx_title_reference(title); input++) {
        const VxSource *source = &input->source;

        input->file = vx_strings_clean(&title->strings, short_path(input), "");
        input->chain = vx_strings_clean(&title->strings, source->filter ? source->filter : "", "");
    }
}

/* The filter may see only some of the renditions, so the gates' labels are checked here. */
static int strip_gates(VxTitle *title, VxError *error)
{
    const VmafxLogger logger = vx_error_keeper(error);
    const char *labels[VX_MAX_RENDITIONS];
    int ret;

    if (!title->options->fail_if)
        return 0;
    for (int i = 0; i < title->nb_renditions; i++)
        labels[i] = title->inputs[i].label;
    ret = vmafx_gates_parse(&title->gates, title->options->fail_if, labels, title->nb_renditions,
                            &logger);
    if (ret >= 0 && title->options->margin)
        ret = vx_check_sample_gates(title->gates, error);
    for (int i = 0; ret >= 0 && i < title->gates->count; i++)
        vx_append_item(&title->strings, &title->bare_gates,
                       vx_strings_add(&title->strings, "%s", title->gates->gates[i].text));
    return ret < 0 ? ret : vx_strings_check(&title->strings, error);
}

/* This refuses what each part's pipeline would, before any ffmpeg runs. The caller frees it. */
static int open_pipeline(VmafxPipeline **pipeline, const VxTitle *title, VxError *error)
{
    const VmafxLogger logger = vx_error_keeper(error);
    VxStrings options = { 0 };
    int ret = vmafx_pipeline_alloc(pipeline, VMAFX_DIALECT_OWN, &logger);

    vx_list_filter_options(&options, title, vx_input_bit(0), (VxSlate){ 0 }, VX_TO_SCORE);
    if (ret >= 0)
        ret = vx_strings_check(&options, error);
    for (int i = 0; i < options.count && ret >= 0; i += 2)
        ret = vmafx_pipeline_set(*pipeline, options.items[i], options.items[i + 1]);
    vx_strings_free(&options);
    return ret < 0 ? ret : vmafx_pipeline_init(*pipeline);
}

static void put_text(FILE *facts, const char *text)
{
    fputs(text ? text : "", facts);
    fputc(0, facts);
}

/* Writes what identifies a file. That includes its ctime, which unlike mtime cannot be set back. */
static int put_file(FILE *facts, const VxInput *input, const char *name, VxError *error)
{
    const VxSource *source = &input->source;
    char path[VX_PATH_SIZE];
    VxFileStatus status;

    if (vx_stat(name, &status) || vx_access(name, R_OK))
        return vx_fail_errno(error, "cannot read %s", name);
    if (status.type != VX_REGULAR_FILE || !vx_realpath(name, path))
        return vx_fail(error,
                       "%s is not a regular file; to score a pipe or a stream, use ffmpeg with the "
                       "vmafx filter",
                       name);
    put_text(facts, path);
    put_text(facts, input->label);
    put_text(facts, input->is_raw ? source->size : NULL);
    put_text(facts, input->is_raw ? source->pix_fmt : NULL);
    put_text(facts, vx_input_lacks_rate(input) ? source->rate : NULL);
    fprintf(facts, "%lld %lld.%ld %lld.%ld\n", (long long)status.size,
            (long long)status.modified.tv_sec, status.modified.tv_nsec,
            (long long)status.changed.tv_sec, status.changed.tv_nsec);
    return 0;
}

/* The folder is read again, since pictures may have been added. */
static int put_sequence(FILE *facts, const VxInput *input, VxError *error)
{
    const char *pattern = input->source.path;
    char path[VX_PATH_SIZE];
    VxSequence sequence;
    int ret = vx_sequence_find(&sequence, pattern, error);

    for (int i = 0; i < sequence.count && ret >= 0; i++) {
        vx_sequence_path(path, pattern, sequence.first + i);
        ret = vx_error_context(put_file(facts, input, path, error), error,
                               "%s has the numbers %d to %d", pattern, sequence.first,
                               sequence.first + sequence.count - 1);
    }
    return ret;
}

static int put_input(FILE *facts, const VxInput *input, VxError *error)
{
    int ret;

    if (input->source.filter)
        fprintf(facts, "filter %s%c", input->source.filter, 0);
    if (input->sequence.count)
        return put_sequence(facts, input, error);
    if (input->variant.is_rung &&
        (ret = put_file(facts, input, input->variant.playlist, error)) < 0)
        return ret;
    return put_file(facts, input, input->given_path, error);
}

/* These count only if they are set, so that a title keeps the digest that earlier parts have. */
static int put_newer_options(FILE *facts, const VxOptions *options, VxError *error)
{
    VxStrings list = { 0 };
    int ret;

    vx_list_newer_options(&list, options);
    for (int i = 0; i < list.count; i++)
        put_text(facts, list.items[i]);
    if (options->offset.seconds)
        fprintf(facts, "offset %a\n", options->offset.seconds);
    if (options->film_grain == VX_GRAIN_OFF)
        put_text(facts, "no grain");
    if (options->margin)
        fprintf(facts, "margin %a\n", options->margin);
    ret = vx_strings_check(&list, error);
    vx_strings_free(&list);
    return ret;
}

/* Writes every option that can change a log. --decoder and --backend cannot. */
static int put_options(FILE *facts, const VxTitle *title, VxError *error)
{
    const VxOptions *options = title->options;
    const char *const texts[] = { vmafx_version(),
                                  options->model,
                                  options->feature,
                                  options->fail_if,
                                  vx_pair_names[options->pair],
                                  vx_scale_names[options->scale] };
    const bool finds_offset = options->offset.frames == VX_OFFSET_AUTO;
    VmafxPipeline *pipeline;
    const int ret = open_pipeline(&pipeline, title, error);
    const char *digest;

    for (int i = 0; (digest = vmafx_pipeline_model_sha256(pipeline, i)); i++)
        put_text(facts, digest);
    vmafx_pipeline_free(&pipeline);
    for (int i = 0; i < VX_COUNT(texts); i++)
        put_text(facts, texts[i]);
    fprintf(facts, "%d %d %d %d %a\n", options->n_subsample, options->log_precision,
            finds_offset ? 0 : options->offset.frames, finds_offset, options->window);
    return ret < 0 ? ret : put_newer_options(facts, options, error);
}

static int make_key(const VxTitle *title, char key[VX_KEY_SIZE], VxError *error)
{
    VxTextStream facts;
    char *text;
    int ret = 0;

    if (!vx_text_stream_open(&facts))
        return vx_fail_text_stream(error);
    for (int i = 0; i <= title->nb_renditions && ret >= 0; i++)
        ret = put_input(facts.file, &title->inputs[i], error);
    if (ret >= 0)
        ret = put_options(facts.file, title, error);
    if (!(text = vx_text_stream_close(&facts)) && ret >= 0)
        ret = vx_fail_text_stream(error);
    if (ret >= 0)
        vx_sha256(key, text, facts.size);
    free(text);
    return ret;
}

int vx_title_open(VxTitle *title, const VxOptions *options, const VxTitleArguments *arguments,
                  VxError *error)
{
    int length = (int)strlen(arguments->out), ret;

    while (length && vx_is_separator(arguments->out[length - 1]))
        length--;
    *title = (VxTitle){ .options = options, .arguments = arguments, .lock = -1 };
    title->out = vx_strings_add(&title->strings, "%.*s/", length, arguments->out);
    title->folder = vx_strings_add(&title->strings, "%sparts/", title->out);
    if ((ret = vx_options_check_margin(options, error)) < 0 || (ret = add_inputs(title, error)) < 0)
        return ret;
    name_inputs(title);
    if ((ret = vx_strings_check(&title->strings, error)) < 0)
        return ret;
    if ((ret = find_sequences(title, error)) < 0)
        return ret;
    if ((ret = find_raw_inputs(title, error)) < 0)
        return ret;
    if ((ret = check_labels(title, error)) < 0)
        return ret;
    if ((ret = strip_gates(title, error)) < 0)
        return ret;
    return make_key(title, title->arguments_key, error);
}

int vx_title_check_unchanged(const VxTitle *title, VxError *error)
{
    char key[VX_KEY_SIZE];
    const int ret = make_key(title, key, error);

    if (ret >= 0 && strcmp(key, title->arguments_key) != 0)
        return vx_fail(error,
                       "an input or a model file changed during scoring; run the command again");
    return ret;
}

int vx_title_claim(VxTitle *title, VxError *error)
{
    const int ret = vx_make_folders(title->folder, error);

    if (ret < 0)
        return ret;
    /* Some network file systems have no locks. Parts are written atomically and checked anyway. */
    if (!vx_access(title->out, W_OK) && !vx_access(title->folder, W_OK) &&
        (title->lock = vx_lock_folder(title->folder)) >= 0)
        return vx_title_check_outputs(title, error);
    if (errno == EBUSY)
        return vx_fail(error,
                       "another vmafx is writing to %s; wait for it, or choose another --out",
                       title->out);
    return vx_fail_errno(error, "cannot write in %s", title->folder);
}

const char *vx_title_part_path(const VxTitle *title, int rendition, int part, VxStrings *list)
{
    return vx_strings_add(list, "%s" VX_PART_NAME, title->folder, title->inputs[rendition].label,
                          part + 1, title->nb_parts);
}

VxInputSet vx_title_first_turn(const VxTitle *title, VxInputSet renditions)
{
    int64_t files_left = vx_most_open_files();
    VxInputSet turn = 0;

    for (int i = 0, count = 0; i < title->nb_renditions && count < VMAFX_MAX_RENDITIONS; i++) {
        /* Renditions with different corrections each open the reference. */
        const int nb_files = title->inputs[i].nb_files + vx_title_reference(title)->nb_files;

        if (!(renditions >> i & 1))
            continue;
        if (turn && nb_files && nb_files > files_left)
            break;
        turn |= vx_input_bit(i);
        files_left -= nb_files;
        count++;
    }
    return turn;
}

void vx_stream_forget_frames(VxStream *stream)
{
    free(stream->timestamps);
    free(stream->keyframes);
    free(stream->sizes);
    stream->timestamps = NULL;
    stream->sizes = NULL;
    stream->keyframes = NULL;
    stream->nb_frames = stream->nb_keyframes = 0;
}

void vx_title_forget_plan(VxTitle *title)
{
    for (int i = 0; i <= title->nb_renditions; i++) {
        vx_stream_forget_frames(&title->inputs[i].stream);
        title->inputs[i].stream = (VxStream){ 0 };
    }
    free(title->parts);
    title->parts = NULL;
    title->nb_parts = 0;
    title->is_saved = false;
}

void vx_title_release(VxTitle *title)
{
    if (title->lock >= 0)
        close(title->lock);
    title->lock = -1;
}

void vx_title_close(VxTitle *title)
{
    vx_title_forget_plan(title);
    vx_title_release(title);
    vx_joining_close(title);
    vmafx_gates_free(&title->gates);
    for (int i = 0; i < VX_MAX_INPUTS; i++)
        free(title->inputs[i].variant.segments);
    vx_strings_free(&title->strings);
}
