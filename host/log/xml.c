/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <inttypes.h>
#include <string.h>

#include "host/log/escape.h"
#include "host/log/format.h"

/*
 * Tells whether a character may begin an XML name. The ranges are a subset of what every edition of
 * XML allows. UTF-8 strings sort as their code points do, so strncmp() can compare them.
 */
static bool is_letter(const char *text, int length)
{
    static const char *const ranges[][2] = {
        { "A", "Z" }, { "_", "_" },   { "a", "z" },   { "À", "Ö" },   { "Ø", "ö" },
        { "ø", "ı" }, { "Ł", "ň" },   { "Ŋ", "ž" },   { "Α", "Ρ" },   { "Σ", "ώ" },
        { "А", "я" }, { "ぁ", "ゔ" }, { "ァ", "ヺ" }, { "一", "龥" }, { "가", "힣" },
    };

    for (int i = 0; i < VX_COUNT(ranges) && length; i++)
        if (strncmp(text, ranges[i][0], length) >= 0 && strncmp(text, ranges[i][1], length) <= 0)
            return true;
    return false;
}

/*
 * Metrics are attribute names, which have no escapes, so a byte that is not allowed becomes _xHH_.
 */
static void put_name(VxWriter *writer, const char *name)
{
    for (const char *c = name; *c;) {
        const int length = vx_utf8_length(c);

        if (is_letter(c, length) || (c > name && strchr("0123456789.-", *c))) {
            fwrite(c, 1, length, writer->file);
            c += length;
        } else {
            fprintf(writer->file, "_x%02X_", (uint8_t)*c++);
        }
    }
}

static void put_score(VxWriter *writer, const char *name, double value)
{
    put_name(writer, name);
    fprintf(writer->file, "=\"%s\" ", vx_score_text(writer, value));
}

/* Parts of the first release were scored at the reference's size, and do not say so. */
static void write_head(VxWriter *writer, const VxLogEnd *end)
{
    const VxResults *results = writer->results;
    const VmafxFormat *reference = &results->reference.format;

    fprintf(writer->file,
            "<VMAF version=\"%s\">\n"
            "  <params qualityWidth=\"%d\" qualityHeight=\"%d\" />\n"
            "  <fyi fps=\"%s\" />\n"
            "  <frames>\n",
            vx_log_version(end), results->width ? results->width : reference->width,
            results->height ? results->height : reference->height,
            vx_format_fixed(&writer->number, end->fps, 2));
}

static void write_frame(VxWriter *writer, const VmafxScores *scores, bool first)
{
    (void)first;
    fprintf(writer->file, "    <frame frameNum=\"%" PRId64 "\" ", scores->origin.frame);
    for (int i = 0; i < writer->results->nb_metrics; i++)
        if (!vx_writer_lacks(writer, i))
            put_score(writer, writer->results->metrics[i].name, scores->values[i]);
    fputs("/>\n", writer->file);
}

static void put_remarks(VxWriter *writer, const char *element, const VxWarnings *remarks)
{
    for (int i = 0; i < remarks->count; i++) {
        fprintf(writer->file, "    <%s code=\"", element);
        vx_put_xml_text(writer->file, remarks->items[i].code);
        fputs("\">", writer->file);
        vx_put_xml_text(writer->file, remarks->items[i].text);
        fprintf(writer->file, "</%s>\n", element);
    }
}

/* The element is left out if it is empty, so that a log without warnings has libvmaf's layout. */
static void write_vmafx_element(VxWriter *writer, const VxLogEnd *end)
{
    const VxStats *stats = end->stats;
    const VxWarnings *warnings = &stats->warnings;
    const VmafxVerdict *verdicts = end->verdicts;
    const bool is_partial = vx_coverage_is_partial(stats->coverage);

    if (!writer->results->label && !warnings->count && !end->nb_verdicts &&
        !stats->adjustments.count && !stats->choices.count && !is_partial)
        return;
    fputs("  <vmafx", writer->file);
    if (writer->results->label) {
        fputs(" rendition=\"", writer->file);
        vx_put_xml_text(writer->file, writer->results->label);
        fputc('"', writer->file);
    }
    if (stats->coverage.kind == VX_COVERAGE_UNKNOWN)
        fputs(" coverage=\"nan\"", writer->file);
    else if (is_partial)
        fprintf(writer->file, " coverage=\"%s\"",
                vx_format_fixed(&writer->number, stats->coverage.share, VX_COVERAGE_DECIMALS));
    fputs(">\n", writer->file);
    put_remarks(writer, "adjustment", &stats->adjustments);
    put_remarks(writer, "choice", &stats->choices);
    for (int i = 0; i < warnings->count; i++) {
        fputs("    <warning>", writer->file);
        vx_put_xml_text(writer->file, warnings->items[i].text);
        fputs("</warning>\n", writer->file);
    }
    for (int i = 0; i < end->nb_verdicts; i++) {
        fputs("    <gate fail_if=\"", writer->file);
        vx_put_xml_text(writer->file, verdicts[i].gate);
        fprintf(writer->file, "\" value=\"%s\" passed=\"%s\" />\n",
                vx_score_text(writer, verdicts[i].value), verdicts[i].passed ? "true" : "false");
    }
    fputs("  </vmafx>\n", writer->file);
}

static void write_tail(VxWriter *writer, const VxLogEnd *end)
{
    const VxResults *results = writer->results;

    fputs("  </frames>\n  <pooled_metrics>\n", writer->file);
    for (int i = 0; i < results->nb_metrics; i++) {
        fputs("    <metric name=\"", writer->file);
        vx_put_xml_text(writer->file, results->metrics[i].name);
        fputs("\" ", writer->file);
        for (int k = 0; k < VX_NB_LIBVMAF_POOLS && !vx_writer_lacks(writer, i); k++)
            put_score(writer, vx_logged_pools[k].name,
                      vx_series_pool(&results->series[i], vx_logged_pools[k].pool));
        fputs("/>\n", writer->file);
    }
    fputs("  </pooled_metrics>\n  <aggregate_metrics ", writer->file);
    for (int i = 0; i < results->nb_aggregates; i++)
        put_score(writer, results->metrics[results->nb_metrics + i].name,
                  vx_total_value(&results->totals[i]));
    fputs("/>\n", writer->file);
    if (!end->libvmaf_version)
        write_vmafx_element(writer, end);
    fputs("</VMAF>\n", writer->file);
}

const VxLogFormat vx_log_xml = {
    .name = "xml", .head = write_head, .frame = write_frame, .tail = write_tail
};
