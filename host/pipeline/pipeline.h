/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The state behind host/vmafx_pipeline.h. pipeline.c sets it up, push.c and pull.c move frames
 * through it, and finish.c gives the results. Functions in this folder log their own errors, unless
 * they take a VxError or their comment says that they return only -ENOMEM.
 */

#ifndef VMAFX_HOST_PIPELINE_PIPELINE_H
#define VMAFX_HOST_PIPELINE_PIPELINE_H

#include "host/pipeline/logs.h"
#include "host/pipeline/output.h"

typedef enum VxPipelinePhase {
    VX_PHASE_OPTIONS, /* until vmafx_pipeline_init() */
    VX_PHASE_INPUTS,  /* until vmafx_pipeline_start() */
    VX_PHASE_FRAMES,  /* until vmafx_pipeline_finish() */
    VX_PHASE_FINISHED,
    VX_PHASE_BROKEN, /* setting up has failed half way */
} VxPipelinePhase;

struct VmafxPipeline {
    VxPipelinePhase phase;
    VxShared shared;
    char *labels; /* the option "renditions" cut into pieces, to which the renditions point */
    VxPipelineInput inputs[VMAFX_MAX_INPUTS];
    VxRendition renditions[VMAFX_MAX_RENDITIONS];
    VxLogs logs;
    VxOutputQueue output;

    int failure;    /* the first error in pushing or pulling */
    bool is_pulled; /* to its end */
};

/* Fails, with a message that names the function, unless the pipeline is in this phase. */
int vx_pipeline_check_phase(const VmafxPipeline *pipeline, VxPipelinePhase phase,
                            const char *function);

#define VX_REQUIRE_PHASE(pipeline, phase)                                                          \
    do {                                                                                           \
        if (!(pipeline) || vx_pipeline_check_phase(pipeline, phase, __func__) < 0)                 \
            return -EINVAL;                                                                        \
    } while (0)

/* NULL if there is no such rendition, or no pipeline. */
static inline const VxRendition *vx_pipeline_rendition(const VmafxPipeline *pipeline, int index)
{
    if (!pipeline || index < 0 || index >= pipeline->shared.nb_renditions)
        return NULL;
    return &pipeline->renditions[index];
}

#endif /* VMAFX_HOST_PIPELINE_PIPELINE_H */
