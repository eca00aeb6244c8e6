/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line of `vmafx report`. */

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/report/report.h"
#include "host/number.h"

enum {
    OPERAND = 1,
    OPTION_LADDER = 256,
    OPTION_BITRATE,
    OPTION_METRIC,
    OPTION_FRAME_RATE,
    OPTION_TITLE,
};

typedef struct Arguments {
    VxReportOptions options;
    VxReportLog *logs;
    VxReportBitrate *bitrates;
    const char *ladder;
    bool is_ladder_empty, wants_help;
} Arguments;

static const char usage[] =
    "Usage: vmafx report [OPTION...] LOG.json...\n"
    "Makes one HTML page, which opens offline, from JSON logs of vmafx or libvmaf.\n"
    "The logs of one folder are a ladder. Each further ladder gets a BD-rate against the first.\n"
    "\n"
    "  -o, --out FILE           the page (report.html); - is the standard output\n"
    "      --ladder NAME        the logs that follow are one ladder, whatever their folders\n"
    "      --bitrate NAME=RATE  a rendition's bitrate, such as 720p=3M or old/360p=800k\n"
    "      --metric NAME        the metric to show (the first model)\n"
    "      --frame-rate RATE    such as 25 or 30000/1001, for logs without times\n"
    "      --title TEXT         the page's title (the reference's name)\n"
    "  -h, --help               this text\n";

static int add_bitrate(Arguments *arguments, const char *text, VxError *error)
{
    static const char prefixes[] = "kKmMgG";
    VxReportBitrate *bitrate = &arguments->bitrates[arguments->options.nb_bitrates];
    const char *equals = strrchr(text, '='), *rest = equals ? equals + 1 : "", *prefix;
    double rate = 0;

    if (vx_read_number(&rest, &rate) && *rest && (prefix = strchr(prefixes, *rest))) {
        const int thousands = (int)(prefix - prefixes) / 2 + 1;

        rate *= pow(1000, thousands);
        rest++;
    }
    if (!equals || *rest || rate < 1 || isinf(rate))
        return vx_fail(error, "--bitrate '%s': it should look like 720p=3M, or 800k, or 800000",
                       text);
    if (!(bitrate->name = strndup(text, equals - text)))
        return vx_fail_memory(error);
    bitrate->rate = rate;
    arguments->options.nb_bitrates++;
    return 0;
}

static int parse_frame_rate(double *rate, const char *text, VxError *error)
{
    const char *rest = text;
    double divisor = 1;

    if (!vx_read_number(&rest, rate) ||
        (*rest && (*rest != '/' || !vx_parse_number(rest + 1, &divisor))) || divisor <= 0 ||
        !isnormal(*rate /= divisor) || *rate < 0)
        return vx_fail(error, "--frame-rate '%s': it should look like 25 or 30000/1001", text);
    return 0;
}

static void add_log(Arguments *arguments, const char *path)
{
    arguments->logs[arguments->options.nb_logs++] = (VxReportLog){ path, arguments->ladder };
    arguments->is_ladder_empty = false;
}

static int end_ladder(const Arguments *arguments, VxError *error)
{
    if (arguments->is_ladder_empty)
        return vx_fail(error, "--ladder '%s' must come before its logs", arguments->ladder);
    return 0;
}

static int take_option(Arguments *arguments, int option, const char *word, VxError *error)
{
    VxReportOptions *options = &arguments->options;
    int ret = 0;

    switch (option) {
    case OPERAND:
        add_log(arguments, optarg);
        break;
    case 'o':
        options->out = optarg;
        break;
    case OPTION_LADDER:
        ret = end_ladder(arguments, error);
        arguments->ladder = optarg;
        arguments->is_ladder_empty = true;
        break;
    case OPTION_BITRATE:
        return add_bitrate(arguments, optarg, error);
    case OPTION_METRIC:
        options->metric = optarg;
        break;
    case OPTION_FRAME_RATE:
        return parse_frame_rate(&options->frame_rate, optarg, error);
    case OPTION_TITLE:
        options->title = optarg;
        break;
    case 'h':
        arguments->wants_help = true;
        break;
    case ':':
        return vx_fail(error, "%s needs a value", word);
    default:
        return vx_fail(error, "unknown option '%s'; see vmafx report --help", word);
    }
    return ret;
}

static int parse(Arguments *arguments, int argc, char **argv, VxError *error)
{
    static const struct option known[] = {
        { "out", required_argument, NULL, 'o' },
        { "ladder", required_argument, NULL, OPTION_LADDER },
        { "bitrate", required_argument, NULL, OPTION_BITRATE },
        { "metric", required_argument, NULL, OPTION_METRIC },
        { "frame-rate", required_argument, NULL, OPTION_FRAME_RATE },
        { "title", required_argument, NULL, OPTION_TITLE },
        { "help", no_argument, NULL, 'h' },
        { 0 },
    };
    int option, ret;

    /* The leading - keeps the logs in their place among the options, which --ladder needs. */
    optind = 0;
    for (int word = 1; (option = getopt_long(argc, argv, "-:o:h", known, NULL)) != -1;
         word = optind)
        if ((ret = take_option(arguments, option, argv[word], error)) < 0 || arguments->wants_help)
            return ret;
    while (optind < argc)
        add_log(arguments, argv[optind++]);
    return end_ladder(arguments, error);
}

int vx_command_report(int argc, char **argv, VxError *error)
{
    Arguments arguments = {
        .logs = calloc(argc, sizeof(*arguments.logs)),
        .bitrates = calloc(argc, sizeof(*arguments.bitrates)),
    };
    int ret = arguments.logs && arguments.bitrates ? parse(&arguments, argc, argv, error)
                                                   : vx_fail_memory(error);

    arguments.options.logs = arguments.logs;
    arguments.options.bitrates = arguments.bitrates;
    if (arguments.wants_help)
        fputs(usage, stdout);
    else if (ret >= 0)
        ret = vx_write_report(&arguments.options, error);
    for (int i = 0; i < arguments.options.nb_bitrates; i++)
        free((char *)arguments.bitrates[i].name);
    free(arguments.bitrates);
    free(arguments.logs);
    return ret;
}
