/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The vmafx command. See doc/command.md. */

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/command/console.h"
#include "host/command/report/report.h"

#define EXIT_ERROR 2

const char *vx_invoked_as;

static const char help[] =
    "Usage: vmafx score --reference SOURCE RENDITION... --out FOLDER\n"
    "       vmafx merge PART.json... --out LOG.json\n"
    "       vmafx report LOG.json... --out REPORT.html\n"
    "\n"
    "  score    scores encodes against their source with VMAF and more, in parts that run\n"
    "           at once on this machine or under Slurm, and writes logs and a report\n"
    "  merge    joins such parts into the log that one pass would give\n"
    "  report   makes one HTML page of logs, those of libvmaf too\n"
    "\n"
    "Each has its own --help. vmafx --version prints the version.\n"
    "Exit status: 0 passed, 1 a gate failed, 2 an error.\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv, VxError *error);
} commands[] = {
    { "score", vx_command_score },
    { "merge", vx_command_merge },
    { "report", vx_command_report },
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
        return vx_fail(error, "unknown command '%s'; there are score, merge and report", *argv);
    return 0;
}

int main(int argc, char **argv)
{
    VxError error = { 0 };
    int ret;

    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_ERROR;
    }
    vx_invoked_as = argv[0];
    json_set_alloc_funcs(allocate_for_json, free);
    ret = run(argc - 1, argv + 1, &error);
    if (ret >= 0 && (fflush(stdout) || ferror(stdout)))
        ret = vx_fail_errno(&error, "cannot write to standard output");
    if (ret < 0)
        vx_say("%s", error.text);
    return ret < 0 ? EXIT_ERROR : ret;
}
