/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/pair_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/system/file.h"
#include "host/util/message.h"

#define NO_COLOUR 128

VxPairPath vx_pair_file_path(const char *task, int64_t pair)
{
    VxPairPath path;

    snprintf(path.text, sizeof(path.text), "%s.pair-%" PRId64, task, pair);
    return path;
}

static int close_file(FILE *file, const VxPairPath *path, VxError *error)
{
    if (!file || ferror(file) | fclose(file))
        return vx_fail_errno(error, "cannot write %s", path->text);
    return 0;
}

int vx_pair_file_begin(const char *task, int64_t pair, const VxPairHead *head, VxError *error)
{
    const VxPairPath path = vx_pair_file_path(task, pair);
    FILE *file = vx_fopen(path.text, "w");

    if (file)
        fwrite(head, sizeof(*head), 1, file);
    return close_file(file, &path, error);
}

/* Chroma is repeated to luma's size. A view lacks the last chroma column and row of an odd size. */
static void fetch_row(uint8_t *row, const VxSetup *setup, const VxPlane *view, bool is_chroma,
                      int y)
{
    const int shift = is_chroma ? setup->log2_chroma_w : 0;

    y = vx_min(is_chroma ? y >> setup->log2_chroma_h : y, view->height - 1);
    for (int x = 0; x < setup->width; x++) {
        const unsigned sample = vx_plane_sample(view, vx_min(x >> shift, view->width - 1), y);

        row[x] = (uint8_t)vx_min((int)(sample + 128) >> 8, UINT8_MAX);
    }
}

static void put_picture(FILE *file, uint8_t *row, const VxSetup *setup, const VxPlane *views)
{
    for (int plane = 0; plane < VX_MAX_PLANES; plane++) {
        const bool is_read = !plane || (setup->nb_in_colour == VX_NB_INPUTS &&
                                        setup->chroma_width && setup->chroma_height);

        memset(row, NO_COLOUR, setup->width);
        for (int y = 0; y < setup->height; y++) {
            if (is_read)
                fetch_row(row, setup, &views[plane], plane > 0, y);
            fwrite(row, 1, setup->width, file);
        }
    }
}

int vx_pair_file_complete(void *task, const VxPlan *plan, const VxJob *job, VxError *error)
{
    const VxPairPath path = vx_pair_file_path(task, job->frame);
    uint8_t *row = malloc(plan->setup.width);
    FILE *file;

    if (!row)
        return vx_fail_memory(error);
    if ((file = vx_fopen(path.text, "a"))) {
        put_picture(file, row, &plan->setup, job->views[VX_REFERENCE]);
        put_picture(file, row, &plan->setup, job->views[VX_DISTORTED]);
    }
    free(row);
    return close_file(file, &path, error);
}
