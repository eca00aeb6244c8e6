/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/pipeline/backends.h"

#include "host/util/message.h"

static void log_errors_as_warnings(void *logger, VmafxLevel level, const char *message)
{
    vx_message(logger, level == VMAFX_ERROR ? VMAFX_WARNING : level, "%s", message);
}

int vx_backends_open(VxBackends *backends, const VxPipelineOptions *options,
                     const VmafxHardware *hardware, void *frames_context, const VmafxLogger *logger)
{
    const VmafxCpuOptions cpu = { options->n_threads, hardware->disabled_cpu_flags };
    VmafxCudaOptions cuda = { frames_context, vx_max(options->device, 0), options->n_threads };
    /* The backend keeps this logger, so `logger` must outlive it. */
    const VmafxLogger lenient = { log_errors_as_warnings, (void *)logger };

    if (!frames_context && options->device < 0)
        cuda.context = hardware->cuda_context;
    backends->cpu_options = cpu;

    if (options->backend == VX_BACKEND_CUDA)
        return vmafx_backend_open_cuda(&backends->chosen, &cuda, logger);
    if (options->backend == VX_BACKEND_AUTO && !frames_context)
        return vmafx_backend_open_auto(&backends->chosen, &cpu, &cuda, logger);
    if (options->backend == VX_BACKEND_AUTO)
        backends->may_fall_back = vmafx_backend_open_cuda(&backends->chosen, &cuda, &lenient) >= 0;
    return backends->may_fall_back ? 0 : vmafx_backend_open_cpu(&backends->chosen, &cpu, logger);
}

int vx_backends_fall_back(VxBackends *backends, VmafxBackend **cpu, const VmafxLogger *logger)
{
    int ret = 0;

    if (!backends->fallback)
        ret = vmafx_backend_open_cpu(&backends->fallback, &backends->cpu_options, logger);
    *cpu = backends->fallback;
    return ret;
}

void vx_backends_close(VxBackends *backends)
{
    vmafx_backend_close(&backends->fallback);
    vmafx_backend_close(&backends->chosen);
}
