/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmafx command. See doc/command.md. */

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/system/program.h"
#include "host/util/files.h"

#define EXIT_ERROR 2

const char *vx_invoked_as;

static const char help[] =
    "Usage: vmafx score --reference SOURCE RENDITION... --out FOLDER\n"
    "       vmafx merge PART.json... --out LOG.json\n"
    "       vmafx report LOG.json... --out REPORT.html\n"
    "       vmafx compare BASELINE NEW\n"
    "\n"
    "  score    Score encodes against their source with VMAF and other metrics, in\n"
    "           parallel parts. Writes a log for each encode, and an HTML report.\n"
    "  merge    Join the parts that score has left into one log for each encode.\n"
    "  report   Make an HTML report from JSON logs of vmafx or libvmaf.\n"
    "  compare  Test the logs of a new run against those of a baseline.\n"
    "\n"
    "Example: vmafx score --reference source.mov 720p.mp4 1080p.mp4 --out qa\n"
    "\n"
    "Type vmafx COMMAND --help for its flags, or vmafx --version for the version.\n"
    "Exit status: 0 on success, 1 if --fail-if or --strict failed or compare found a\n"
    "regression, 2 after an error.\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv, VxError *error);
} commands[] = {
    { "score", vx_command_score },
    { "merge", vx_command_merge },
    { "report", vx_command_report },
    { "compare", vx_command_compare },
};

/* Jansson's parser overlooks some failed allocations, and would go on with a shortened number. */
static void *allocate_for_json(size_t size)
{
    void *block = malloc(size);

    if (!block) {
        vx_say("out of memory");
        exit(EXIT_ERROR);
    }
    return block;
}

static int run(int argc, char **argv, VxError *error)
{
    for (int i = 0; i < VX_COUNT(commands); i++)
        if (!strcmp(*argv, commands[i].name))
            return commands[i].run(argc, argv, error);
    if (!strcmp(*argv, "--help") || !strcmp(*argv, "-h") || !strcmp(*argv, "help"))
        fputs(help, stdout);
    else if (!strcmp(*argv, "--version"))
        printf("vmafx %s\n", vmafx_version());
    else
        return vx_fail(error,
                       "unknown command '%s'; the commands are score, merge, report and compare",
                       *argv);
    return 0;
}

int main(int argc, char **argv)
{
    VxError error = { 0 };
    int ret;

    if (!vx_begin_program(&argc, &argv))
        return EXIT_ERROR;
    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_ERROR;
    }
    vx_clear_leftovers(vx_temporary_root());
    vx_invoked_as = argv[0];
    json_set_alloc_funcs(allocate_for_json, free);
    ret = run(argc - 1, argv + 1, &error);
    if (ret >= 0 && !vx_flush_stdout())
        ret = vx_fail_errno(&error, "cannot write to stdout");
    if (ret < 0)
        vx_say("%s", error.text);
    return ret < 0 ? EXIT_ERROR : ret;
}
