/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the subcommands need to read their flags. */

#ifndef VMAFX_HOST_COMMAND_FLAGS_H
#define VMAFX_HOST_COMMAND_FLAGS_H

#include <getopt.h>

#include "host/command/text.h"

/* A subcommand numbers its own flags from VX_FIRST_FLAG. VX_NOT_A_FLAG is a file's name. */
enum { VX_NO_MORE_FLAGS, VX_NOT_A_FLAG, VX_FLAG_HELP = 'h', VX_FIRST_FLAG = 256 };

/*
 * Reads the next argument into `flag`, and leaves its value in optarg. In a flag's name, _ may
 * stand for -.
 */
int vx_next_flag(int argc, char **argv, const struct option *flags, int *flag, VxError *error);

/* These read a flag's value. The caller puts the flag's name before their errors. */
int vx_read_integer(const char *text, int least, int most, int *value, VxError *error);
int vx_read_duration(const char *text, double *seconds, VxError *error);
int vx_read_frame_rate(const char *text, double *rate, VxError *error);

/* Sets `value` to the index of the text among the words, which end with NULL. Ignores case. */
int vx_read_choice(const char *text, const char *const *words, int *value, VxError *error);

#endif /* VMAFX_HOST_COMMAND_FLAGS_H */
