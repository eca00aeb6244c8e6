/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line of `vmafx merge`. */

#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/command/flags.h"
#include "host/command/merge/merge.h"
#include "host/command/summary/summary.h"
#include "host/log/destination.h"
#include "host/system/file.h"

#define PLACEHOLDER "{rendition}"

static const char help[] =
    "Usage: vmafx merge PART.json... --out LOG [FLAG...]\n"
    "\n"
    "Joins the parts that vmafx score has left in FOLDER/parts into the log that one\n"
    "pass would give, and prints a summary. The parts may come in any order. It fails\n"
    "if one is missing, duplicated or from another run.\n"
    "\n"
    "Example: vmafx merge qa/parts/*.json --out scores.csv\n"
    "\n"
    "  --out LOG       The extension chooses the format: .xml, .csv, .sub, .jsonl, or\n"
    "                  else JSON. - is stdout.\n"
    "                  Each rendition gets its own log. If there are several,\n"
    "                  scores.json becomes scores.720p.json and so on. To put the\n"
    "                  name elsewhere, write {rendition}, as in\n"
    "                  'logs/{rendition}.json'.\n"
    "  --strict        Exit with 1 after any warning. Parts that were scored with\n"
    "                  this flag need it no more.\n"
    "  --allow CODE    Accept a further kind of warning, such as length.\n"
    "  --summary FILE  Also write the results of all renditions, as .json, .csv, .md,\n"
    "                  or .xml for JUnit. This and --allow may be repeated.\n"
    "\n"
    "Exit status: 0 on success, 1 if a gate failed, 2 after an error.\n";

enum { FLAG_OUT = VX_FIRST_FLAG, FLAG_STRICT, FLAG_ALLOW, FLAG_SUMMARY };

static const struct option flags[] = {
    { "out", required_argument, NULL, FLAG_OUT },
    { "strict", no_argument, NULL, FLAG_STRICT },
    { "allow", required_argument, NULL, FLAG_ALLOW },
    { "summary", required_argument, NULL, FLAG_SUMMARY },
    { "help", no_argument, NULL, VX_FLAG_HELP },
    { 0 },
};

typedef struct Arguments {
    VxStrings parts, summaries;
    const char *out;
    VxStrictness strictness;
    bool wants_help;
} Arguments;

static void name_log(VxStrings *paths, const char *out, const char *label, bool is_only_rendition)
{
    const char *place = strstr(out, PLACEHOLDER), *dot = strrchr(vx_file_name(out), '.');

    if (place)
        vx_strings_add(paths, "%.*s%s%s", (int)(place - out), out, label,
                       place + strlen(PLACEHOLDER));
    else if (is_only_rendition)
        vx_strings_add(paths, "%s", out);
    else
        vx_strings_add(paths, "%.*s.%s%s", (int)(dot ? (size_t)(dot - out) : strlen(out)), out,
                       label, dot ? dot : "");
}

static int write_logs(const VxPartSet *set, const char *out, VxMergeOptions options, VxError *error)
{
    const int count = vx_count_renditions(set);
    VxStrings paths = { 0 };
    bool has_failed_gate = false;
    int ret;

    if (count > 1 && !strcmp(out, "-"))
        return vx_fail(error,
                       "stdout can take only one log, but the parts are of %d renditions; give "
                       "--out a file name",
                       count);
    for (int i = 0; i < set->count; i += set->parts->nb_parts)
        name_log(&paths, out, set->parts[i].description.label, count == 1);
    options.paths = (const char *const *)paths.items;
    ret = vx_strings_check(&paths, error);
    for (int i = 0; i < paths.count && ret >= 0; i++)
        ret = vx_destination_check(paths.items[i], &vx_log_kind, error);
    if (ret >= 0)
        ret = vx_merge(set, &options, &has_failed_gate, error);
    for (int i = 0; i < paths.count && ret >= 0; i++)
        if (strcmp(paths.items[i], out) != 0)
            vx_say("wrote %s", paths.items[i]);
    vx_strings_free(&paths);
    return has_failed_gate ? VX_EXIT_GATE_FAILED : ret;
}

static int check_out(const char *out, VxError *error)
{
    const char *name = vx_file_name(out);
    VxFileStatus status;

    if (!*name || (!vx_stat(out, &status) && status.type == VX_FOLDER))
        return vx_fail(error, "--out: '%s' is a folder; give a file name, such as scores.json",
                       out);
    /* This comes of putting --out just before a list of parts. */
    if (vx_is_part_name(name))
        return vx_fail(
            error, "--out: %s would replace a part; give the log another name, such as scores.json",
            out);
    return 0;
}

/* An interrupted run may have left parts of two strictnesses, and the stricter one counts. */
static VxStrictness find_strictness(const VxPartSet *set, VxStrictness asked)
{
    uint64_t allowed = UINT64_MAX;

    for (const VxPart *part = set->parts; part < set->parts + set->count; part++) {
        asked.is_on |= part->strictness.is_on;
        allowed &= part->strictness.allowed;
    }
    asked.allowed |= allowed;
    return asked;
}

static int merge(const Arguments *arguments, VxSummary *summary, VxError *error)
{
    VxMergeOptions options = { 0 };
    VxPartSet set = { 0 };
    int ret = vx_summary_add_title(summary, NULL, NULL, &options.summary, error);

    for (int i = 0; i < arguments->parts.count && ret >= 0; i++)
        ret = vx_part_set_add(&set, arguments->parts.items[i], error);
    if (ret >= 0)
        ret = vx_part_set_check(&set, error);
    options.strictness = find_strictness(&set, arguments->strictness);
    if (ret >= 0)
        ret = write_logs(&set, arguments->out, options, error);
    vx_part_set_free(&set);
    return ret;
}

static int take_flag(Arguments *arguments, int flag, VxError *error)
{
    switch (flag) {
    case VX_NOT_A_FLAG:
        vx_strings_add(&arguments->parts, "%s", optarg);
        return vx_strings_check(&arguments->parts, error);
    case FLAG_OUT:
        arguments->out = optarg;
        return 0;
    case FLAG_STRICT:
        arguments->strictness.is_on = true;
        return 0;
    case FLAG_ALLOW:
        return vx_error_context(vx_strictness_allow(&arguments->strictness, optarg, error), error,
                                "--allow");
    case FLAG_SUMMARY:
        return vx_error_context(vx_summary_add_path(&arguments->summaries, optarg, error), error,
                                "--summary");
    default:
        arguments->wants_help = true;
        return 0;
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
    if (!arguments->parts.count || !arguments->out)
        return vx_fail(
            error,
            "name the parts and the log, as in: vmafx merge qa/parts/*.json --out scores.json");
    return check_out(arguments->out, error);
}

int vx_command_merge(int argc, char **argv, VxError *error)
{
    Arguments arguments = { 0 };
    VxSummary summary = { .paths = &arguments.summaries };
    int ret = parse(&arguments, argc, argv, error);

    if (arguments.wants_help)
        fputs(help, stdout);
    else if (ret >= 0 && (ret = vx_summary_prepare(&summary, error)) >= 0)
        ret = vx_summary_write(&summary, merge(&arguments, &summary, error), error);
    vx_summary_free(&summary);
    vx_strings_free(&arguments.parts);
    vx_strings_free(&arguments.summaries);
    return ret;
}
