/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs Slurm's own programs: sbatch, squeue and scancel. */

#ifndef VMAFX_HOST_COMMAND_SCORE_SLURM_QUEUE_H
#define VMAFX_HOST_COMMAND_SCORE_SLURM_QUEUE_H

#include "host/command/text.h"

typedef struct VxSlurmJob {
    long id;          /* of a job or a whole array, or 0 for none */
    char cluster[64]; /* "" unless it was submitted with --clusters, where IDs may repeat */
    bool is_own;      /* this process has submitted it, and so it has the same flags */
} VxSlurmJob;

/* Removes the variables that would mislead those programs or the jobs. Call it before the rest. */
int vx_slurm_clean_environment(VxError *error);

/* Refuses a user's flag for sbatch that the jobs cannot work with. */
int vx_slurm_check_flag(const char *flag, VxError *error);

/* The arguments are sbatch's whole command line, with --parsable. It reads the script on stdin. */
int vx_slurm_sbatch(const VxStrings *arguments, const char *script, VxSlurmJob *job,
                    VxError *error);

/* Cancels the job, also after an interruption. */
int vx_slurm_cancel(const VxSlurmJob *job, VxError *error);

/* Returns the command by which the user can cancel these two jobs of one cluster, or either. */
const char *vx_slurm_cancel_command(VxStrings *strings, const VxSlurmJob *first,
                                    const VxSlurmJob *second);

/* Sets the ID to 0 unless the job is still to run, or running. */
int vx_slurm_forget_if_ended(VxSlurmJob *job, VxError *error);

/* Waits until none of these jobs is in the queue. */
int vx_slurm_wait(const VxSlurmJob *jobs, int count, VxError *error);

#endif /* VMAFX_HOST_COMMAND_SCORE_SLURM_QUEUE_H */
