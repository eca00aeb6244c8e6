/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sets a pipeline up, and frees it. */

#include "host/pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/pipeline/advance.h"
#include "host/pipeline/score_size.h"
#include "host/pipeline/scoring.h"
#include "host/pipeline/task_reply.h"
#include "host/pipeline/warn.h"
#include "host/score/metrics.h"
#include "host/results/gates.h"
#include "host/system/runtime.h"
#include "host/util/message.h"

int vx_pipeline_check_phase(const VmafxPipeline *pipeline, VxPipelinePhase phase,
                            const char *function)
{
    static const char *const times[] = {
        [VX_PHASE_OPTIONS] = "before vmafx_pipeline_init()",
        [VX_PHASE_INPUTS] = "between vmafx_pipeline_init() and vmafx_pipeline_start()",
        [VX_PHASE_FRAMES] = "between vmafx_pipeline_start() and vmafx_pipeline_finish()",
        [VX_PHASE_FINISHED] = "after vmafx_pipeline_finish()",
        [VX_PHASE_BROKEN] = "after the pipeline has failed to start",
    };

    if (pipeline->phase == phase)
        return 0;
    vx_message(&pipeline->shared.logger, VMAFX_ERROR, "%s() was called %s, but belongs %s",
               function, times[pipeline->phase], times[phase]);
    return -EINVAL;
}

int vmafx_pipeline_alloc(VmafxPipeline **pipeline, VmafxDialect dialect, const VmafxLogger *logger)
{
    VxShared *shared;
    VxError error;
    int ret;

    VX_REQUIRE(logger, pipeline != NULL);
    *pipeline = NULL;
    VX_REQUIRE(logger, (unsigned)dialect <= VMAFX_DIALECT_LIBVMAF_CUDA);
    if (!(*pipeline = calloc(1, sizeof(**pipeline))))
        return vx_log_out_of_memory(logger);

    shared = &(*pipeline)->shared;
    shared->dialect = dialect;
    if (logger)
        shared->logger = *logger;
    for (int i = 0; i < VMAFX_MAX_INPUTS; i++)
        shared->origins[i] = VMAFX_NO_TIME;
    if ((ret = vx_pipeline_options_init(&shared->options, dialect, &error)) < 0)
        vmafx_pipeline_free(pipeline);
    return vx_log_error(logger, ret, &error);
}

int vmafx_pipeline_set(VmafxPipeline *pipeline, const char *option, const char *value)
{
    VxShared *shared;
    VxError error;

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_OPTIONS);
    shared = &pipeline->shared;
    VX_REQUIRE(&shared->logger, option != NULL);
    return vx_log_error(
        &shared->logger,
        vx_pipeline_options_set(&shared->options, shared->dialect, option, value, &error), &error);
}

int vmafx_pipeline_resume(VmafxPipeline *pipeline, int segment,
                          const int64_t origins[VMAFX_MAX_INPUTS])
{
    VX_REQUIRE_PHASE(pipeline, VX_PHASE_OPTIONS);
    VX_REQUIRE(&pipeline->shared.logger, segment > 0 && origins != NULL);
    pipeline->shared.segment = segment;
    memcpy(pipeline->shared.origins, origins, sizeof(pipeline->shared.origins));
    return 0;
}

int64_t vmafx_pipeline_origin(const VmafxPipeline *pipeline, int input)
{
    const VxTimeline *longest = NULL;

    if (!pipeline || input < 0 || input >= VMAFX_MAX_INPUTS)
        return VMAFX_NO_TIME;
    /* Each rendition has its own timeline of the reference. */
    for (int i = 0; i < pipeline->shared.nb_renditions; i++) {
        const VxPairing *pairing = &pipeline->renditions[i].pairing;

        if (input == i)
            longest = &pairing->distorted;
        else if (input == pipeline->shared.nb_renditions &&
                 (!longest || pairing->reference.nb_frames > longest->nb_frames))
            longest = &pairing->reference;
    }
    return longest && longest->has_origin ? longest->origin : pipeline->shared.origins[input];
}

static int add_rendition(VmafxPipeline *pipeline, const char *label, VxError *error)
{
    const int count = pipeline->shared.nb_renditions;

    for (int i = 0; i < count; i++)
        if (!strcmp(pipeline->renditions[i].label, label))
            return vx_fail(error, "renditions has the label '%s' twice; each encode needs its own",
                           label);
    if (count == VMAFX_MAX_RENDITIONS)
        return vx_fail(error, "renditions has too many labels, from '%s' on; the most is %d", label,
                       VMAFX_MAX_RENDITIONS);
    if (!*label)
        return vx_fail(error, "renditions has an empty label; write it like 360p|720p");
    vx_rendition_init(&pipeline->renditions[count], &pipeline->shared, label);
    return 0;
}

static int add_renditions(VmafxPipeline *pipeline, VxError *error)
{
    char *rest;
    int ret = 0;

    if (!pipeline->shared.options.renditions) {
        vx_rendition_init(pipeline->renditions, &pipeline->shared, NULL);
        return 0;
    }
    if (!(rest = pipeline->labels = strdup(pipeline->shared.options.renditions)))
        return vx_fail_memory(error);
    while (rest && ret >= 0)
        ret = add_rendition(pipeline, strsep(&rest, "|"), error);
    return ret;
}

static void name_inputs(VmafxPipeline *pipeline)
{
    const int count = pipeline->shared.nb_renditions;

    for (int i = 0; i < count; i++) {
        const char *label = pipeline->renditions[i].label;

        pipeline->inputs[i] = (VxPipelineInput){ .index = i, .name = label ? label : "distorted" };
    }
    pipeline->inputs[count] = (VxPipelineInput){ .index = count, .name = "reference" };
}

/* A libvmaf dialect warns of each setting that it ignores. Those warnings belong in the logs. */
static void keep_warnings(void *opaque, VmafxLevel level, const char *message)
{
    VxShared *shared = opaque;
    VxError error;

    if (level != VMAFX_WARNING || vx_warnings_add(&shared->common_warnings, VX_CODE_OPTION, message,
                                                  VX_FINDING_NONE, &error) < 0)
        vx_message(&shared->logger, level, "%s", message);
}

static int parse_metrics_and_gates(VmafxPipeline *pipeline)
{
    VxShared *shared = &pipeline->shared;
    const VxPipelineOptions *options = &shared->options;
    const char *labels[VMAFX_MAX_RENDITIONS];
    int ret = vmafx_pool_parse(&shared->pool, options->pool, &shared->logger);

    if (ret >= 0)
        ret = vmafx_metrics_parse_as(&shared->metrics, shared->dialect, options->model,
                                     options->feature, &(VmafxLogger){ keep_warnings, shared });
    if (ret < 0 || !options->fail_if)
        return ret;
    for (int i = 0; i < shared->nb_renditions; i++)
        labels[i] = pipeline->renditions[i].label;
    return vmafx_gates_parse(&shared->gates, options->fail_if, labels,
                             pipeline->labels ? shared->nb_renditions : 0, &shared->logger);
}

static int init(VmafxPipeline *pipeline)
{
    VxShared *shared = &pipeline->shared;
    VxError error;
    int ret = vx_check_options(shared, &error);

    if (ret >= 0)
        ret = add_renditions(pipeline, &error);
    if (ret >= 0 && shared->options.part)
        ret = vx_part_open(&shared->part, shared->options.part, shared->nb_renditions + 1, &error);
    if (ret < 0)
        return vx_log_error(&shared->logger, ret, &error);

    name_inputs(pipeline);
    if ((ret = parse_metrics_and_gates(pipeline)) < 0)
        return ret;
    if ((ret = vx_gates_check_window(shared->gates, shared->options.window, &error)) < 0 ||
        (ret = vx_score_size_check(shared, &error)) < 0)
        return vx_log_error(&shared->logger, ret, &error);
    return vx_logs_open(&pipeline->logs, shared, pipeline->renditions);
}

int vmafx_pipeline_init(VmafxPipeline *pipeline)
{
    int ret;

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_OPTIONS);
    ret = init(pipeline);
    pipeline->phase = ret < 0 ? VX_PHASE_BROKEN : VX_PHASE_INPUTS;
    return ret;
}

int vmafx_pipeline_nb_inputs(const VmafxPipeline *pipeline)
{
    return pipeline && pipeline->shared.nb_renditions ? pipeline->shared.nb_renditions + 1 : 0;
}

const char *vmafx_pipeline_label(const VmafxPipeline *pipeline, int index)
{
    const VxRendition *rendition = vx_pipeline_rendition(pipeline, index);

    return rendition ? rendition->label : NULL;
}

const char *vmafx_pipeline_model_sha256(const VmafxPipeline *pipeline, int model)
{
    const VmafxMetrics *metrics = pipeline ? pipeline->shared.metrics : NULL;

    return metrics && model >= 0 && model < metrics->nb_models ? metrics->models[model].sha256
                                                               : NULL;
}

int vmafx_pipeline_set_input(VmafxPipeline *pipeline, int input, const VmafxInput *description)
{
    const VmafxLogger *logger;
    VxError error;

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_INPUTS);
    logger = &pipeline->shared.logger;
    VX_REQUIRE(logger, input >= 0 && input < vmafx_pipeline_nb_inputs(pipeline));
    VX_REQUIRE(logger, description != NULL);
    return vx_log_error(logger, vx_input_describe(&pipeline->inputs[input], description, &error),
                        &error);
}

static int open_readers(VmafxPipeline *pipeline, VxRendition *rendition)
{
    VxShared *shared = &pipeline->shared;
    const VxPipelineInput *dis = &pipeline->inputs[rendition->index];
    const VxPipelineInput *ref = &pipeline->inputs[shared->nb_renditions];
    const VxReader distorted = vx_reader_choose(dis, ref, shared->options.depth);
    const VxReader reference = vx_reader_choose(ref, dis, shared->options.depth);
    int ret = vx_readers_get(&shared->readers, &distorted, &rendition->distorted, &shared->logger);

    if (ret >= 0)
        ret = vx_readers_get(&shared->readers, &reference, &rendition->reference, &shared->logger);
    rendition->fitted_distorted = rendition->distorted;
    rendition->fitted_reference = rendition->reference;
    return ret;
}

/* The reference's context, or else that of the first input with pictures in device memory. */
static void *find_frames_context(const VmafxPipeline *pipeline)
{
    const int count = pipeline->shared.nb_renditions;
    void *context = pipeline->inputs[count].description.cuda_context;

    for (int i = 0; i < count && !context; i++)
        context = pipeline->inputs[i].description.cuda_context;
    return context;
}

/* Where NVDEC cannot start, ffmpeg decodes in software, and only the frames show it. */
static int reply_to_command(const VmafxPipeline *pipeline)
{
    const VxShared *shared = &pipeline->shared;
    unsigned gpu_inputs = 0;
    VxError error;

    for (int i = 0; i <= shared->nb_renditions; i++)
        gpu_inputs |= (unsigned)vx_input_is_on_gpu(&pipeline->inputs[i]) << i;
    return vx_log_error(&shared->logger,
                        vx_task_reply_inputs(shared->options.part, gpu_inputs, &error), &error);
}

static int start(VmafxPipeline *pipeline, const VmafxHardware *hardware)
{
    VxShared *shared = &pipeline->shared;
    const int count = shared->nb_renditions;
    int ret = shared->part.is_part ? reply_to_command(pipeline) : 0;

    vx_output_init(&pipeline->output, count);
    for (int i = 0; i < count && ret >= 0; i++)
        ret = open_readers(pipeline, &pipeline->renditions[i]);
    if (ret >= 0)
        ret = vx_backends_open(&shared->backends, &shared->options, hardware,
                               find_frames_context(pipeline), &shared->logger);
    for (int i = 0; i < count && ret >= 0; i++)
        ret = vx_scoring_start(&pipeline->renditions[i]);
    for (int i = 0; i < count && ret >= 0; i++)
        ret = vx_advance_start(&pipeline->renditions[i]);
    return ret;
}

int vmafx_pipeline_start(VmafxPipeline *pipeline, const VmafxHardware *given)
{
    VmafxHardware hardware = { 0 };
    const VmafxLogger *logger;
    VxError error;
    int ret = 0;

    VX_REQUIRE_PHASE(pipeline, VX_PHASE_INPUTS);
    logger = &pipeline->shared.logger;
    if (given)
        ret = VX_COPY_SIZED(VmafxHardware, &hardware, given, size, &error);
    for (int i = 0; i < vmafx_pipeline_nb_inputs(pipeline) && ret >= 0; i++)
        if (!pipeline->inputs[i].is_described)
            ret = vx_fail(&error, "input %d is not described; call vmafx_pipeline_set_input()", i);
    if (ret < 0)
        return vx_log_error(logger, ret, &error);

    ret = start(pipeline, &hardware);
    pipeline->phase = ret < 0 ? VX_PHASE_BROKEN : VX_PHASE_FRAMES;
    return ret;
}

void vmafx_pipeline_free(VmafxPipeline **handle)
{
    VmafxPipeline *pipeline = handle ? *handle : NULL;
    VxShared *shared;

    if (!pipeline)
        return;
    shared = &pipeline->shared;
    vx_logs_close(&pipeline->logs);
    for (int i = 0; i < shared->nb_renditions; i++)
        vx_rendition_close(&pipeline->renditions[i]);
    vx_backends_close(&shared->backends);
    vx_output_free(&pipeline->output);
    vx_readers_close(&shared->readers);

    vx_part_close(&shared->part);
    vmafx_gates_free(&shared->gates);
    vmafx_metrics_free(&shared->metrics);
    vx_warnings_free(&shared->common_warnings);
    vx_warnings_free(&shared->printed_warnings);
    vx_pipeline_options_free(&shared->options);
    free(pipeline->labels);
    free(pipeline);
    *handle = NULL;
}
