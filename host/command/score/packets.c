/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/packets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * Seconds. In one pass ffmpeg closes a longer gap in a transport stream's timestamps. A part runs
 * with -copyts, which keeps the gap, so the two would pair differently.
 */
#define LONGEST_GAP 9.0

/* Microseconds: a little over the 3/23 s by which ffmpeg seeks early, see VX_SEEK_EARLY. */
#define EARLY_AIM 131000

#define MOST_LEADING 16 /* frames that are shown before a keyframe, and decoded after it */

/* Returns the number after the key, or VX_NO_TIME if there is none, as in "pts=N/A". */
static int64_t read_field(const char *line, const char *key)
{
    const char *start = strstr(line, key);
    char *end;
    int64_t value;

    if (!start)
        return VX_NO_TIME;
    start += strlen(key);
    value = strtoll(start, &end, 10);
    return end == start ? VX_NO_TIME : value;
}

bool vx_packet_read(FILE *list, VxPacket *packet)
{
    char line[256];

    while (fgets(line, sizeof(line), list)) {
        const char *flags = strstr(line, "|flags=");

        if (strncmp(line, "packet|", strlen("packet|")) != 0 || !flags)
            continue;
        flags += strlen("|flags=");
        *packet = (VxPacket){
            .pts = read_field(line, "|pts="),
            .dts = read_field(line, "|dts="),
            .size = read_field(line, "|size="),
            .position = read_field(line, "|pos="),
            .is_key = flags[0] == 'K',
            .is_hidden = flags[0] && flags[1] == 'D', /* by an edit list */
            .is_corrupt = flags[0] && flags[1] && flags[2] == 'C',
        };
        return true;
    }
    return false;
}

static int read_list(FILE *list, VxPacket **packets, int64_t *count, VxError *error)
{
    int64_t capacity = 0;

    for (VxPacket packet; vx_packet_read(list, &packet);) {
        if (*count == capacity) {
            VxPacket *grown = realloc(*packets, (capacity = 2 * capacity + 1024) * sizeof(*grown));

            if (!grown)
                return vx_fail_memory(error);
            *packets = grown;
        }
        (*packets)[(*count)++] = packet;
    }
    return ferror(list) ? vx_fail_errno(error, "cannot read the list of packets") : 0;
}

static double tick_of(const VxStream *stream)
{
    return (double)stream->time_base_num / stream->time_base_den;
}

/* Rounded up, so that it does not fall into the tick before. */
static int64_t to_microseconds(const VxStream *stream, int64_t ticks)
{
    return (int64_t)fmax(fmin(ceil((double)ticks * tick_of(stream) * 1e6), 1e18), 0);
}

/* A decoder outputs no frame that precedes its first keyframe, in decoding or display order. */
static void hide_undecodable(VxPacket *packets, int64_t count)
{
    int64_t first = 0;

    while (first < count && !packets[first].is_key)
        first++;
    for (int64_t i = 0; i < count && first < count; i++)
        packets[i].is_hidden |=
            i < first || (packets[i].pts != VX_NO_TIME && packets[i].pts < packets[first].pts);
    /* In Matroska such frames have no timestamp if it would be negative. */
    for (int64_t i = first + 1;
         i < count && packets[first].pts != VX_NO_TIME && packets[i].pts == VX_NO_TIME; i++)
        packets[i].is_hidden = true;
}

/* Returns why the timestamps do not allow cutting, or NULL. */
static const char *find_flaw(const VxStream *stream, const VxPacket *packets, int64_t count,
                             VxSeeking seeking)
{
    for (int64_t i = 0; i < count; i++) {
        const bool has_step = i && packets[i].dts != VX_NO_TIME && packets[i - 1].dts != VX_NO_TIME;
        const double step = has_step ? (double)packets[i].dts - (double)packets[i - 1].dts : 0;

        if (packets[i].pts == VX_NO_TIME && !packets[i].is_hidden)
            return "has frames without a timestamp";
        if (step < 0 || (seeking == VX_SEEK_ANY_PACKET && step * tick_of(stream) > LONGEST_GAP))
            return "has timestamps that jump";
    }
    return NULL;
}

static int compare_times(const void *a, const void *b)
{
    const int64_t first = ((const VxPacket *)a)->pts, second = ((const VxPacket *)b)->pts;

    return (first > second) - (first < second);
}

static int allocate(VxStream *stream, VxError *error)
{
    stream->timestamps = calloc(stream->nb_frames + 1, sizeof(*stream->timestamps));
    stream->keyframes = calloc(stream->nb_frames + 1, sizeof(*stream->keyframes));
    return stream->timestamps && stream->keyframes ? 0 : vx_fail_memory(error);
}

/* Without this correction ffmpeg would seek to the keyframe before, and decode an extra GOP. */
static void aim_later(VxStream *stream)
{
    VxKeyframe *keys = stream->keyframes;

    for (int64_t i = 1; i < stream->nb_keyframes; i++)
        if (i + 1 == stream->nb_keyframes || keys[i + 1].seek > keys[i].seek + 2 * EARLY_AIM)
            keys[i].seek += EARLY_AIM;
}

static int list_frames(VxStream *stream, VxPacket *packets, int64_t count, VxSeeking seeking,
                       VxError *error)
{
    int64_t frame = 0;
    const int ret = allocate(stream, error);

    if (ret < 0)
        return ret;
    if (!(stream->sizes = calloc(stream->nb_frames + 1, sizeof(*stream->sizes))))
        return vx_fail_memory(error);
    qsort(packets, count, sizeof(*packets), compare_times);
    for (const VxPacket *packet = packets; packet < packets + count; packet++) {
        const bool by_dts = seeking == VX_SEEK_ANY_PACKET && packet->dts != VX_NO_TIME;
        const int64_t seek_time = by_dts ? packet->dts : packet->pts;

        if (packet->is_hidden)
            continue;
        if (frame && packet->pts == stream->timestamps[frame - 1]) {
            stream->flaw = "has frames with the same timestamp";
            stream->nb_frames--; /* it may be one that is never shown, as in VP8 */
            continue;
        }
        if (!frame)
            stream->keyframes[stream->nb_keyframes++] = (VxKeyframe){ 0 };
        else if (packet->is_key)
            stream->keyframes[stream->nb_keyframes++] =
                (VxKeyframe){ frame, to_microseconds(stream, seek_time) };
        stream->sizes[frame] = (int)fmin(fmax((double)packet->size, 0), INT_MAX);
        stream->timestamps[frame++] = packet->pts;
    }
    if (seeking == VX_SEEK_EARLY)
        aim_later(stream);
    return 0;
}

static void measure_bitrate(VxStream *stream, double bytes)
{
    const double count = (double)stream->nb_frames;
    const int64_t *times = stream->timestamps;
    double seconds = 0;

    if (times && count > 1) {
        const double ticks = (double)times[stream->nb_frames - 1] - (double)times[0];

        /* The last frame is taken to last as long as the others do on average. */
        seconds = ticks * tick_of(stream) * count / (count - 1);
    } else if (stream->rate) {
        seconds = count / stream->rate;
    }
    stream->bitrate = seconds > 0 ? llround(fmin(8 * bytes / seconds, 1e18)) : 0;
}

int vx_packets_read(VxStream *stream, FILE *list, VxSeeking seeking, VxError *error)
{
    VxPacket *packets = NULL;
    int64_t count = 0;
    double bytes = 0;
    int ret = read_list(list, &packets, &count, error);

    hide_undecodable(packets, count);
    for (int64_t i = 0; i < count; i++) {
        stream->nb_frames += !packets[i].is_hidden;
        bytes += packets[i].is_hidden ? 0 : fmax((double)packets[i].size, 0);
    }
    stream->flaw = find_flaw(stream, packets, count, seeking);
    if (ret >= 0 && count && !stream->flaw)
        ret = list_frames(stream, packets, count, seeking, error);
    if (stream->flaw) {
        free(stream->timestamps);
        stream->timestamps = NULL;
    }
    measure_bitrate(stream, bytes);
    free(packets);
    return ret;
}

int vx_packets_assume(VxStream *stream, int64_t count, int64_t start, int64_t step, VxError *error)
{
    int ret;

    stream->nb_frames = stream->nb_keyframes = count;
    if ((ret = allocate(stream, error)) < 0)
        return ret;
    for (int64_t i = 0; i < count; i++) {
        stream->timestamps[i] = start + i * step;
        stream->keyframes[i] = (VxKeyframe){ i, i ? to_microseconds(stream, start + i * step) : 0 };
    }
    return 0;
}

/*
 * When ffmpeg skips the other frames, only the keyframes' DTS stay right. A keyframe's place in
 * display order is then unknown, so it is taken to be up to MOST_LEADING frames later.
 */
bool vx_packets_read_keyframes(VxStream *stream, FILE *list)
{
    const int64_t *times = stream->timestamps;
    int64_t first = 0, before = -1;
    bool has_time_base = false;
    char line[256], time_base[64];

    snprintf(time_base, sizeof(time_base), "#tb 0: %d/%d\n", stream->time_base_num,
             stream->time_base_den);
    stream->nb_keyframes = 0;
    while (stream->nb_frames > 1 && fgets(line, sizeof(line), list)) {
        const int64_t dts = strncmp(line, "0,", 2) != 0 ? VX_NO_TIME : strtoll(line + 2, NULL, 10);
        double place;

        has_time_base |= !strcmp(line, time_base);
        if (dts == VX_NO_TIME)
            continue;
        if (!stream->nb_keyframes)
            first = dts;
        place = ((double)dts - (double)first) / (double)(times[1] - times[0]);
        if (place != floor(place) || place <= (double)before || place >= (double)stream->nb_frames)
            return false;
        before = (int64_t)place;
        stream->keyframes[stream->nb_keyframes++] =
            before ? (VxKeyframe){ before + MOST_LEADING, to_microseconds(stream, times[before]) }
                   : (VxKeyframe){ 0 };
    }
    return has_time_base && stream->nb_keyframes;
}
