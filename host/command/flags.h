/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the subcommands need to read their flags. */

#ifndef VMAFX_HOST_COMMAND_FLAGS_H
#define VMAFX_HOST_COMMAND_FLAGS_H

#include <getopt.h>

#include "host/command/text.h"

/* What vx_next_flag() returns beside a flag's own number and errors. */
enum { VX_NO_MORE_FLAGS, VX_NOT_A_FLAG, VX_FIRST_FLAG = 256 };

/* Takes the arguments in their order, and leaves the value in optarg. _ may stand for -. */
int vx_next_flag(int argc, char **argv, const struct option *flags, VxError *error);

/* Their errors lack the flag's name. */
int vx_read_integer(const char *text, int least, int most, int *value, VxError *error);
int vx_read_duration(const char *text, double *seconds, VxError *error);

/* Takes one of the words, which end with NULL, in any case. */
int vx_read_choice(const char *text, const char *const *words, int *value, VxError *error);

#endif /* VMAFX_HOST_COMMAND_FLAGS_H */
