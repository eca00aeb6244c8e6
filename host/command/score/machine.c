/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/command/score/machine.h"

#include <math.h>
#include <string.h>

#include "host/backend/backend.h"
#include "host/backend/cuda/driver.h"
#include "host/command/console.h"
#include "host/system/runtime.h"

#define CORES_PER_WORKER 4 /* the filter's threads scale well this far */
#define WORKERS_PER_GPU  4 /* with software decoding; more would only wait for the bus */

/* The driver does not spread streams evenly, so filling the engines takes more than one each. */
#define STREAMS_PER_ENGINE 1.4

/* A sample's decoders also run dry at the end of every stretch. */
#define SAMPLED_STREAMS_PER_ENGINE 2

/*
 * The driver does not report the number of NVDEC engines. This takes that of NVIDIA's data-centre
 * GPU with the same compute capability.
 */
static int count_engines(int major, int minor)
{
    if (major == 9 || major == 10)
        return 7;
    if (major == 8 && minor == 0)
        return 5;
    if (major == 8 && minor == 9)
        return 3;
    return 2;
}

static int count_gpus(VxMachine *machine, const VxCudaDriver *driver, VxError *error)
{
    int (*get_count)(int *);
    int count = 0, device, major, minor;

    if (!vx_library_find(driver->library, "cuDeviceGetCount", &get_count) || get_count(&count) ||
        !count || driver->cuDeviceGet(&device, 0) ||
        driver->cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                     device) ||
        driver->cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device))
        return vx_fail(error, "the NVIDIA driver finds no GPU");
    machine->nb_gpus = count;
    machine->nb_engines = count_engines(major, minor);
    machine->decodes_av1 = major > 9 || (major == 8 && minor > 0); /* not the A100 or Hopper */
    return 0;
}

void vx_explain_unused_gpu(const char *message)
{
    static bool has_explained;

    if (!has_explained)
        vx_say("%s", message);
    has_explained = true;
}

int vx_machine_find(VxMachine *machine, const VxOptions *options, VxError *error)
{
    const bool needs_gpu =
        options->decoder == VX_DECODER_NVDEC || options->backend == VX_BACKEND_CUDA;
    VxCudaDriver *driver = NULL;
    int ret;

    *machine = (VxMachine){ .nb_cores = vx_count_cores() };
    if (!needs_gpu && options->backend == VX_BACKEND_CPU)
        return 0;
    ret = vx_cuda_driver_load(&driver, error);
    if (ret >= 0) {
        ret = count_gpus(machine, driver, error);
    } else if (!needs_gpu && vx_cuda_has_gpu()) {
        VxError message;

        vx_fail(&message, VX_STAYING_ON_CPU, error->text);
        vx_explain_unused_gpu(message.text);
    }
    vx_cuda_driver_unload(driver);
    if (!needs_gpu)
        return 0;
    return vx_error_context(ret, error, "%s needs an NVIDIA GPU",
                            options->decoder == VX_DECODER_NVDEC ? "--decoder nvdec"
                                                                 : "--backend cuda");
}

/* FFmpeg's filters need software frames. */
static bool is_filtered(const VxTitle *title, int input)
{
    for (int i = 0; input == title->nb_renditions && i < title->nb_renditions; i++) {
        const VxCorrection *correction = &title->matches[i].correction;

        if (correction->orientation || correction->deinterlacer != VX_KEEP_FIELDS)
            return true;
    }
    return title->inputs[input].source.filter;
}

static VxInputSet choose_nvdec_inputs(const VxMachine *machine, const VxTitle *title)
{
    VxInputSet inputs = 0;

    if (!machine->nb_gpus || title->options->decoder == VX_DECODER_SOFTWARE)
        return 0;
    for (int i = 0; i <= title->nb_renditions; i++) {
        const VxNvdecKind kind = title->inputs[i].stream.nvdec;

        if (kind != VX_NOT_FOR_NVDEC && (kind != VX_NVDEC_AV1 || machine->decodes_av1) &&
            !is_filtered(title, i))
            inputs |= vx_input_bit(i);
    }
    return inputs & ~machine->software_inputs;
}

/*
 * Returns how many NVDEC engines one part keeps busy. Its inputs are decoded in step, so the
 * largest fills an engine, and each smaller one a fraction of an engine.
 */
static double count_busy_engines(const VxTitle *title, VxInputSet nvdec_inputs)
{
    double sum = 0, most = 1;

    for (int i = 0; i <= title->nb_renditions; i++) {
        const double work = nvdec_inputs >> i & 1 ? vx_stream_pixels(&title->inputs[i].stream) : 0;

        sum += work;
        most = fmax(most, work);
    }
    return fmax(sum / most, 1);
}

VxWorkers vx_choose_workers(const VxMachine *machine, const VxTitle *title)
{
    const VxOptions *options = title->options;
    const int cores = machine->nb_cores, gpus = machine->nb_gpus;
    VxWorkers workers = {
        .count = vx_max((cores + CORES_PER_WORKER - 1) / CORES_PER_WORKER, vx_min(cores, 2)),
        .nvdec_inputs = choose_nvdec_inputs(machine, title),
    };

    if (gpus && options->backend != VX_BACKEND_CPU) {
        int per_gpu = WORKERS_PER_GPU, most = workers.count;

        if (workers.nvdec_inputs) {
            const double busy = count_busy_engines(title, workers.nvdec_inputs);
            const double streams =
                options->margin ? SAMPLED_STREAMS_PER_ENGINE : STREAMS_PER_ENGINE;

            per_gpu = (int)ceil(streams * machine->nb_engines / busy);
            most = cores;
        }
        workers.count = vx_min(gpus * per_gpu, vx_max(most, gpus));
    }
    if (options->nb_jobs)
        workers.count = options->nb_jobs;
    return workers;
}
