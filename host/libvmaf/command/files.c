/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/command/files.h"

#include <errno.h>
#include <string.h>

#include "host/libvmaf/command/console.h"
#include "host/system/file.h"

static const char *const roles[VX_NB_CLIPS] = { "reference", "distorted" };

static bool is_same_file(const char *a, const char *b)
{
    VxFileStatus first, second;

    return !vx_stat(a, &first) && first.type == VX_REGULAR_FILE && !vx_stat(b, &second) &&
           vx_is_same_file(&first, &second);
}

static bool refuse_file(const char *path)
{
    vx_tell("%s: %s", path, strerror(errno));
    return vx_refuse("could not open file: %s", path);
}

static bool is_input(const VxVmafOptions *options, const char *path)
{
    const VxVmafRequests *requests = &options->requests;

    for (int i = 0; i < requests->nb_models; i++)
        if (!strcmp(requests->models[i].source.key, "path") &&
            is_same_file(path, requests->models[i].source.value))
            return true;
    return is_same_file(path, options->paths[VX_REFERENCE_CLIP]) ||
           is_same_file(path, options->paths[VX_DISTORTED_CLIP]);
}

bool vx_vmaf_check_log_path(const VxVmafOptions *options)
{
    const char *path = options->log_path;
    char folder[VX_PATH_SIZE];

    if (!path)
        return true;
    if (is_input(options, path))
        return vx_refuse("the log would replace an input: %s", path);
    snprintf(folder, sizeof(folder), "%.*s.", (int)(vx_file_name(path) - path), path);
    return !vx_access(path, W_OK) || (errno == ENOENT && !vx_access(folder, W_OK)) ||
           refuse_file(path);
}

bool vx_vmaf_refuse_clip(const VxVmafOptions *options, int index, const VxError *error)
{
    vx_tell("%s: %s", options->paths[index], error->text);
    return vx_refuse("problem with %s file: %s", roles[index], options->paths[index]);
}

/* Both are opened before either is read, since one program may feed two named pipes. */
static bool open_clips(VxClip *clips, const VxVmafOptions *options)
{
    VxError error;

    for (int i = 0; i < VX_NB_CLIPS; i++)
        if (!(clips[i].file = vx_fopen(options->paths[i], "r")))
            return refuse_file(options->paths[i]);
    for (int i = 0; i < VX_NB_CLIPS; i++) {
        if (vx_clip_start(&clips[i], options->is_raw ? &options->raw : NULL, &error) < 0)
            return vx_vmaf_refuse_clip(options, i, &error);
        if (clips[i].may_be_interlaced)
            vx_tell("warning: %s may be interlaced; it is scored as progressive",
                    options->paths[i]);
    }
    return true;
}

static bool clips_match(const VxClip *clips, const VxVmafOptions *options)
{
    const VxClipFormat *a = &clips[0].format, *b = &clips[1].format;
    const bool sizes_differ = a->width != b->width || a->height != b->height;
    const bool layouts_differ = a->layout != b->layout;
    const bool depths_differ = a->depth != b->depth && !options->requests.mixes_depths;
    const int count = sizes_differ + layouts_differ + depths_differ;

    if (sizes_differ)
        vx_tell("dimensions do not match: %ux%u, %ux%u", a->width, a->height, b->width, b->height);
    if (layouts_differ)
        vx_tell("pixel formats do not match: %s, %s", vx_clip_layouts[a->layout],
                vx_clip_layouts[b->layout]);
    if (depths_differ)
        vx_tell("bitdepths do not match: %u, %u", a->depth, b->depth);
    return !count ||
           vx_refuse("videos are incompatible, %d problem%s.", count, count > 1 ? "s" : "");
}

bool vx_vmaf_open_clips(VxClip clips[VX_NB_CLIPS], const VxVmafOptions *options)
{
    return open_clips(clips, options) && clips_match(clips, options);
}

void vx_vmaf_close_clips(VxClip clips[VX_NB_CLIPS])
{
    for (int i = 0; i < VX_NB_CLIPS; i++) {
        if (clips[i].file)
            fclose(clips[i].file);
        vx_clip_free(&clips[i]);
    }
}
