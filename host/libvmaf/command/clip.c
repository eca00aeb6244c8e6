/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/command/clip.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host/libvmaf/command/y4m.h"
#include "host/score/picture.h"
#include "host/util/message.h"

const char *const vx_clip_layouts[VX_NB_CLIP_LAYOUTS] = {
    [VMAF_PIX_FMT_YUV420P] = "420", [VMAF_PIX_FMT_YUV422P] = "422", [VMAF_PIX_FMT_YUV444P] = "444"
};

int vx_clip_start(VxClip *clip, const VxClipFormat *raw, VxError *error)
{
    const VxClipFormat *format = &clip->format;
    int ret;

    clip->is_y4m = !raw;
    if (raw)
        clip->format = *raw;
    else if ((ret = vx_y4m_read_header(clip, error)) < 0)
        return ret;
    if (!format->width || format->width > VX_MAX_SIDE || !format->height ||
        format->height > VX_MAX_SIDE)
        return vx_fail(error, "cannot score %ux%u: width and height must be 1 to %d", format->width,
                       format->height, VX_MAX_SIDE);
    clip->row = malloc((size_t)format->width * (format->depth > 8 ? 2 : 1));
    return clip->row ? 0 : vx_fail_memory(error);
}

static int read_bytes(VxClip *clip, void *to, size_t size, VxError *error)
{
    const size_t count = fread(to, 1, size, clip->file), magic_length = strlen(VX_Y4M_MAGIC);
    const bool is_start = !clip->is_y4m && !clip->has_samples;

    clip->has_samples = true;
    if (is_start && count >= magic_length && !memcmp(to, VX_Y4M_MAGIC, magic_length))
        return vx_fail(error, "the file is Y4M, not raw; leave out -w, -h, -p and -b");
    if (count == size)
        return 0;
    if (ferror(clip->file))
        return vx_fail_errno(error, "cannot read");
    return vx_fail(error, "it is cut short%s",
                   clip->is_y4m ? "" : ", or -w, -h, -p or -b is wrong");
}

static void shift_row(uint16_t *to, const uint8_t *from, unsigned width, unsigned depth,
                      unsigned shift)
{
    for (size_t x = 0; x < width; x++)
        to[x] = (uint16_t)((depth > 8 ? from[2 * x] | from[2 * x + 1] << 8 : from[x]) << shift);
}

/* A plane of the picture, with no rows if the file's plane is dropped. */
typedef struct Target {
    uint8_t *data;
    ptrdiff_t stride;
    unsigned width, height, depth;
} Target;

/* In the file, a subsampled side rounds up. In the picture it rounds down. */
static int read_plane(VxClip *clip, unsigned width, unsigned height, Target target, VxError *error)
{
    const unsigned depth = clip->format.depth;
    const size_t bytes = depth > 8 ? 2 : 1, row_size = width * bytes;
    unsigned y = 0;
    int ret = 0;

    /* Without padding the rows lie as in the file, and stdio reads them past its buffer. */
    if (target.depth == depth && target.width == width && (size_t)target.stride == row_size) {
        ret = read_bytes(clip, target.data, target.height * row_size, error);
        y = target.height;
    }
    for (; y < height && ret >= 0; y++) {
        if ((ret = read_bytes(clip, clip->row, row_size, error)) < 0 || y >= target.height)
            continue;
        if (target.depth == depth)
            memcpy(target.data + y * target.stride, clip->row, target.width * bytes);
        else
            shift_row((uint16_t *)(target.data + y * target.stride), clip->row, target.width, depth,
                      target.depth - depth);
    }
    return ret;
}

static void fill_with_grey(Target target)
{
    for (unsigned y = 0; y < target.height; y++) {
        uint8_t *row = target.data + y * target.stride;

        if (target.depth == 8)
            memset(row, 128, target.width);
        for (unsigned x = 0; target.depth > 8 && x < target.width; x++)
            ((uint16_t *)row)[x] = (uint16_t)(1 << (target.depth - 1));
    }
}

static int read_planes(VxClip *clip, const VmafPicture *picture, VxError *error)
{
    const VxClipFormat *format = &clip->format;
    int ret = 0;

    for (int i = 0; i < VX_MAX_PLANES + format->has_alpha && ret >= 0; i++) {
        const int halves_width = i && format->layout != VMAF_PIX_FMT_YUV444P;
        const int halves_height = i && format->layout == VMAF_PIX_FMT_YUV420P;
        Target target = { 0 };

        if (picture && i < VX_MAX_PLANES)
            target = (Target){ picture->data[i], picture->stride[i], picture->w[i], picture->h[i],
                               picture->bpc };
        if (i && format->is_mono)
            fill_with_grey(target);
        else
            ret = read_plane(clip, (format->width + halves_width) >> halves_width,
                             (format->height + halves_height) >> halves_height, target, error);
    }
    return ret;
}

int vx_clip_read(VxClip *clip, const VmafPicture *picture, bool *has_frame, VxError *error)
{
    int ret = 0;

    *has_frame = ungetc(getc(clip->file), clip->file) != EOF;
    if (!*has_frame)
        return ferror(clip->file) ? vx_fail_errno(error, "cannot read") : 0;
    if (clip->is_y4m)
        ret = vx_y4m_read_frame_line(clip->file, error);
    if (ret >= 0)
        ret = read_planes(clip, picture, error);
    return vx_error_context(ret, error, "frame %" PRId64, clip->nb_frames++);
}

void vx_clip_free(VxClip *clip)
{
    free(clip->row);
}
