/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <string.h>

#include "host/log/format.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* Metrics are attributes, and names have no escapes: what one cannot hold becomes _xHH_. */
static void put_name(VxWriter *writer, const char *name)
{
    for (const char *c = name; *c; c++) {
        if (strchr(c == name ? LETTERS : LETTERS "0123456789.-", *c))
            fputc(*c, writer->file);
        else
            fprintf(writer->file, "_x%02X_", (uint8_t)*c);
    }
}

static void put_score(VxWriter *writer, const char *name, double value)
{
    put_name(writer, name);
    fprintf(writer->file, "=\"%s\" ", vx_score_text(writer, value));
}

static void write_head(VxWriter *writer, const VxSummary *summary)
{
    const VxSetup *setup = &summary->scorer->plan.setup;

    fprintf(writer->file,
            "<VMAF version=\"vmafx %s\">\n"
            "  <params qualityWidth=\"%d\" qualityHeight=\"%d\" />\n"
            "  <fyi fps=\"%s\" />\n"
            "  <frames>\n",
            vmafx_version(), setup->width, setup->height,
            vx_format_fixed(&writer->number, summary->fps, 2));
}

static void write_frame(VxWriter *writer, const VmafxScores *scores, bool first)
{
    (void)first;
    fprintf(writer->file, "    <frame frameNum=\"%" PRId64 "\" ", scores->origin.frame);
    for (int i = 0; i < writer->table->nb_metrics; i++)
        put_score(writer, writer->table->metrics[i].name, scores->values[i]);
    fputs("/>\n", writer->file);
}

static void write_tail(VxWriter *writer, const VxSummary *summary)
{
    const VxTable *table = writer->table;

    fputs("  </frames>\n  <pooled_metrics>\n", writer->file);
    for (int i = 0; i < table->nb_metrics; i++) {
        fputs("    <metric name=\"", writer->file);
        put_name(writer, table->metrics[i].name);
        fputs("\" ", writer->file);
        for (int k = 0; k < VX_NB_LIBVMAF_POOLS; k++)
            put_score(writer, vx_logged_pools[k].name,
                      vmafx_scorer_pool(summary->scorer, i, vx_logged_pools[k].pool));
        fputs("/>\n", writer->file);
    }
    fputs("  </pooled_metrics>\n  <aggregate_metrics ", writer->file);
    for (int i = table->nb_metrics; i < table->nb_columns; i++)
        put_score(writer, table->metrics[i].name, *table->columns[i].output);
    fputs("/>\n</VMAF>\n", writer->file);
}

const VxLogFormat vx_log_xml = {
    .name = "xml", .head = write_head, .frame = write_frame, .tail = write_tail
};
