/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/command/y4m.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/runtime.h"
#include "host/util/message.h"

/* Both include the line feed. */
#define MAX_HEADER     255
#define MAX_FRAME_LINE 85

/* Reads a line of at most size - 1 bytes, without its line feed. It must begin with `opening`. */
static int read_line(FILE *file, char *line, int size, const char *opening, VxError *error)
{
    size_t length;

    if (!fgets(line, size, file))
        line[0] = 0;
    if (ferror(file))
        return vx_fail_errno(error, "cannot read");
    length = strcspn(line, "\n");
    if (feof(file) && !strncmp(line, opening, vx_min((int)length, (int)strlen(opening))))
        return vx_fail(error, length ? "it is cut short" : "it is empty");
    if (strncmp(line, opening, strlen(opening)) != 0)
        return vx_fail(error, "it does not begin with '%s'", opening);
    if (!line[length])
        return vx_fail(error, "its first line is not text of at most %d bytes", size - 1);
    line[length] = 0;
    return 0;
}

/* Reads decimal digits at *text, and moves past them. */
static bool read_digits(const char **text, unsigned *value)
{
    const size_t count = strspn(*text, "0123456789");
    const unsigned long long number = count ? strtoull(*text, NULL, 10) : 0;

    *text += count;
    *value = (unsigned)number;
    return count && number <= UINT_MAX;
}

static bool parse_count(const char *text, unsigned *value)
{
    return read_digits(&text, value) && !*text;
}

static bool is_rate(const char *text)
{
    unsigned part;

    return read_digits(&text, &part) && *text == ':' && parse_count(text + 1, &part);
}

/* The siting of chroma changes no sample, so all kinds of 4:2:0 are read alike. */
static bool parse_colour(const char *text, VxClipFormat *format)
{
    static const struct {
        const char *name, *before_depth;
        enum VmafPixelFormat layout;
    } kinds[] = {
        { "420", "420p", VMAF_PIX_FMT_YUV420P },    { "420jpeg", NULL, VMAF_PIX_FMT_YUV420P },
        { "420mpeg2", NULL, VMAF_PIX_FMT_YUV420P }, { "420paldv", NULL, VMAF_PIX_FMT_YUV420P },
        { "422", "422p", VMAF_PIX_FMT_YUV422P },    { "444", "444p", VMAF_PIX_FMT_YUV444P },
        { "444alpha", NULL, VMAF_PIX_FMT_YUV444P }, { "mono", "mono", VMAF_PIX_FMT_YUV420P },
    };

    for (int i = 0; i < VX_COUNT(kinds); i++) {
        const char *prefix = kinds[i].before_depth;

        format->layout = kinds[i].layout;
        format->is_mono = !strcmp(kinds[i].name, "mono");
        format->has_alpha = !strcmp(kinds[i].name, "444alpha");
        format->depth = 8;
        if (!strcmp(text, kinds[i].name))
            return true;
        if (prefix && !strncmp(text, prefix, strlen(prefix)) &&
            parse_count(text + strlen(prefix), &format->depth))
            return format->depth > 8 && format->depth <= 16;
    }
    return false;
}

static int parse_tag(VxClip *clip, const char *tag, VxError *error)
{
    const char *value = tag + 1;

    if ((*tag == 'W' && !parse_count(value, &clip->format.width)) ||
        (*tag == 'H' && !parse_count(value, &clip->format.height)) ||
        (*tag == 'F' && !is_rate(value)))
        return vx_fail(error, "the tag '%s' is malformed", tag);
    if (*tag == 'C' && !parse_colour(value, &clip->format))
        return vx_fail(error, "the tag '%s' is not 420, 422, 444 or mono at 8 to 16 bits", tag);
    if (*tag != 'I')
        return 0;
    clip->may_be_interlaced = strcmp(value, "p") != 0;
    if (clip->may_be_interlaced && strcmp(value, "?") != 0)
        return vx_fail(error,
                       "the tag '%s' says that the video is interlaced; deinterlace it first", tag);
    return 0;
}

int vx_y4m_read_header(VxClip *clip, VxError *error)
{
    char line[MAX_HEADER + 1], *rest = line + strlen(VX_Y4M_MAGIC), missing[] = "WHF";
    int ret = read_line(clip->file, line, sizeof(line), VX_Y4M_MAGIC, error);

    if (ret == -EINVAL)
        return vx_error_context(ret, error, "not Y4M, and raw input needs -w, -h, -p and -b");
    clip->format = (VxClipFormat){ .depth = 8, .layout = VMAF_PIX_FMT_YUV420P };
    clip->may_be_interlaced = true;
    while (rest && ret >= 0) {
        const char *tag = strsep(&rest, " ");
        char *required = *tag ? strchr(missing, *tag) : NULL;

        if (required)
            memmove(required, required + 1, strlen(required));
        ret = parse_tag(clip, tag, error);
    }
    if (ret >= 0 && *missing)
        return vx_fail(error, "the Y4M header lacks the tag %c", *missing);
    return ret;
}

int vx_y4m_read_frame_line(FILE *file, VxError *error)
{
    char line[MAX_FRAME_LINE + 1];

    return read_line(file, line, sizeof(line), "FRAME", error);
}
