/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "host/command/json_file.h"
#include "host/command/score/packets.h"
#include "host/command/score/truncation.h"
#include "host/system/file.h"

/* FFmpeg's demuxers that open further files. */
#define PLAYLISTS "avisynth concat dash hls image2 imf mlv vapoursynth"

/* The first frame is decoded, since H.264 and HEVC may tell of grain or a rotation only in SEI. */
#define FACTS                                                                                      \
    "-of json -read_intervals %+#1 -export_side_data film_grain -show_entries "                    \
    "packet=size:format=format_name,start_time:stream=codec_name,width,height,pix_fmt,"            \
    "field_order,r_frame_rate,time_base,start_pts,duration_ts,nb_frames,bit_rate:"                 \
    "stream_side_data=side_data_type:frame=interlaced_frame,top_field_first:frame_side_data=side_" \
    "data_type"

/* What ffprobe says of a stream. It gives some numbers as strings, and leaves out the unknown. */
typedef struct Facts {
    const char *format, *codec, *pix_fmt, *field_order;
    const char *rate, *time_base, *nb_frames, *bitrate, *packet_size, *file_start;
    json_int_t start, duration;
    json_t *side_data, *first_frame;
} Facts;

void vx_add_input_arguments(VxStrings *arguments, const VxInput *input)
{
    const VxSource *source = &input->source;
    const VxStream *stream = &input->stream;

    if (input->is_raw) {
        vx_strings_add_words(arguments, "-f rawvideo -video_size");
        vx_strings_add(arguments, "%s", source->size);
        vx_strings_add_words(arguments, "-pixel_format");
        vx_strings_add(arguments, "%s", source->pix_fmt ? source->pix_fmt : "yuv420p");
    } else if (input->sequence.count) {
        vx_strings_add_words(arguments, "-f image2 -pattern_type sequence -start_number");
        vx_strings_add(arguments, "%d", input->sequence.first);
    }
    if (vx_input_lacks_rate(input)) {
        vx_strings_add_words(arguments, "-framerate");
        if (stream->time_base_num)
            vx_strings_add(arguments, "%d/%d", stream->time_base_den, stream->time_base_num);
        else
            vx_strings_add(arguments, "%s", source->rate ? source->rate : "25");
    }
    vx_strings_add_words(arguments, "-i");
    if (input->sequence.count)
        vx_sequence_add_url(arguments, source->path);
    else if (input->url)
        vx_strings_add(arguments, "%s", input->url);
    else /* With "file:", no name is a protocol or a flag. */
        vx_strings_add(arguments, "file:%s", source->path);
}

int vx_probe_ask(VxProcess *process, const VxTitle *title, int input, const char *question,
                 VxError *error)
{
    VxStrings arguments = { 0 };
    int ret;

    vx_strings_add(&arguments, "%s", title->options->ffprobe);
    vx_strings_add_words(&arguments, "-v error -select_streams V:0");
    vx_strings_add_words(&arguments, question);
    vx_add_input_arguments(&arguments, &title->inputs[input]);
    ret = vx_process_start(process, &arguments, NULL, error);
    vx_strings_free(&arguments);
    return ret;
}

static int ask_for_packets(VxProbe *probe, const VxTitle *title, int input, VxError *error)
{
    return vx_probe_ask(&probe->packets[input], title, input,
                        "-of compact -show_entries packet=pts,dts,size,pos,flags", error);
}

/* In an MP4 file ffmpeg can list the keyframes without reading the other frames. ffprobe cannot. */
static int ask_for_keyframes(VxProbe *probe, const VxTitle *title, int input, VxError *error)
{
    VxStrings arguments = { 0 };
    int ret;

    vx_strings_add(&arguments, "%s", title->options->ffmpeg);
    vx_strings_add_words(&arguments, "-nostdin -v error -nofind_stream_info -discard nokey");
    vx_add_input_arguments(&arguments, &title->inputs[input]);
    vx_strings_add_words(&arguments, "-map 0:V:0 -c copy -f framecrc -");
    ret = vx_process_start(&probe->keyframes[input], &arguments, NULL, error);
    vx_strings_free(&arguments);
    return ret;
}

static bool has_mp4_extension(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot &&
           (!strcasecmp(dot, ".mp4") || !strcasecmp(dot, ".m4v") || !strcasecmp(dot, ".mov"));
}

int vx_probe_start(VxProbe *probe, const VxTitle *title, VxInputSet inputs, VxTrust trust,
                   VxError *error)
{
    int ret = 0;

    *probe = (VxProbe){ .inputs = inputs, .trust = trust };
    for (int i = 0; i <= title->nb_renditions && ret >= 0; i++) {
        if (!(inputs >> i & 1))
            continue;
        if (trust == VX_TRUST_MP4 && has_mp4_extension(title->inputs[i].given_path))
            ret = ask_for_keyframes(probe, title, i, error);
        else if (!title->inputs[i].sequence.count)
            ret = ask_for_packets(probe, title, i, error);
        if (ret >= 0)
            ret = vx_probe_ask(&probe->facts[i], title, i, FACTS, error);
    }
    return ret;
}

static bool read_ratio(const char *text, int *num, int *den)
{
    char *slash;

    *num = (int)strtol(text, &slash, 10);
    *den = *slash == '/' ? (int)strtol(slash + 1, NULL, 10) : 0;
    return *num > 0 && *den > 0;
}

static bool has_side_data(const json_t *list, const char *wanted)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *type =
            json_string_value(json_object_get(json_array_get(list, i), "side_data_type"));

        if (type && !strcmp(type, wanted))
            return true;
    }
    return false;
}

/*
 * NVDEC gets only codecs whose decoding is bit-exact, so that the scores equal those of software
 * decoding. It gets no stream with a rotation or a crop, which ffmpeg applies only to software
 * frames. Of film grain it makes only AV1's.
 */
static bool suits_nvdec(const VxStream *stream, const Facts *facts, const VxOptions *options)
{
    const json_t *frame_side_data = json_object_get(facts->first_frame, "side_data_list");

    if (stream->asks_for_filters)
        return false;
    if (options->film_grain == VX_GRAIN_ON && !vx_is_among(facts->codec, "av1") &&
        has_side_data(frame_side_data, "Film grain parameters"))
        return false;
    return stream->width % 2 == 0 && stream->height % 2 == 0 &&
           vx_is_among(facts->codec, "h264 hevc vp8 vp9 av1") &&
           (vx_is_among(facts->pix_fmt, "yuv420p yuvj420p") ||
            (vx_is_among(facts->pix_fmt, "yuv420p10le") && !vx_is_among(facts->codec, "h264")));
}

static int read_facts(json_t *answer, VxStream *stream, Facts *facts, VxError *error)
{
    json_t *video = json_array_get(json_object_get(answer, "streams"), 0);
    json_t *packets_and_frames = json_object_get(answer, "packets_and_frames");
    json_t *packet = json_array_get(packets_and_frames, 0);
    int ret;

    *facts = (Facts){ "", "", "", "", "", "", "", "", "", "", 0, 0, NULL, NULL };
    facts->first_frame = json_array_get(packets_and_frames, 1);
    if (!video || !packet)
        return vx_fail(error, "the file has no video");
    ret = vx_json_unpack(answer, error, "{s:{s:s, s?s}}", "format", "format_name", &facts->format,
                         "start_time", &facts->file_start);
    if (ret >= 0)
        ret = vx_json_unpack(packet, error, "{s:s}", "size", &facts->packet_size);
    if (ret >= 0)
        ret = vx_json_unpack(
            video, error, "{s?s, s?s, s?s, s?s, s:s, s?s, s?s, s?I, s?I, s?o, s:i, s:i}",
            "codec_name", &facts->codec, "pix_fmt", &facts->pix_fmt, "field_order",
            &facts->field_order, "r_frame_rate", &facts->rate, "time_base", &facts->time_base,
            "nb_frames", &facts->nb_frames, "bit_rate", &facts->bitrate, "start_pts", &facts->start,
            "duration_ts", &facts->duration, "side_data_list", &facts->side_data, "width",
            &stream->width, "height", &stream->height);
    if (ret < 0)
        return ret;
    if (!read_ratio(facts->time_base, &stream->time_base_num, &stream->time_base_den))
        return vx_fail(error, "its video has no time base");
    if (read_ratio(facts->rate, &stream->rate_num, &stream->rate_den))
        stream->rate = (double)stream->rate_num / stream->rate_den;
    return 0;
}

static bool is_rgb(const char *pix_fmt)
{
    return strstr(pix_fmt, "rgb") || strstr(pix_fmt, "bgr") || strstr(pix_fmt, "gbr") ||
           strstr(pix_fmt, "xyz") || strstr(pix_fmt, "pal");
}

static void take_facts(VxInput *input, const Facts *facts, const VxOptions *options)
{
    VxStream *stream = &input->stream;

    snprintf(stream->codec, sizeof(stream->codec), "%s", facts->codec);
    stream->is_rgb = is_rgb(facts->pix_fmt);
    stream->is_bottom_first =
        json_integer_value(json_object_get(facts->first_frame, "interlaced_frame")) &&
        !json_integer_value(json_object_get(facts->first_frame, "top_field_first"));
    stream->delay = (double)facts->start * stream->time_base_num / stream->time_base_den -
                    strtod(facts->file_start, NULL);
    /* The title's key already covers each file of a sequence. */
    stream->is_playlist = !input->sequence.count && vx_is_among(facts->format, PLAYLISTS);
    stream->asks_for_filters =
        has_side_data(facts->side_data, "Display Matrix") ||
        has_side_data(facts->side_data, "Frame Cropping") ||
        has_side_data(json_object_get(facts->first_frame, "side_data_list"), "3x3 displaymatrix");
    if (suits_nvdec(stream, facts, options))
        stream->nvdec = vx_is_among(facts->codec, "av1") ? VX_NVDEC_AV1 : VX_NVDEC_ANY_GPU;
}

static int count_raw_frames(VxInput *input, const Facts *facts, VxError *error)
{
    const int64_t size = input->stream.frame_size = strtoll(facts->packet_size, NULL, 10);
    VxFileStatus status;

    if (vx_stat(input->source.path, &status))
        return vx_fail_errno(error, "cannot get the file's size");
    if (size <= 0 || status.size % size || facts->duration != status.size / size)
        return vx_fail(
            error,
            "its %lld bytes are not a whole number of %s %s frames; check --size and --pix-fmt",
            (long long)status.size, input->source.size, facts->pix_fmt);
    return vx_packets_assume(&input->stream, status.size / size, 0, 1, error);
}

/* Returns the number of frames if the header suggests a constant frame rate, or else 0. */
static int64_t count_even_frames(const VxStream *stream, const Facts *facts)
{
    const double frames =
        (double)facts->duration * stream->time_base_num / stream->time_base_den * stream->rate;
    const int64_t count = frames >= 1 && frames < 1e9 ? llround(frames) : 0;
    const bool is_mov = !strncmp(facts->format, "mov,", 4);

    if (!count || fabs(frames - (double)count) > 1e-6 || facts->duration % count)
        return 0;
    if (is_mov)
        return strtoll(facts->nb_frames, NULL, 10) == count ? count : 0;
    return vx_is_among(facts->format, "yuv4mpegpipe mxf") ? count : 0;
}

static VxSeeking seeking_of(const char *format)
{
    if (!strncmp(format, "mov,", 4) || vx_is_among(format, "nut"))
        return VX_SEEK_BY_PTS;
    if (!strncmp(format, "matroska,", 9))
        return VX_SEEK_EARLY;
    return VX_SEEK_ANY_PACKET;
}

/* Only ffmpeg knows the files in an ffconcat list, and it tells of a truncated one only in words.
 */
static bool names_truncated_file(const VxProcess *lister)
{
    char line[512];

    rewind(lister->errors);
    while (fgets(line, sizeof(line), lister->errors))
        if (strstr(line, ": partial file") || strstr(line, "File ended prematurely"))
            return true;
    return false;
}

/* Lists the frames without reading every packet, if it can. Otherwise the stream gets no frames. */
static int list_frames_from_header(VxProbe *probe, int index, VxInput *input, const Facts *facts,
                                   VxError *error)
{
    VxStream *stream = &input->stream;
    const bool trusts_header =
        probe->trust != VX_TRUST_NOTHING && !stream->is_open_ended && !input->url;
    const int64_t count = trusts_header ? count_even_frames(stream, facts) : 0;
    const bool has_only_keyframes = vx_is_among(facts->codec, "rawvideo v210 prores dnxhd");
    VxProcess *lister = &probe->keyframes[index];
    int ret;

    if (!count || (!has_only_keyframes && !lister->output))
        return 0;
    stream->bitrate = strtoll(facts->bitrate, NULL, 10);
    ret = vx_packets_assume(stream, count, facts->start, facts->duration / count, error);
    if (ret < 0 || has_only_keyframes)
        return ret;

    ret = vx_process_wait(lister, "ffmpeg", error);
    if (ret < 0 || !vx_packets_read_keyframes(stream, lister->output))
        vx_stream_forget_frames(stream);
    return ret == VX_INTERRUPTED ? ret : 0;
}

static int list_frames(VxProbe *probe, VxTitle *title, int index, const Facts *facts,
                       VxError *error)
{
    VxStream *stream = &title->inputs[index].stream;
    VxProcess *lister = &probe->packets[index];
    int ret;

    if (title->inputs[index].is_raw)
        return count_raw_frames(&title->inputs[index], facts, error);
    if (title->inputs[index].sequence.count)
        return vx_packets_assume(stream, title->inputs[index].sequence.count, 0, 1, error);
    stream->may_have_fields = vx_is_among(facts->field_order, "tt bb tb bt");
    ret = list_frames_from_header(probe, index, &title->inputs[index], facts, error);
    if (ret < 0 || stream->nb_frames)
        return ret;

    if (!lister->output)
        ret = ask_for_packets(probe, title, index, error);
    if (ret >= 0)
        ret = vx_process_wait(lister, "ffprobe", error);
    if (ret >= 0)
        ret = vx_check_packets(&title->inputs[index], lister->output,
                               strtoll(facts->nb_frames, NULL, 10), error);
    if (ret >= 0)
        ret = vx_packets_read(stream, lister->output, seeking_of(facts->format), error);
    if (ret < 0)
        return ret;
    if (stream->is_playlist && names_truncated_file(lister))
        return vx_fail(error, "a file in the list is truncated after %lld frames",
                       (long long)stream->nb_frames);
    return stream->nb_frames ? 0 : vx_fail(error, "the file has no video");
}

static int finish_input(VxProbe *probe, VxTitle *title, int index, VxError *error)
{
    VxInput *input = &title->inputs[index];
    json_t *answer;
    Facts facts;
    int ret;

    vx_stream_forget_frames(&input->stream);
    if ((ret = vx_check_sizes(input, error)) < 0)
        return ret;
    if ((ret = vx_process_wait(&probe->facts[index], "ffprobe", error)) < 0)
        return ret;
    answer = json_loadf(probe->facts[index].output, 0, NULL);
    ret = read_facts(answer, &input->stream, &facts, error);
    if (ret >= 0) {
        take_facts(input, &facts, title->options);
        ret = list_frames(probe, title, index, &facts, error);
    }
    vx_process_close(&probe->keyframes[index]);
    vx_process_close(&probe->packets[index]);
    json_decref(answer);
    return ret;
}

/* An input without a rate of its own gets the reference's, or else the fastest rendition's. */
static void lend_rate(VxTitle *title)
{
    const VxInput *reference = vx_title_reference(title), *lender = NULL;

    for (const VxInput *input = title->inputs; input <= reference; input++)
        if (input->stream.rate && (!vx_input_lacks_rate(input) || input->source.rate) &&
            (!lender || input == reference || input->stream.rate > lender->stream.rate))
            lender = input;
    for (VxInput *input = title->inputs; lender && input <= reference; input++) {
        if (!vx_input_lacks_rate(input) || input->source.rate)
            continue;
        input->stream.rate = lender->stream.rate;
        input->stream.time_base_num = lender->stream.rate_den;
        input->stream.time_base_den = lender->stream.rate_num;
    }
}

int vx_blame_input(int status, const VxInput *input, VxError *error)
{
    if (status == VX_INTERRUPTED)
        return status;
    return vx_error_context(status, error, "%s", input->source.path);
}

int vx_probe_finish(VxProbe *probe, VxTitle *title, VxError *error)
{
    for (int i = 0; i <= title->nb_renditions; i++) {
        const int ret = probe->inputs >> i & 1 ? finish_input(probe, title, i, error) : 0;

        if (ret < 0)
            return vx_blame_input(ret, &title->inputs[i], error);
    }
    lend_rate(title);
    return 0;
}

void vx_probe_close(VxProbe *probe)
{
    for (int i = 0; i < VX_MAX_INPUTS; i++) {
        vx_process_close(&probe->facts[i]);
        vx_process_close(&probe->packets[i]);
        vx_process_close(&probe->keyframes[i]);
    }
}
