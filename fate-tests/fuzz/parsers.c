/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The parsers of models, options, packet lists and Y4M files, as one target for libFuzzer and for
 * the seeded tests.
 */

#include "fate-tests/fuzz/parsers.h"

#include <stdlib.h>
#include <string.h>

#include "host/command/score/packets.h"
#include "host/libvmaf/command/clip.h"
#include "host/util/message.h"
#include "host/score/plan.h"
#include "host/system/runtime.h"
#include "host/util/files.h"

#define MAX_Y4M_PIXELS 1000000 /* the frames of larger clips are only skipped */

FILE *open_bytes(const void *bytes, size_t size)
{
#ifdef _WIN32
    FILE *file = vx_unnamed_file(vx_temporary_root());

    if (!file || !fwrite(bytes, size, 1, file) || fseek(file, 0, SEEK_SET))
        abort();
    return file;
#else
    return fmemopen((void *)bytes, size, "r");
#endif
}

static int try_model(const char *text, size_t size, VxError *error)
{
    static const double inputs[VX_MAX_MODEL_INPUTS] = { 0.5, 30 };
    VxModel model = { 0 };
    const int ret = vx_model_parse(&model, text, size, error);

    if (ret >= 0)
        vx_model_adjust(&model, vx_model_regress(&model, inputs));
    vx_model_free(&model);
    return ret;
}

static int try_svr(const char *text, VxError *error)
{
    VxSvr svr = { 0 };
    const int ret = vx_svr_parse(&svr, text, 2, error);

    if (ret >= 0)
        vx_svr_predict(&svr, (const double[]){ 0.5, 0.25 });
    vx_svr_free(&svr);
    return ret;
}

static int try_metrics(const char *models, const char *features, VmafxDialect dialect,
                       VxError *error)
{
    const VmafxFormat format = { "yuv420p", 320, 240,
                                 8,         0,   3,
                                 1,         1,   { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } };
    const VmafxLogger keeper = vx_error_keeper(error);
    VmafxMetrics *metrics;
    VxPlan plan = { 0 };
    int ret;

    if (models && strchr(models, '/'))
        return vx_fail(error, "a path could name anything on this machine");
    if ((ret = vmafx_metrics_parse_as(&metrics, dialect, models, features, &keeper)) < 0)
        return ret;
    ret = vx_plan_init(
        &plan,
        &(VmafxScorerOptions){ .metrics = metrics, .distorted = format, .reference = format }, NULL,
        0, error);
    vx_plan_free(&plan);
    vmafx_metrics_free(&metrics);
    return ret;
}

static int try_gates(const char *text, VxError *error)
{
    const VmafxLogger keeper = vx_error_keeper(error);
    VmafxGates *gates;
    const int ret = vmafx_gates_parse(&gates, text, (const char *[]){ "360p", "a/b" }, 2, &keeper);

    vmafx_gates_free(&gates);
    return ret;
}

/* Planning and the parts rely on these properties. */
static bool is_sound(const VxStream *stream)
{
    bool is_good = stream->bitrate >= 0 && stream->nb_frames >= 0;

    for (int64_t i = 1; stream->timestamps && i < stream->nb_frames; i++)
        is_good &= stream->timestamps[i] > stream->timestamps[i - 1];
    for (int64_t i = 0; stream->timestamps && i < stream->nb_keyframes; i++) {
        const VxKeyframe *key = &stream->keyframes[i];

        is_good &= key->seek >= 0 && key->frame < stream->nb_frames &&
                   (i ? key->frame > key[-1].frame : !key->frame);
    }
    return is_good;
}

/* A list that gives no timestamps counts as refused. */
static int try_packets(char *text, VxSeeking seeking, VxError *error)
{
    VxStream stream = { .time_base_num = 1, .time_base_den = 90000, .rate = 25 };
    FILE *list = open_bytes(text, strlen(text) + 1);
    int ret = list ? vx_packets_read(&stream, list, seeking, error) : vx_fail_memory(error);

    if (ret >= 0 && !is_sound(&stream))
        abort();
    if (ret >= 0 && !stream.timestamps)
        ret = vx_fail(error, "the stream cannot be cut");
    if (list)
        fclose(list);
    free(stream.timestamps);
    free(stream.keyframes);
    free(stream.sizes);
    return ret;
}

/* The frames take turns at being read as they are, skipped, and shifted to 16 bits. */
static int read_y4m_frame(VxClip *clip, bool *has_frame, VxError *error)
{
    const VxClipFormat *format = &clip->format;
    const unsigned depth = clip->nb_frames % 3 ? 16 : format->depth;
    VmafPicture picture;
    int ret;

    if (clip->nb_frames % 3 == 1 || format->width * format->height > MAX_Y4M_PIXELS)
        return vx_clip_read(clip, NULL, has_frame, error);
    if (vmaf_picture_alloc(&picture, format->layout, depth, format->width, format->height) < 0)
        abort();
    ret = vx_clip_read(clip, &picture, has_frame, error);
    vmaf_picture_unref(&picture);
    return ret;
}

static int try_y4m(const char *data, size_t size, VxError *error)
{
    VxClip clip = { .file = size ? open_bytes(data, size) : NULL };
    int ret = clip.file ? vx_clip_start(&clip, NULL, error) : vx_fail_memory(error);

    for (bool has_frame = true; has_frame && ret >= 0;)
        ret = read_y4m_frame(&clip, &has_frame, error);
    if (ret >= 0 && ftell(clip.file) != (long)size)
        abort();
    if (clip.file)
        fclose(clip.file);
    vx_clip_free(&clip);
    return ret;
}

bool fuzz_parser(const char *input, size_t size)
{
    char *text = size ? strndup(input + 1, size - 1) : NULL;
    const VmafxDialect dialect = size % 2 ? VMAFX_DIALECT_OWN : VMAFX_DIALECT_LIBVMAF_CUDA;
    VxError error = { 0 };
    int ret;

    if (!text)
        return false;
    if (*input == '0')
        ret = try_model(input + 1, size - 1, &error);
    else if (*input == '1')
        ret = try_svr(text, &error);
    else if (*input == '2')
        ret = try_metrics(text, NULL, dialect, &error);
    else if (*input == '3')
        ret = try_metrics(NULL, text, dialect, &error);
    else if (*input == '5')
        ret = try_packets(text, (VxSeeking)(size % 3), &error);
    else if (*input == '6')
        ret = try_y4m(input + 1, size - 1, &error);
    else
        ret = try_gates(text, &error);
    free(text);
    if (ret < 0 && !*error.text)
        abort();
    return ret >= 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_parser((const char *)data, size);
    return 0;
}
