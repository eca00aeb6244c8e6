/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line of `vmafx compare`. */

#include <stdio.h>

#include "host/command/compare/compare.h"
#include "host/command/flags.h"

static const char help[] =
    "Usage: vmafx compare BASELINE NEW [FLAG...]\n"
    "\n"
    "Tests a new run against a baseline. The two are JSON logs of vmafx or libvmaf,\n"
    "or folders whose logs are matched by name. Without a limit, every value of\n"
    "every frame must be equal. With limits, only those are judged, and getting\n"
    "better passes. A missing rendition or frame is always a regression.\n"
    "\n"
    "Example: vmafx compare baseline qa --tolerance vmaf=0.1 --max-bitrate 1\n"
    "\n"
    "Limits (each may be repeated; without METRIC=, it is about the first model):\n"
    "  --tolerance METRIC=AMOUNT        how much worse a mean may get\n"
    "  --frame-tolerance METRIC=AMOUNT  how much worse any one frame may get\n"
    "  --max-bitrate PERCENT            how much a bitrate may grow\n"
    "  --max-bd-rate METRIC=PERCENT     the highest BD-rate of each folder's ladder\n"
    "\n"
    "  --update           make NEW the baseline, whatever the comparison shows\n"
    "  --out PAGE         draw both runs and their difference on an HTML page\n"
    "  --summary FILE     also write the results of all renditions, as .json, .csv,\n"
    "                     .md, or .xml for JUnit; may be repeated\n"
    "  --frame-rate RATE  such as 25 or 30000/1001, for logs without frame times\n"
    "\n"
    "Exit status: 0 without a regression, 1 with one, 2 after an error, such as runs\n"
    "that differ in model, reference, scoring size, subsampling or alignment.\n";

enum {
    FLAG_OUT = VX_FIRST_FLAG,
    FLAG_SUMMARY,
    FLAG_UPDATE,
    FLAG_FRAME_RATE,
    FLAG_LIMIT, /* plus its kind */
};

static const struct option flags[] = {
    { "tolerance", required_argument, NULL, FLAG_LIMIT + VX_LIMIT_MEAN },
    { "frame-tolerance", required_argument, NULL, FLAG_LIMIT + VX_LIMIT_FRAME },
    { "max-bitrate", required_argument, NULL, FLAG_LIMIT + VX_LIMIT_BITRATE },
    { "max-bd-rate", required_argument, NULL, FLAG_LIMIT + VX_LIMIT_BD_RATE },
    { "update", no_argument, NULL, FLAG_UPDATE },
    { "out", required_argument, NULL, FLAG_OUT },
    { "summary", required_argument, NULL, FLAG_SUMMARY },
    { "frame-rate", required_argument, NULL, FLAG_FRAME_RATE },
    { "help", no_argument, NULL, VX_FLAG_HELP },
    { 0 },
};

typedef struct Arguments {
    VxCompareOptions options;
    int nb_runs;
    VxStrings summaries;
    bool wants_help;
} Arguments;

static int take_flag(Arguments *arguments, int flag, VxError *error)
{
    VxCompareOptions *options = &arguments->options;

    switch (flag) {
    case VX_NOT_A_FLAG:
        if (arguments->nb_runs < VX_NB_RUNS)
            options->runs[arguments->nb_runs] = optarg;
        arguments->nb_runs++;
        return 0;
    case VX_FLAG_HELP:
        arguments->wants_help = true;
        return 0;
    case FLAG_OUT:
        options->out = optarg;
        return 0;
    case FLAG_SUMMARY:
        return vx_error_context(vx_summary_add_path(&arguments->summaries, optarg, error), error,
                                "--summary");
    case FLAG_UPDATE:
        options->updates = true;
        return 0;
    case FLAG_FRAME_RATE:
        return vx_error_context(vx_read_frame_rate(optarg, &options->frame_rate, error), error,
                                "--frame-rate");
    default:
        return vx_limits_add(&options->limits, flag - FLAG_LIMIT, optarg, error);
    }
}

static int parse(Arguments *arguments, int argc, char **argv, VxError *error)
{
    int flag, ret;

    while ((ret = vx_next_flag(argc, argv, flags, &flag, error)) >= 0 && flag != VX_NO_MORE_FLAGS)
        if ((ret = take_flag(arguments, flag, error)) < 0 || arguments->wants_help)
            return ret;
    if (ret < 0)
        return ret;
    if (arguments->nb_runs != VX_NB_RUNS || !*arguments->options.runs[VX_BASELINE])
        return vx_fail(error, "name two logs or two folders, the baseline first, as in: vmafx "
                              "compare baseline qa");
    return 0;
}

int vx_command_compare(int argc, char **argv, VxError *error)
{
    Arguments arguments = { 0 };
    VxSummary summary = { .paths = &arguments.summaries };
    int ret = parse(&arguments, argc, argv, error);

    if (arguments.wants_help)
        fputs(help, stdout);
    else if (ret >= 0 && (ret = vx_summary_prepare(&summary, error)) >= 0)
        ret = vx_summary_write(&summary, vx_compare(&arguments.options, &summary, error), error);
    vx_summary_free(&summary);
    vx_strings_free(&arguments.summaries);
    vx_limits_free(&arguments.options.limits);
    return ret;
}
