/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line of `vmafx report`. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/flags.h"
#include "host/command/report/report.h"
#include "host/util/number.h"

static const char help[] =
    "Usage: vmafx report LOG.json... [--out PAGE.html] [FLAG...]\n"
    "\n"
    "Makes an HTML report from JSON logs of vmafx or libvmaf. The page is one file\n"
    "and opens offline. The logs in one folder form a bitrate ladder. If there are\n"
    "several ladders, each is compared with the first by BD-rate.\n"
    "\n"
    "Example: vmafx report old/*.json new/*.json --out comparison.html\n"
    "\n"
    "  --out PAGE           the page to write (default report.html); - is stdout\n"
    "  --summary FILE       also write the results of all renditions, as .json, .csv,\n"
    "                       .md, or .xml for JUnit; may be repeated\n"
    "  --ladder NAME        put the logs that follow into one ladder of this name\n"
    "  --bitrate NAME=RATE  set a rendition's bitrate in bits a second, such as\n"
    "                       720p=3M, or old/360p=800k for that of one ladder\n"
    "  --metric NAME        the metric to judge by (default the first model)\n"
    "  --frame-rate RATE    such as 25 or 30000/1001, for logs without frame times\n"
    "  --title TEXT         the page's title (default the source's file name)\n"
    "\n"
    "Exit status: 0 if the page was written, even if a gate failed; 2 after an error.\n";

enum {
    FLAG_OUT = VX_FIRST_FLAG,
    FLAG_SUMMARY,
    FLAG_LADDER,
    FLAG_BITRATE,
    FLAG_METRIC,
    FLAG_FRAME_RATE,
    FLAG_TITLE,
};

static const struct option flags[] = {
    { "out", required_argument, NULL, FLAG_OUT },
    { "summary", required_argument, NULL, FLAG_SUMMARY },
    { "ladder", required_argument, NULL, FLAG_LADDER },
    { "bitrate", required_argument, NULL, FLAG_BITRATE },
    { "metric", required_argument, NULL, FLAG_METRIC },
    { "frame-rate", required_argument, NULL, FLAG_FRAME_RATE },
    { "title", required_argument, NULL, FLAG_TITLE },
    { "help", no_argument, NULL, VX_FLAG_HELP },
    { 0 },
};

typedef struct Arguments {
    VxReportOptions options;
    VxReportLog *logs;
    VxReportBitrate *bitrates;
    VxStrings strings, summaries;
    const char *ladder;
    bool is_ladder_empty, wants_help;
} Arguments;

static int add_bitrate(Arguments *arguments, const char *text, VxError *error)
{
    static const char prefixes[] = "kKmMgG";
    const char *equals = strrchr(text, '='), *rest = equals ? equals + 1 : "", *prefix;
    double rate = 0;

    if (vx_read_number(&rest, &rate) && *rest && (prefix = strchr(prefixes, *rest))) {
        const int thousands = (int)(prefix - prefixes) / 2 + 1;

        rate *= pow(1000, thousands);
        rest++;
    }
    if (!equals || *rest || rate < 1 || isinf(rate))
        return vx_fail(error, "--bitrate: '%s' should look like 720p=3M, 720p=800k or 720p=800000",
                       text);
    arguments->bitrates[arguments->options.nb_bitrates++] = (VxReportBitrate){
        vx_strings_add(&arguments->strings, "%.*s", (int)(equals - text), text),
        rate,
    };
    return vx_strings_check(&arguments->strings, error);
}

/* Ends the present ladder, and begins one of this name. */
static int switch_ladder(Arguments *arguments, const char *name, VxError *error)
{
    if (arguments->is_ladder_empty)
        return vx_fail(error, "--ladder '%s' must come before its logs", arguments->ladder);
    arguments->ladder = name;
    arguments->is_ladder_empty = true;
    return 0;
}

static int take_flag(Arguments *arguments, int flag, VxError *error)
{
    VxReportOptions *options = &arguments->options;

    switch (flag) {
    case VX_NOT_A_FLAG:
        if (vx_is_summary(optarg)) /* a pattern for all JSON files in a folder may take one in */
            break;
        arguments->logs[options->nb_logs++] = (VxReportLog){ optarg, arguments->ladder };
        arguments->is_ladder_empty = false;
        break;
    case FLAG_OUT:
        options->out = optarg;
        break;
    case FLAG_SUMMARY:
        return vx_error_context(vx_summary_add_path(&arguments->summaries, optarg, error), error,
                                "--summary");
    case FLAG_LADDER:
        return switch_ladder(arguments, optarg, error);
    case FLAG_BITRATE:
        return add_bitrate(arguments, optarg, error);
    case FLAG_METRIC:
        options->metric = optarg;
        break;
    case FLAG_FRAME_RATE:
        return vx_error_context(vx_read_frame_rate(optarg, &options->frame_rate, error), error,
                                "--frame-rate");
    case FLAG_TITLE:
        options->title = optarg;
        break;
    default:
        arguments->wants_help = true;
    }
    return 0;
}

static int parse(Arguments *arguments, int argc, char **argv, VxError *error)
{
    int flag, ret;

    arguments->options.logs = arguments->logs = calloc(argc, sizeof(*arguments->logs));
    arguments->options.bitrates = arguments->bitrates = calloc(argc, sizeof(*arguments->bitrates));
    if (!arguments->logs || !arguments->bitrates)
        return vx_fail_memory(error);
    while (!arguments->wants_help) {
        if ((ret = vx_next_flag(argc, argv, flags, &flag, error)) < 0)
            return ret;
        if (flag == VX_NO_MORE_FLAGS)
            return switch_ladder(arguments, NULL, error);
        if ((ret = take_flag(arguments, flag, error)) < 0)
            return ret;
    }
    return 0;
}

static int write_report(const VxReportOptions *options, VxError *error)
{
    VxReport report;
    int ret = vx_report_read(&report, options, error);

    if (ret >= 0)
        ret = vx_report_write(&report, error);
    vx_report_free(&report);
    return ret;
}

int vx_command_report(int argc, char **argv, VxError *error)
{
    Arguments arguments = { 0 };
    VxSummary summary = { .paths = &arguments.summaries };
    int ret = parse(&arguments, argc, argv, error);

    if (arguments.summaries.count)
        arguments.options.summary = &summary;
    if (arguments.wants_help)
        fputs(help, stdout);
    else if (ret >= 0 && (ret = vx_summary_prepare(&summary, error)) >= 0)
        ret = vx_summary_write(&summary, write_report(&arguments.options, error), error);
    vx_summary_free(&summary);
    vx_strings_free(&arguments.summaries);
    vx_strings_free(&arguments.strings);
    free(arguments.bitrates);
    free(arguments.logs);
    return ret;
}
