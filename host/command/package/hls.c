/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads HLS playlists, as RFC 8216 defines them. Tags that are not named here are ignored. */

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/package/reader.h"
#include "host/system/path.h"
#include "host/util/json_text.h"
#include "host/util/number.h"

#define AUDIO_EXTENSIONS ".aac .ac3 .eac3 .ec3 .m4a .mp3"

typedef struct Playlist {
    VxPackageReader *reader;
    const char *path;
    char *text;
    char **lines; /* without white space at their ends */
    int nb_lines;
} Playlist;

/* What the tags so far say of a media playlist's next segment. */
typedef struct Pending {
    VxSegment segment;
    bool is_announced; /* by EXTINF */
    bool is_gap;
    VxSegment header;
    int64_t previous_end; /* where a byte range without an offset begins */
} Pending;

typedef struct Value {
    char text[VX_PATH_SIZE];
} Value;

static int split_lines(Playlist *playlist, char *text, VxError *error)
{
    size_t capacity = 1;

    for (const char *c = text; *c; c++)
        capacity += *c == '\r' || *c == '\n';
    if (!(playlist->lines = calloc(capacity, sizeof(*playlist->lines))))
        return vx_fail_memory(error);
    while (*text) {
        char *start = text + strspn(text, " \t"), *end = start + strcspn(start, "\r\n");

        text = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
        while (end > start && isblank((uint8_t)end[-1]))
            end--;
        *end = 0;
        playlist->lines[playlist->nb_lines++] = start;
    }
    return 0;
}

/* Returns what follows the tag and its colon, or NULL if the line does not have that tag. */
static const char *after_tag(const char *line, const char *tag)
{
    const size_t length = strlen(tag);

    if (strncmp(line, tag, length) != 0 || (line[length] && line[length] != ':'))
        return NULL;
    return line + length + (line[length] == ':');
}

static bool has_tag(const Playlist *playlist, const char *tag)
{
    for (int i = 0; i < playlist->nb_lines; i++)
        if (after_tag(playlist->lines[i], tag))
            return true;
    return false;
}

static bool is_uri(const char *line)
{
    return *line && *line != '#';
}

/* The caller closes the playlist, also after an error. */
static int open_playlist(Playlist *playlist, VxPackageReader *reader, const char *path,
                         VxError *error)
{
    size_t size;
    int ret;

    *playlist = (Playlist){ .reader = reader, .path = path };
    if ((ret = vx_read_playlist_text(&playlist->text, &size, path, error)) < 0)
        return ret;
    if ((ret = vx_refuse_utf16(playlist->text, size, error)) < 0)
        return ret;
    if (strncmp(vx_skip_blank_start(playlist->text), "#EXTM3U", strlen("#EXTM3U")) != 0)
        return vx_fail(error, "it is no HLS playlist, because it does not begin with #EXTM3U");
    if (strlen(playlist->text) < size)
        return vx_fail(error, "it is damaged: byte %zu is a zero", strlen(playlist->text));
    return split_lines(playlist, playlist->text + vx_measure_mark(playlist->text, size), error);
}

static void close_playlist(Playlist *playlist)
{
    free(playlist->lines);
    free(playlist->text);
}

/* Returns the value, without quotes, from a list such as A=1,B="x,y". It is "" if there is none. */
static const char *find_attribute(Value *value, const char *list, const char *name)
{
    *value->text = 0;
    while (*list && !*value->text) {
        const char *key = list + strspn(list, ", \t"), *start = key + strcspn(key, "=,");
        const bool is_wanted = (size_t)(start - key) == strlen(name) && *start == '=' &&
                               !strncmp(key, name, strlen(name));
        bool is_quoted;

        start += *start == '=';
        is_quoted = *start == '"';
        start += is_quoted;
        list = start + strcspn(start, is_quoted ? "\"" : ",");
        if (is_wanted)
            snprintf(value->text, sizeof(value->text), "%.*s", (int)(list - start), start);
        list += *list != 0;
    }
    return value->text;
}

static int resolve(const Playlist *playlist, const char **path, const char *uri, VxError *error)
{
    if (strstr(uri, "{$"))
        return vx_fail(error, "%.200s has a variable, and EXT-X-DEFINE is not supported", uri);
    return vx_resolve_uri(playlist->reader, path, playlist->path, uri, error);
}

/* Without an offset, the range begins at segment->start. */
static int read_range(VxSegment *segment, const char *range, VxError *error)
{
    const char *text = range;
    bool is_good = vx_read_count(&text, &segment->size);

    if (is_good && *text == '@') {
        text++;
        is_good = vx_read_count(&text, &segment->start);
    }
    if (!is_good || *text)
        return vx_fail(error, "'%.40s' is no byte range, such as 1000@200", range);
    return 0;
}

/* Old playlists round durations to whole seconds, and many others to tenths. */
static int read_duration(VxSegment *segment, const char *duration, VxError *error)
{
    const char *text = duration + strspn(duration, " ");
    double seconds;

    if (!vx_read_number(&text, &seconds))
        return vx_fail(error, "'%.40s' is no duration", duration);
    segment->least_duration = fmax(seconds - (memchr(duration, '.', text - duration) ? 0.1 : 1), 0);
    return 0;
}

static int read_map(const Playlist *playlist, Pending *pending, const char *list, VxError *error)
{
    VxSegment header = { .size = VX_TO_THE_END, .is_header = true };
    const VxSegment *first = &pending->header;
    Value value;
    int ret = resolve(playlist, &header.path, find_attribute(&value, list, "URI"), error);

    if (ret >= 0 && *find_attribute(&value, list, "BYTERANGE"))
        ret = read_range(&header, value.text, error);
    if (ret < 0)
        return ret;
    if (!first->path) {
        pending->header = header;
        return vx_add_segment(playlist->reader, header, error);
    }
    if (!strcmp(header.path, first->path) && header.start == first->start)
        return 0;
    return vx_fail(error, "a second EXT-X-MAP, %s, is not supported; score each stretch by itself",
                   header.path);
}

static int read_segment(const Playlist *playlist, Pending *pending, const char *uri, VxError *error)
{
    VxSegment segment = pending->segment;
    int ret;

    if (pending->is_gap)
        return vx_fail(error, "the segment %.200s is missing, as EXT-X-GAP says", uri);
    if ((ret = resolve(playlist, &segment.path, uri, error)) < 0)
        return ret;
    pending->segment = (VxSegment){ .size = VX_TO_THE_END };
    pending->is_announced = false;
    pending->previous_end = segment.size == VX_TO_THE_END ? 0 : segment.start + segment.size;
    return vx_add_segment(playlist->reader, segment, error);
}

static int read_media_line(const Playlist *playlist, Pending *pending, const char *line,
                           VxError *error)
{
    const char *rest;
    Value value;

    if (is_uri(line))
        return read_segment(playlist, pending, line, error);
    if ((rest = after_tag(line, "#EXTINF"))) {
        if (pending->is_announced)
            return vx_fail(error, "the EXTINF before this one has no segment");
        pending->is_announced = true;
        return read_duration(&pending->segment, rest, error);
    }
    if ((rest = after_tag(line, "#EXT-X-BYTERANGE"))) {
        pending->segment.start = pending->previous_end;
        return read_range(&pending->segment, rest, error);
    }
    if ((rest = after_tag(line, "#EXT-X-MAP")))
        return read_map(playlist, pending, rest, error);
    if ((rest = after_tag(line, "#EXT-X-KEY")) &&
        strcmp(find_attribute(&value, rest, "METHOD"), "NONE") != 0)
        return vx_fail(error, "it has an EXT-X-KEY; " VX_ENCRYPTED);
    pending->segment.follows_break |= after_tag(line, "#EXT-X-DISCONTINUITY") != NULL;
    pending->is_gap |= after_tag(line, "#EXT-X-GAP") != NULL;
    return 0;
}

static int read_media(const Playlist *playlist, const VxVariant *variant, VxError *error)
{
    Pending pending = { .segment.size = VX_TO_THE_END };
    int ret;

    if (!has_tag(playlist, "#EXT-X-ENDLIST"))
        return vx_fail(error, "it has no EXT-X-ENDLIST, so it is live or unfinished; if it is "
                              "complete, add that tag as its last line");
    if (!has_tag(playlist, "#EXTINF"))
        return vx_fail(error, "it lists no segments");
    ret = vx_add_variant(playlist->reader, variant, error);
    for (int i = 0; i < playlist->nb_lines && ret >= 0; i++)
        ret = vx_error_context(read_media_line(playlist, &pending, playlist->lines[i], error),
                               error, "line %d", i + 1);
    if (ret >= 0 && pending.is_announced)
        return vx_fail(error, "its last EXTINF has no segment");
    return ret;
}

/* Such segments are bare audio, for which ffmpeg may have no demuxer. */
static bool lists_audio_files(const Playlist *playlist)
{
    for (int i = 0; i < playlist->nb_lines; i++) {
        const char *dot = strrchr(playlist->lines[i], '.');

        if (is_uri(playlist->lines[i]))
            return dot && vx_is_among(dot, AUDIO_EXTENSIONS);
    }
    return false;
}

static int read_rung(VxPackageReader *reader, const VxVariant *variant, VxError *error)
{
    Playlist playlist;
    int ret = open_playlist(&playlist, reader, variant->playlist, error);

    if (ret >= 0 && has_tag(&playlist, "#EXT-X-STREAM-INF"))
        ret = vx_fail(error, "it is a master playlist, where a media playlist must be");
    if (ret >= 0 && !has_tag(&playlist, "#EXT-X-I-FRAMES-ONLY") && !lists_audio_files(&playlist))
        ret = read_media(&playlist, variant, error);
    close_playlist(&playlist);
    return vx_error_context(ret, error, "%s", variant->playlist);
}

/* A master lists a video once for each group of audio. The lowest bandwidth is nearest its own. */
static bool merge_repeat(VxPackage *package, const VxVariant *repeat)
{
    for (int i = 0; i < package->nb_variants; i++) {
        VxVariant *variant = &package->variants[i];

        if (strcmp(variant->playlist, repeat->playlist) != 0)
            continue;
        if (repeat->bandwidth && repeat->bandwidth < variant->bandwidth)
            variant->bandwidth = repeat->bandwidth;
        return true;
    }
    return false;
}

static int read_variant(const Playlist *master, const char *list, const char *uri, VxError *error)
{
    VxVariant variant = { .is_rung = true };
    const char *text;
    int64_t height;
    Value value;
    int ret;

    if ((text = strpbrk(find_attribute(&value, list, "RESOLUTION"), "xX"))) {
        text++;
        variant.height = vx_read_count(&text, &height) && height < INT_MAX ? (int)height : 0;
    }
    text = find_attribute(&value, list, "BANDWIDTH");
    if (!vx_read_count(&text, &variant.bandwidth))
        variant.bandwidth = 0;
    vx_take_video_codec(&variant, find_attribute(&value, list, "CODECS"));
    if (!variant.height && vx_lacks_video_codec(value.text))
        return 0;
    if ((ret = resolve(master, &variant.playlist, uri, error)) < 0)
        return ret;
    if (merge_repeat(master->reader->package, &variant))
        return 0;
    return read_rung(master->reader, &variant, error);
}

/* Separate audio, subtitles and I-frame playlists have their URIs inside their tags. */
static int read_master(const Playlist *master, VxError *error)
{
    const char *list = NULL;
    int ret = 0, list_line = 0;

    for (int i = 0; i < master->nb_lines && ret >= 0; i++) {
        const char *line = master->lines[i], *next = after_tag(line, "#EXT-X-STREAM-INF");

        if (next && list)
            break;
        if (next) {
            list = next;
            list_line = i + 1;
        } else if (is_uri(line)) {
            ret = read_variant(master, list ? list : "", line, error);
            list = NULL;
        }
    }
    if (list)
        return vx_fail(error, "line %d: no URI follows this EXT-X-STREAM-INF", list_line);
    return ret;
}

static int read_either(const Playlist *playlist, VxError *error)
{
    if (has_tag(playlist, "#EXT-X-STREAM-INF"))
        return read_master(playlist, error);
    if (has_tag(playlist, "#EXT-X-I-FRAMES-ONLY"))
        return vx_fail(error, "it is an I-frame playlist; name the master playlist instead");
    return read_media(playlist, &(VxVariant){ .playlist = playlist->path }, error);
}

int vx_read_hls(VxPackageReader *reader, const char *path, VxError *error)
{
    Playlist playlist;
    int ret = open_playlist(&playlist, reader, path, error);

    if (ret >= 0)
        ret = read_either(&playlist, error);
    close_playlist(&playlist);
    return ret;
}
