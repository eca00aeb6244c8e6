/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A target for libFuzzer that gives each input to `vmafx report` and `vmafx compare` as logs, and
 * to `vmafx merge` as parts. So it covers the scanner, both readers, and all that trusts what they
 * have read.
 */

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/command/text.h"
#include "host/util/files.h"

#define MAX_FILES 2

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts if the command fails without a message. Its own streams are left to libFuzzer. */
static void run(int (*command)(int, char **, VxError *), const VxStrings *paths)
{
    VxStrings arguments = { 0 };
    VxError error = { 0 };

    vx_strings_add_words(&arguments, "vmafx --out -");
    for (int i = 0; i < paths->count; i++)
        vx_strings_add(&arguments, "%s", paths->items[i]);
    optind = 0;
    if (arguments.failed || (command(arguments.count, arguments.items, &error) < 0 && !*error.text))
        abort();
    vx_strings_free(&arguments);
}

/* A form feed ends the first file and begins a second, so that seams and ladders are reached. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *files[MAX_FILES];
    VxStrings paths = { 0 };
    size_t start = 0;

    for (int i = 0; i < MAX_FILES && start <= size; i++) {
        const uint8_t *feed = i + 1 < MAX_FILES ? memchr(data, '\f', size) : NULL;
        const size_t length = feed ? (size_t)(feed - data) : size - start;

        if (!files[i] && !(files[i] = vx_unnamed_file(vx_temporary_root())))
            abort();
        if (pwrite(fileno(files[i]), data + start, length, 0) != (ssize_t)length ||
            ftruncate(fileno(files[i]), (off_t)length))
            abort();
        vx_strings_add(&paths, "/dev/fd/%d", fileno(files[i]));
        start += length + 1;
    }
    run(vx_command_report, &paths);
    run(vx_command_compare, &paths);
    run(vx_command_merge, &paths);
    vx_strings_free(&paths);
    return 0;
}
