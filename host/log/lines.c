/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The formats with one line per frame and no pooled scores: CSV and MicroDVD subtitles. */

#include <inttypes.h>
#include <string.h>

#include "host/log/escape.h"
#include "host/log/format.h"

static void write_csv_head(VxWriter *writer, const VxLogEnd *end)
{
    (void)end;
    fputs("Frame,", writer->file);
    for (int i = 0; i < writer->results->nb_metrics; i++) {
        vx_put_csv_text(writer->file, writer->results->metrics[i].name);
        fputc(',', writer->file);
    }
    fputc('\n', writer->file);
}

/* A missing value leaves its field empty, unless no value follows. libvmaf shifts the columns. */
static void write_csv_frame(VxWriter *writer, const VmafxScores *scores, bool first)
{
    int count = writer->results->nb_metrics;

    (void)first;
    while (count && vx_writer_lacks(writer, count - 1))
        count--;
    fprintf(writer->file, "%" PRId64 ",", scores->origin.frame);
    for (int i = 0; i < count; i++)
        fprintf(writer->file, "%s,",
                vx_writer_lacks(writer, i) ? "" : vx_score_text(writer, scores->values[i]));
    fputc('\n', writer->file);
}

static void write_sub_frame(VxWriter *writer, const VmafxScores *scores, bool first)
{
    const int64_t frame = scores->origin.frame;

    (void)first;
    fprintf(writer->file, "{%" PRId64 "}{%" PRId64 "}frame: %" PRId64 "|", frame, frame + 1, frame);
    for (int i = 0; i < writer->results->nb_metrics; i++) {
        if (vx_writer_lacks(writer, i))
            continue;
        for (const char *c = writer->results->metrics[i].name; *c; c++)
            fputc(strchr("\r\n", *c) ? ' ' : *c, writer->file);
        fprintf(writer->file, ": %s|", vx_score_text(writer, scores->values[i]));
    }
    fputc('\n', writer->file);
}

const VxLogFormat vx_log_csv = { .name = "csv", .head = write_csv_head, .frame = write_csv_frame };
const VxLogFormat vx_log_sub = { .name = "sub", .frame = write_sub_frame };
