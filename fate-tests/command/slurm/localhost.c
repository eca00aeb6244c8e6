/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Preloaded into Slurm's daemons, which can be bound only to the address of the host's name. */

#include <stdio.h>
#include <unistd.h>

int gethostname(char *name, size_t len)
{
    snprintf(name, len, "localhost");
    return 0;
}
