/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the scorer needs of a backend: it hands in jobs, and collects their sums later. */

#ifndef VMAFX_HOST_BACKEND_BACKEND_H
#define VMAFX_HOST_BACKEND_BACKEND_H

#include "host/backend/threads.h"
#include "host/score/plan.h"

/* The message, with a reason, where "auto" does not use a GPU. */
#define VX_STAYING_ON_CPU "staying on the CPU: %s"

/* One pair of pictures. It stays valid until no later job reads it. */
typedef struct VxJob {
    int64_t frame;
    bool logged; /* neither left out by subsampling, nor overlap */
    bool scored; /* logged, or scored for the seam check */
    VmafxOrigin origin;
    VmafxRole role;
    VmafxPicture pictures[VX_NB_PICTURES];
    struct VxJob *earlier[VX_MAX_LAG]; /* the previous frames' jobs, the latest first */

    /* These serve host/score/sharing.h. `lender` is cleared once it has delivered its sums. */
    bool borrows;
    VmafxScorer *lender;
    struct VxJob *next_borrower;
    uint64_t *borrowed_sums;
    /*
     * The job that was sent first for this reference picture, which may be this one. It can be read
     * only while this job is being submitted. So many more siblings may still send the picture.
     */
    struct VxJob *eldest;
    int nb_to_come;

    /* Set by the backend. */
    struct VxCudaCopy *reference_copy;            /* on a GPU, for the siblings to read as well */
    unsigned steps;                               /* a bit for each of the plan's steps that runs */
    VxPlane unconverted[VX_MAX_PLANES];           /* what the conversions read */
    VxPlane unscaled[VX_MAX_STEPS];               /* by step, what a scaling reads */
    VxPlane prepared[VX_MAX_STEPS];               /* by step, what it writes */
    VxPlane views[VX_NB_PICTURES][VX_MAX_PLANES]; /* in memory that the backend can read */
    uint64_t *sums;                               /* plan->nb_sums values, zeroed by the scorer */
} VxJob;

/* A backend's state for one scorer. Each backend's own struct begins with it. */
typedef struct VxQueue {
    const VxPlan *plan;
    const char *backend; /* the backend's name in logs */
    int depth;           /* jobs in flight that keep the backend busy; at most plan->max_depth */
} VxQueue;

typedef struct VxBackendOps {
    /* The caller closes *queue if it is set, also after a failure. */
    int (*open_queue)(VmafxBackend *backend, const VxPlan *plan, VxQueue **queue, VxError *error);

    /*
     * Starts a job. Jobs come in order. If the first job has earlier ones, from another backend,
     * they must be complete, and this backend may change their views.
     */
    int (*submit)(VxQueue *queue, VxJob *job, VxError *error);

    /*
     * Returns 0 once the job's sums are complete, and -EAGAIN until then. On CUDA, jobs must be
     * collected in order.
     */
    int (*collect)(VxQueue *queue, VxJob *job, bool wait, VxError *error);

    /* Returns when nothing reads the jobs' pictures any more. */
    void (*close_queue)(VxQueue *queue);
    void (*close)(VmafxBackend *backend);
} VxBackendOps;

/* Each backend's own struct begins with this one. */
struct VmafxBackend {
    const VxBackendOps *ops;
    unsigned cpu_flags;
    char description[160];
};

/* These work as the public functions do, but take their threads from a pool unless that is NULL. */
int vx_backend_open_cpu(VmafxBackend **backend, const VmafxCpuOptions *options, VxThreadPool *pool,
                        const VmafxLogger *logger);
int vx_backend_open_auto(VmafxBackend **backend, const VmafxCpuOptions *cpu, VxThreadPool *pool,
                         const VmafxCudaOptions *cuda, const VmafxLogger *logger);

static inline int vx_queue_slots(const VxQueue *queue)
{
    return queue->depth + queue->plan->lag;
}

/*
 * Returns the job's index in a ring of picture copies. A slot is reused only when no job reads its
 * picture any more.
 */
static inline int vx_job_slot(const VxJob *job, const VxQueue *queue)
{
    return (int)(job->frame % vx_queue_slots(queue));
}

/*
 * The ring holds the jobs in flight, finished jobs that wait for later frames, and earlier jobs
 * whose sums are still read.
 */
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
    return pass->nb_sums && vx_pass_covers(pass, job) && job->frame >= pass->first_frame &&
           !(job->borrows && vx_pass_is_shared(pass));
}

static inline const VxPlane *vx_job_views(const VxJob *job, const VxPlan *plan, const VxPass *pass,
                                          int input)
{
    return job->views[pass->feature->reads_colour ? plan->colour_views[input] : input];
}

/* Returns the reference's luma from index + 1 frames before, or NULL if the pass reads none. */
static inline const VxPlane *vx_job_earlier(const VxJob *job, const VxPass *pass, int index)
{
    return index < pass->lag && job->earlier[index] ? job->earlier[index]->views[VX_REFERENCE]
                                                    : NULL;
}

/* Whether this job or a later one reads the picture. */
bool vx_job_needs(const VxJob *job, const VxPlan *plan, int picture);

/*
 * Chooses the steps that the job needs, and points its views at the planes that those will write,
 * in plan->prepared_size bytes of memory. A job that `is_complete` serves only later jobs.
 */
void vx_job_prepare(VxJob *job, const VxPlan *plan, const uint8_t *memory, bool is_complete);

static inline bool vx_job_has_step(const VxJob *job, int step)
{
    return job->steps >> step & 1;
}

#endif /* VMAFX_HOST_BACKEND_BACKEND_H */
