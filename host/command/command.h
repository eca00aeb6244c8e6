/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Limits and result codes that all subcommands share. */

#ifndef VMAFX_HOST_COMMAND_COMMAND_H
#define VMAFX_HOST_COMMAND_COMMAND_H

#include <errno.h>

#include "host/pipeline/task_file.h"
#include "host/util/message.h"

#define VX_MAX_PARTS 1000 /* Slurm's usual limit on the size of a job array */

/* Of a title. One run of the filter takes VMAFX_MAX_RENDITIONS, so more are scored in turns. */
#define VX_MAX_RENDITIONS 63
#define VX_MAX_INPUTS     (VX_MAX_RENDITIONS + 1)

#define VX_MAX_LOGGED_METRICS 1024 /* in a log or a part that is read */

#define VX_EXIT_GATE_FAILED 1

/* Callers treat this error, and VX_CANNOT_CUT, differently from the rest. */
#define VX_INTERRUPTED (-EINTR) /* by SIGINT, SIGTERM or SIGHUP */

extern const char *vx_invoked_as; /* main()'s argv[0] */

/*
 * A subcommand gets its own name as argv[0]. It returns the exit status, 0 or VX_EXIT_GATE_FAILED,
 * or a negative error.
 */
int vx_command_score(int argc, char **argv, VxError *error);
int vx_command_merge(int argc, char **argv, VxError *error);
int vx_command_report(int argc, char **argv, VxError *error);
int vx_command_compare(int argc, char **argv, VxError *error);

#endif /* VMAFX_HOST_COMMAND_COMMAND_H */
