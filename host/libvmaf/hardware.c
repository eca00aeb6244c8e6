/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/libvmaf/hardware.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "host/libvmaf/messages.h"
#include "host/system/runtime.h"
#include "host/util/number.h"

/*
 * All contexts of a process share one thread for each core. Those stay until the process ends,
 * because some callers open a context for each picture.
 */
typedef struct Workers {
    pid_t process; /* the child of a fork has none of the threads, and starts its own */
    int nb_cores;
    VxThreadPool *pool;
    struct Workers *of_parent; /* keeps those reachable, for leak checkers */
} Workers;

/* It is swapped without a lock, which a fork could leave held. */
static _Atomic(Workers *) process_workers;

/* Returns NULL for lack of memory. */
static const Workers *get_workers(void)
{
    Workers *known = atomic_load(&process_workers), *fresh;

    if (known && known->process == getpid())
        return known;
    if (!(fresh = malloc(sizeof(*fresh))))
        return NULL;
    *fresh = (Workers){ getpid(), vx_count_cores(), .of_parent = known };
    fresh->pool = vx_thread_pool_alloc(fresh->nb_cores);
    if (fresh->pool && atomic_compare_exchange_strong(&process_workers, &known, fresh))
        return fresh;

    if (!fresh->pool)
        known = NULL;
    vx_thread_pool_free(fresh->pool);
    free(fresh);
    return known;
}

/* An empty variable counts as unset. */
static const char *get_variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

static int override_threads(VxHardware *hardware, VxError *error)
{
    const char *text = get_variable("VMAFX_THREADS");
    double count;

    if (!text)
        return 0;
    if (!vx_parse_number(text, &count) || count < 0 || count != floor(count))
        return vx_fail(
            error, "VMAFX_THREADS is '%s', but must be a whole number, or 0 for all cores", text);
    hardware->cpu.nb_threads = (int)fmin(count, INT_MAX);
    hardware->starts_no_thread = count == 1;
    return 0;
}

static int override_backend(VxHardware *hardware, VxError *error)
{
    const char *text = get_variable("VMAFX_BACKEND");

    if (!text)
        return 0;
    for (int i = 0; vx_backend_names[i]; i++) {
        hardware->choice = i;
        if (!strcasecmp(text, vx_backend_names[i]))
            return 0;
    }
    return vx_fail(error, "VMAFX_BACKEND is '%s', but must be auto, cpu or cuda", text);
}

int vx_hardware_init(VxHardware *hardware, const VmafConfiguration *config, VxError *error)
{
    static const struct {
        uint64_t bit;
        unsigned flag;
    } forbidden[] = { { 1, VMAFX_CPU_NEON },
                      { 8, VMAFX_CPU_AVX2 },
                      { 16, VMAFX_CPU_AVX512 },
                      { 32, VMAFX_CPU_VNNI } };
    int ret;

    *hardware = (VxHardware){
        .choice = config->gpumask ? VX_BACKEND_CPU : VX_BACKEND_AUTO,
        .cpu.nb_threads = (int)fmin(config->n_threads, INT_MAX),
    };
    for (int i = 0; i < VX_COUNT(forbidden); i++)
        if (config->cpumask & forbidden[i].bit)
            hardware->cpu.disabled |= forbidden[i].flag;
    ret = override_threads(hardware, error);
    return ret < 0 ? ret : override_backend(hardware, error);
}

int vx_hardware_import(VxHardware *hardware, VmafCudaState *state, VxError *error)
{
    if (hardware->imported)
        return vx_fail(error, "the context has a CUDA state already");
    if (atomic_exchange(&state->is_imported, true))
        return vx_fail(error, "a CUDA state serves only one context");
    hardware->imported = vx_cuda_state_hold(state);
    state->backend->nb_threads = hardware->cpu.nb_threads;
    return 0;
}

/* A backend logs an error only when it cannot be opened. The function that fails then prints it. */
static void log_backend(void *opaque, VmafxLevel level, const char *message)
{
    VxHardware *hardware = opaque;

    if (level == VMAFX_ERROR)
        vx_fail(&hardware->failure, "%s", message);
    else
        vx_message(&vx_libvmaf_logger, level, "%s", message);
}

static int open_own(VxHardware *hardware, VxError *error)
{
    const VmafxLogger logger = { log_backend, hardware };
    const Workers *workers = get_workers();
    VmafxCpuOptions cpu = hardware->cpu;
    VmafxCudaOptions cuda;
    VxThreadPool *pool;
    int ret;

    if (!workers)
        return vx_fail_memory(error);
    if (!cpu.nb_threads || cpu.nb_threads > workers->nb_cores)
        cpu.nb_threads = workers->nb_cores;
    pool = hardware->starts_no_thread || workers->nb_cores == 1 ? NULL : workers->pool;
    cuda = (VmafxCudaOptions){ .nb_threads = cpu.nb_threads };

    if (hardware->choice == VX_BACKEND_CUDA)
        ret = vmafx_backend_open_cuda(&hardware->own, &cuda, &logger);
    else if (hardware->choice == VX_BACKEND_AUTO && !hardware->imported)
        ret = vx_backend_open_auto(&hardware->own, &cpu, pool, &cuda, &logger);
    else
        ret = vx_backend_open_cpu(&hardware->own, &cpu, pool, &logger);
    if (ret < 0)
        *error = hardware->failure;
    return ret;
}

static int open_on(VxRecorder **recorder, VxStore *store, const VmafxScorerOptions *options,
                   VxError *error)
{
    static const VxForm form = { .chroma_rounds_down = true };
    const int ret = vx_recorder_open(recorder, store, options, &form, error);

    if (ret >= 0)
        vx_message(&vx_libvmaf_logger, VMAFX_VERBOSE, "scoring on %s",
                   vmafx_backend_describe(options->backend));
    return ret;
}

int vx_hardware_open_recorder(VxHardware *hardware, VxRecorder **recorder, VxStore *store,
                              VmafxScorerOptions options, VxError *error)
{
    const bool tries_imported = vx_hardware_uses_imported(hardware);
    VxError refusal;
    int ret;

    if (tries_imported) {
        options.backend = &hardware->imported->backend->base;
        if ((ret = open_on(recorder, store, &options, &refusal)) >= 0)
            return 0;
        if (hardware->choice == VX_BACKEND_CUDA) {
            *error = refusal;
            return ret;
        }
    }
    if (!hardware->own && (ret = open_own(hardware, error)) < 0)
        return ret;
    options.backend = hardware->own;
    if ((ret = open_on(recorder, store, &options, error)) >= 0 && tries_imported)
        vx_message(&vx_libvmaf_logger, VMAFX_WARNING, VX_STAYING_ON_CPU, refusal.text);
    return ret;
}

void vx_hardware_close(VxHardware *hardware)
{
    vmafx_backend_close(&hardware->own);
    vx_cuda_state_release(hardware->imported);
}
