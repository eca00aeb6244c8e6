/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What all of the vmafx command shares. */

#ifndef VMAFX_HOST_COMMAND_COMMAND_H
#define VMAFX_HOST_COMMAND_COMMAND_H

#include <errno.h>

#include "host/util/message.h"

#define VX_MAX_RENDITIONS 16 /* the filter's */
#define VX_MAX_INPUTS     (VX_MAX_RENDITIONS + 1)
#define VX_MAX_PARTS      1000 /* Slurm's usual limit on an array */

/* Results beside 0 and other errors. */
#define VX_GATE_FAILED 1
#define VX_CANNOT_CUT  (-EILSEQ) /* only one pass can score these inputs */
#define VX_INTERRUPTED (-EINTR)

extern const char *vx_invoked_as; /* main()'s argv[0] */

/* Each takes its own name as argv[0]. */
int vx_command_score(int argc, char **argv, VxError *error);
int vx_command_merge(int argc, char **argv, VxError *error);

#endif /* VMAFX_HOST_COMMAND_COMMAND_H */
