/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fate-tests/unit/unit.h"

#include <locale.h>
#include <stdio.h>

#include "host/system/file.h"

char last_message[1024];
int nb_messages;

static void keep_message(void *opaque, VmafxLevel level, const char *message)
{
    (void)opaque, (void)level;
    snprintf(last_message, sizeof(last_message), "%s", message);
    nb_messages++;
}

const VmafxLogger logger = { keep_message, NULL };

static char folder[VX_PATH_SIZE];

int enter_folder(void **state)
{
    snprintf(folder, sizeof(folder), "%s/vmafx-unit-%d", vx_temporary_root(), (int)getpid());
    return vx_mkdir(folder) || chdir(folder);
}

int leave_folder(void **state)
{
    unlink("log");
    if (unlink("link"))
        rmdir("link");
    setlocale(LC_ALL, "C");
    return chdir("/") || rmdir(folder);
}

/* clang-format off */
#define GROUP(name) { #name, test_##name }
static const struct {
    const char *name;
    int (*run)(void);
} groups[] = {
    GROUP(numbers), GROUP(options), GROUP(model), GROUP(pairing), GROUP(plan), GROUP(form),
    GROUP(alignment), GROUP(properties), GROUP(scorer), GROUP(log), GROUP(system), GROUP(cut),
    GROUP(estimate), GROUP(arguments), GROUP(tracker), GROUP(steering), GROUP(pipeline),
    GROUP(pipeline_arguments), GROUP(colour), GROUP(fields), GROUP(survey), GROUP(geometry),
    GROUP(ladder), GROUP(recovery), GROUP(libvmaf_objects), GROUP(libvmaf_scores),
    GROUP(threads), GROUP(loader),
#ifndef _WIN32
    GROUP(cores), GROUP(libvmaf_process),
#endif
};
/* clang-format on */

static int run_group(const char *name)
{
    for (size_t i = 0; i < sizeof(groups) / sizeof(*groups); i++)
        if (!strcmp(groups[i].name, name))
            return groups[i].run();
    fprintf(stderr, "there is no group '%s'\n", name);
    return 1;
}

/* The arguments name the groups to run, by default all. */
int main(int argc, char **argv)
{
    int failed = 0;

    cmocka_set_message_output(CM_OUTPUT_TAP);
    for (size_t i = 0; argc == 1 && i < sizeof(groups) / sizeof(*groups); i++)
        failed |= groups[i].run();
    for (int i = 1; i < argc; i++)
        failed |= run_group(argv[i]);
    return failed != 0;
}
