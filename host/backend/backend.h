/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the scorer needs of a backend: it hands in jobs, and collects their sums later. */

#ifndef VMAFX_HOST_BACKEND_BACKEND_H
#define VMAFX_HOST_BACKEND_BACKEND_H

#include "host/score/plan.h"

/* One pair of pictures. It stays valid until no later job reads it. */
typedef struct VxJob {
    int64_t frame;
    bool logged; /* neither left out by subsampling, nor overlap */
    bool scored; /* that, or a witness */
    VmafxOrigin origin;
    VmafxRole role;
    VmafxPicture pictures[VX_NB_INPUTS];
    struct VxJob *earlier[VX_MAX_LAG]; /* the jobs of the frames before */

    /* See host/score/sharing.h. The lender is set until it has given its sums. */
    bool borrows;
    VmafxScorer *lender;
    struct VxJob *next_borrower;
    uint64_t *borrowed_sums;

    /* Set by the backend. */
    VxPlane unscaled[VX_MAX_SCALINGS];
    VxPlane views[VX_NB_INPUTS][VX_MAX_PLANES]; /* in memory that it can read */
    uint64_t *sums;                             /* plan->nb_sums of them, zeroed before */
} VxJob;

/* A backend's state for one scorer. Each backend's own struct begins with it. */
typedef struct VxQueue {
    const VxPlan *plan;
    const char *backend; /* for the log */
    int depth;           /* jobs in flight that keep the backend busy; at most plan->max_depth */
} VxQueue;

typedef struct VxBackendOps {
    /* After a failure too, the caller closes *queue if it is set. */
    int (*open_queue)(VmafxBackend *backend, const VxPlan *plan, VxQueue **queue, VxError *error);

    /* Takes jobs in order. Those before the first must be complete; their views may be changed. */
    int (*submit)(VxQueue *queue, VxJob *job, VxError *error);

    /* Returns 0 once the job's sums are complete, and -EAGAIN before. CUDA takes jobs in order. */
    int (*collect)(VxQueue *queue, VxJob *job, bool wait, VxError *error);

    /* Returns when nothing reads the jobs' pictures any more. */
    void (*close_queue)(VxQueue *queue);
    void (*close)(VmafxBackend *backend);
} VxBackendOps;

/* Each backend's own struct begins with it. */
struct VmafxBackend {
    const VxBackendOps *ops;
    unsigned cpu_flags;
    char description[160];
};

/* The job's place in a ring of copies. No picture is read any more when its slot comes up again. */
static inline int vx_job_slot(const VxJob *job, const VxQueue *queue)
{
    return (int)(job->frame % (queue->depth + queue->plan->lag));
}

/* Beside those in flight, there are jobs that wait for later ones, and earlier ones' sums. */
#define VX_MAX_SLOTS (VX_MAX_DEPTH + 2 * VX_MAX_LAG)

static inline bool vx_pass_covers(const VxPass *pass, const VxJob *job)
{
    return job->scored || pass->every_frame;
}

static inline bool vx_pass_is_shared(const VxPass *pass)
{
    return pass->reference_only && pass->every_frame;
}

static inline bool vx_pass_runs(const VxPass *pass, const VxJob *job)
{
    return pass->nb_sums && vx_pass_covers(pass, job) && job->frame >= pass->lag &&
           !(job->borrows && vx_pass_is_shared(pass));
}

/* The reference's luma, pass->lag frames before. */
static inline const VxPlane *vx_job_earlier(const VxJob *job, const VxPass *pass)
{
    return (pass->lag ? job->earlier[pass->lag - 1] : job)->views[VX_REFERENCE];
}

/* Whether this job or a later one reads the picture. */
bool vx_job_needs(const VxJob *job, const VxPlan *plan, int input);

/* Whether the plan's scalings must run before the job's passes. */
bool vx_job_is_scaled(const VxJob *job, const VxPlan *plan);

/* Points the views of planes that are scaled into plan->scaled_size bytes of memory. */
void vx_job_redirect(VxJob *job, const VxPlan *plan, const uint8_t *memory);

#endif /* VMAFX_HOST_BACKEND_BACKEND_H */
