/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/footage/coding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/score/chain.h"
#include "host/command/score/probe.h"

/* Listing uncompressed video would read a large file, to find frames that are all alike. */
static bool lacks_list(const VxInput *input, bool needs_sizes)
{
    const VxStream *stream = &input->stream;

    if (stream->flaw)
        return false;
    needs_sizes &= !input->sequence.count && !vx_is_among(stream->codec, "rawvideo v210");
    return !stream->keyframes || (needs_sizes && !stream->sizes);
}

int vx_list_frames_again(VxTitle *title, VxError *error)
{
    VxInputSet renditions = 0, reference = 0;
    VxProbe probes[2] = { 0 };
    int ret;

    for (int i = 0; i < title->nb_renditions; i++)
        if (lacks_list(&title->inputs[i], true))
            renditions |= vx_input_bit(i);
    if (!title->options->no_pictures && lacks_list(vx_title_reference(title), false))
        reference = vx_input_bit(title->nb_renditions);
    ret = vx_probe_start(&probes[0], title, reference, VX_TRUST_MP4, error);
    if (ret >= 0)
        ret = vx_probe_start(&probes[1], title, renditions, VX_TRUST_NOTHING, error);
    for (int i = 0; i < VX_COUNT(probes); i++) {
        if (ret >= 0)
            ret = vx_probe_finish(&probes[i], title, error);
        vx_probe_close(&probes[i]);
    }
    return ret;
}

static void take_list(VxCoding *coding, const VxStream *stream)
{
    const double tick = (double)stream->time_base_num / stream->time_base_den;

    for (; coding->count < (size_t)stream->nb_frames; coding->count++)
        coding->frames[coding->count] = (VxCodedFrame){
            .time =
                ((double)stream->timestamps[coding->count] - (double)*stream->timestamps) * tick,
            .size = stream->sizes[coding->count],
        };
    for (int64_t i = 0; i < stream->nb_keyframes; i++)
        coding->frames[stream->keyframes[i].frame].is_key = true;
}

/* Without timestamps, as in a raw H.264 stream, only a decoder knows the order of the packets. */
static int ask_decoder(VxCoding *coding, const VxTitle *title, int rendition, VxError *error)
{
    static const char size_key[] = "|pkt_size=";
    const VxStream *stream = &title->inputs[rendition].stream;
    VxProcess process;
    char line[256];
    int ret = vx_probe_ask(&process, title, rendition,
                           "-threads 0 -of compact -show_entries frame=key_frame,pkt_size", error);

    if (ret >= 0)
        ret = vx_process_wait(&process, "ffprobe", error);
    while (ret >= 0 && coding->count < (size_t)stream->nb_frames &&
           fgets(line, sizeof(line), process.output)) {
        const char *size = strstr(line, size_key);

        if (!size)
            continue;
        coding->frames[coding->count] = (VxCodedFrame){
            .time = (double)coding->count / stream->rate,
            .size = (int)strtol(size + strlen(size_key), NULL, 10),
            .is_key = strstr(line, "|key_frame=1"),
        };
        coding->count++;
    }
    vx_process_close(&process);
    return ret;
}

int vx_coding_read(VxCoding *coding, const VxTitle *title, int rendition, VxError *error)
{
    const VxInput *input = &title->inputs[rendition];
    const VxStream *stream = &input->stream;
    const bool is_listed = stream->timestamps && stream->sizes;
    const bool may_decode = stream->flaw && stream->rate && !title->options->no_pictures &&
                            stream->nb_frames <= VX_MOST_DECODED_IN_VAIN;
    VxError culprit;
    int ret = 0;

    *coding = (VxCoding){ 0 };
    /* Any other chain may give the frames other times than their packets have. */
    if ((!is_listed && !may_decode) || !vx_chain_can_be_cut(input->source.filter, &culprit))
        return 0;
    if (!(coding->frames = calloc(stream->nb_frames + 1, sizeof(*coding->frames))))
        return vx_fail_memory(error);
    if (is_listed)
        take_list(coding, stream);
    else
        ret = ask_decoder(coding, title, rendition, error);
    for (size_t i = 0; i < coding->count; i++)
        coding->mean_size += coding->frames[i].size / (double)coding->count;
    return ret;
}
