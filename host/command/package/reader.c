/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/package/reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"
#include "host/util/json_text.h"

#define MAX_MEBIBYTES 4      /* libxml2's tree can take 50 times the size of an MPD */
#define MAX_SEGMENTS  500000 /* of a package; three hours in 63 variants have 340,000 of 2 s */

#define SCHEME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."

#define AUDIO_AND_TEXT                                                                             \
    "ac-3 ac-4 alac dtsc dtse dtsh dtsx ec-3 flac iamf mha1 mhm1 mp3 mp4a opus stpp vorbis wvtt"

static const struct {
    const char *name, *tags;
} video_codecs[] = {
    { "h264", "avc1 avc3 dva1 dvav" },
    { "hevc", "hvc1 hev1 dvh1 dvhe" },
    { "vvc", "vvc1 vvi1" },
    { "av1", "av01 dav1" },
    { "vp8", "vp8 vp08" },
    { "vp9", "vp9 vp09" },
};

int vx_read_playlist_text(char **text, size_t *size, const char *path, VxError *error)
{
    VxFileStatus status;
    FILE *file;
    int ret = 0;

    *text = NULL;
    if (vx_stat(path, &status))
        return vx_fail_errno(error, "cannot read it");
    if (status.type != VX_REGULAR_FILE)
        return vx_fail(error, "it is not a regular file");
    if (status.size > MAX_MEBIBYTES << 20)
        return vx_fail(error, "it has %lld bytes, and a playlist or an MPD may have %d MiB",
                       (long long)status.size, MAX_MEBIBYTES);
    if (!(*text = calloc(status.size + 1, 1)))
        return vx_fail_memory(error);
    if (!(file = vx_fopen(path, "r")))
        return vx_fail_errno(error, "cannot read it");
    *size = fread(*text, 1, status.size, file);
    if (ferror(file))
        ret = vx_fail_errno(error, "cannot read it");
    fclose(file);
    return ret;
}

const char *vx_skip_blank_start(const char *text)
{
    text += vx_measure_mark(text, strlen(text));
    return text + strspn(text, " \t\r\n");
}

bool vx_read_count(const char **text, int64_t *count)
{
    char *end;

    if (!isdigit((uint8_t)(*text)[0]))
        return false;
    *count = strtoll(*text, &end, 10);
    *text = end;
    return *count < INT64_C(1) << 62;
}

bool vx_is_remote(const char *uri)
{
    const char *colon = uri + strspn(uri, SCHEME_LETTERS);

    if (!strncmp(uri, "file:///", strlen("file:///")))
        return false;
    return colon > uri && !strncmp(colon, "://", strlen("://"));
}

/* Copies a URI without its query and fragment, and with each %XX as that byte. */
static void decode_uri(char decoded[VX_PATH_SIZE], const char *uri)
{
    while (*uri && *uri != '?' && *uri != '#') {
        const bool is_escape = *uri == '%' && isxdigit((uint8_t)uri[1]) &&
                               isxdigit((uint8_t)uri[2]) && strncmp(uri, "%00", 3) != 0;

        *decoded++ = is_escape ? (char)strtol((char[]){ uri[1], uri[2], 0 }, NULL, 16) : *uri;
        uri += is_escape ? 3 : 1;
    }
    *decoded = 0;
}

int vx_resolve_uri(VxPackageReader *reader, const char **path, const char *playlist,
                   const char *uri, VxError *error)
{
    char decoded[VX_PATH_SIZE];
    int folder;

    if (vx_is_remote(uri) || !strncmp(uri, "//", 2))
        return vx_fail(error,
                       "%.200s is on a server, and only local files are read; download the "
                       "package, and make its URLs relative",
                       uri);
    if (!strncmp(uri, "file://", strlen("file://")))
        uri += strlen("file://");
    if (*uri == '/' && vx_drive_length(uri + 1))
        uri++;
    if (strlen(uri) >= sizeof(decoded))
        return vx_fail(error, "the URI %.60s... is too long for a path", uri);
    folder = vx_is_absolute(uri) ? 0 : (int)(vx_file_name(playlist) - playlist);
    decode_uri(decoded, uri);
    *path = vx_strings_add(reader->strings, "%.*s%s", folder, playlist, decoded);
    /* FFmpeg writes the names of files as they are, also where they have a %, # or ?. */
    if (strcmp(decoded, uri) != 0 && vx_access(*path, F_OK)) {
        const char *literal = vx_strings_add(reader->strings, "%.*s%s", folder, playlist, uri);

        if (!vx_access(literal, F_OK))
            *path = literal;
    }
    return vx_strings_check(reader->strings, error);
}

typedef struct Tag {
    char text[16];
} Tag;

/* Reads "avc1" from "avc1.64001f,mp4a.40.2", and moves to the next entry. It is "" at the end. */
static Tag next_tag(const char **codecs)
{
    const char *start = *codecs + strspn(*codecs, ", ");
    Tag tag = { 0 };

    for (size_t i = 0; i + 1 < sizeof(tag.text) && !strchr("., ", start[i]); i++)
        tag.text[i] = (char)tolower((uint8_t)start[i]);
    *codecs = start + strcspn(start, ",");
    return tag;
}

bool vx_lacks_video_codec(const char *codecs)
{
    Tag tag = next_tag(&codecs);
    const bool is_empty = !*tag.text;

    while (vx_is_among(tag.text, AUDIO_AND_TEXT))
        tag = next_tag(&codecs);
    return !is_empty && !*tag.text;
}

void vx_take_video_codec(VxVariant *variant, const char *codecs)
{
    while (*codecs && !*variant->codec) {
        const Tag tag = next_tag(&codecs);

        for (int i = 0; i < VX_COUNT(video_codecs); i++)
            if (vx_is_among(tag.text, video_codecs[i].tags))
                snprintf(variant->codec, sizeof(variant->codec), "%s", video_codecs[i].name);
    }
}

int vx_add_variant(VxPackageReader *reader, const VxVariant *variant, VxError *error)
{
    VxPackage *package = reader->package;

    if (package->nb_variants == VX_MAX_RENDITIONS)
        return vx_fail(error, "it has more than %d variants, which is the most for a title",
                       VX_MAX_RENDITIONS);
    package->variants[package->nb_variants++] = *variant;
    return 0;
}

static int measure_segment(VxSegment *segment, VxError *error)
{
    VxFileStatus status;

    if (vx_stat(segment->path, &status) || vx_access(segment->path, R_OK))
        return vx_fail_errno(error, "cannot read the segment %s", segment->path);
    if (status.type != VX_REGULAR_FILE)
        return vx_fail(error, "the segment %s is not a regular file", segment->path);
    segment->file_size = status.size;
    if (segment->size == VX_TO_THE_END)
        segment->size = segment->start > status.size ? 0 : status.size - segment->start;
    if (segment->start + segment->size > status.size)
        return vx_fail(
            error, "%s is truncated: it has %" PRId64 " bytes, and a segment ends at byte %" PRId64,
            segment->path, segment->file_size, segment->start + segment->size);
    return segment->size ? 0 : vx_fail(error, "the segment %s is empty", segment->path);
}

int vx_add_segment(VxPackageReader *reader, VxSegment segment, VxError *error)
{
    VxVariant *variant = &reader->package->variants[reader->package->nb_variants - 1];
    const int count = variant->nb_segments;
    const int ret = measure_segment(&segment, error);

    if (ret < 0)
        return ret;
    if (++reader->nb_segments > MAX_SEGMENTS)
        return vx_fail(error, "a package may have at most %d segments", MAX_SEGMENTS);
    if (!(count & (count - 1))) { /* the array is full at each power of two */
        VxSegment *grown = realloc(variant->segments, vx_max(2 * count, 1) * sizeof(*grown));

        if (!grown)
            return vx_fail_memory(error);
        variant->segments = grown;
    }
    variant->segments[variant->nb_segments++] = segment;
    return 0;
}
