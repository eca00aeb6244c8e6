/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/thumbnails.h"

#include <math.h>
#include <stdlib.h>

#include "host/command/score/probe.h"

#define DETAILS   (VX_DETAIL_SIDE * VX_DETAIL_SIDE)
#define CELL_SIDE (VX_DETAIL_SIDE / VX_THUMBNAIL_SIDE)
#define LEVEL     256.0f /* one 8-bit level, in 16 bits */

#define LEAST_MOTION 0.25f /* the mean absolute change, in such levels */

int vx_thumbnails_start(VxThumbnails *thumbnails, const VxTitle *title, const VxInput *input,
                        double rate, int capacity, VxError *error)
{
    const char *chain = input->source.filter;
    VxStrings arguments = { 0 };
    int ret;

    *thumbnails =
        (VxThumbnails){ .items = calloc(capacity, sizeof(VxThumbnail)), .capacity = capacity };
    if (!thumbnails->items)
        return vx_fail_memory(error);
    vx_strings_add(&arguments, "%s", title->options->ffmpeg);
    vx_strings_add_words(&arguments, "-nostdin -v error -reinit_filter 0");
    vx_add_input_arguments(&arguments, input);
    vx_strings_add_words(&arguments, "-map 0:V:0 -vf");
    /* "gray16" has this machine's byte order. */
    vx_strings_add(&arguments,
                   "%s,setpts=PTS-STARTPTS,fps=%.6f,trim=end_frame=%d,scale=%d:%d:flags=area,"
                   "format=gray16",
                   chain ? chain : "null", rate, capacity, VX_DETAIL_SIDE, VX_DETAIL_SIDE);
    vx_strings_add_words(&arguments, "-fps_mode passthrough -flush_packets 1 -f rawvideo -");
    ret = vx_process_start(&thumbnails->process, &arguments, NULL, error);
    vx_strings_free(&arguments);
    return ret;
}

static void summarise(VxThumbnail *thumbnail, const uint16_t *details, const uint16_t *earlier)
{
    const float weight = VX_THUMBNAIL_CELLS / (LEVEL * DETAILS);
    float mean = 0, motion = 0;

    for (int i = 0; i < DETAILS; i++) {
        const int row = i / VX_DETAIL_SIDE / CELL_SIDE, column = i % VX_DETAIL_SIDE / CELL_SIDE;
        const int cell = row * VX_THUMBNAIL_SIDE + column, change = details[i] - earlier[i];

        thumbnail->picture[cell] += weight * (float)details[i];
        thumbnail->change[cell] += weight * (float)change;
        motion += (float)abs(change) / (LEVEL * DETAILS);
        mean += (float)details[i] / (LEVEL * DETAILS);
    }
    thumbnail->activity = logf(motion + LEAST_MOTION);
    thumbnail->moves = motion > LEAST_MOTION;
    for (int i = 0; i < VX_THUMBNAIL_CELLS; i++) {
        thumbnail->picture[i] -= mean;
        thumbnail->picture_energy += thumbnail->picture[i] * thumbnail->picture[i];
        thumbnail->change_energy += thumbnail->change[i] * thumbnail->change[i];
    }
}

/* Returns false if ffmpeg has not written the next one. */
static bool read_next(VxThumbnails *thumbnails)
{
    const int index = thumbnails->count, ring = VX_COUNT(thumbnails->details);
    const size_t size = sizeof(*thumbnails->details);
    uint16_t *details = thumbnails->details[index % ring];

    if (vx_process_peek(&thumbnails->process, index * (int64_t)size, details, size) != size)
        return false;
    summarise(&thumbnails->items[thumbnails->count++], details,
              thumbnails->details[vx_max(index - VX_THUMBNAIL_LAG, 0) % ring]);
    return true;
}

int vx_thumbnails_read(VxThumbnails *thumbnails, int count, VxError *error)
{
    int ret = 0;

    while (ret >= 0 && !thumbnails->has_ended && thumbnails->count < count) {
        const bool is_complete = vx_process_has_ended(&thumbnails->process);

        if (read_next(thumbnails)) {
            thumbnails->has_ended = thumbnails->count == thumbnails->capacity;
        } else if (is_complete) {
            thumbnails->has_ended = true;
            ret = vx_process_wait(&thumbnails->process, "ffmpeg", error);
        } else {
            ret = vx_pause(VX_POLL_SECONDS, error);
        }
    }
    return ret;
}

void vx_thumbnails_close(VxThumbnails *thumbnails)
{
    vx_process_close(&thumbnails->process);
    free(thumbnails->items);
    thumbnails->items = NULL;
}
